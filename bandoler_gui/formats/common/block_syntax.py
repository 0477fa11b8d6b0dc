"""Parses the nested `head { key = value; }` blocks that Hugin's and Netica's files share."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from lark import Token, Transformer, v_args

from bandoler_gui.formats.common.file_errors import FormatError, parse_text
from bandoler_gui.formats.common.identifiers import RECORD_KEYS, Originals

_STRING = r'"(?:[^"\\]|\\[\s\S])*+"'
_ESCAPES = {"n": "\n", "r": "", "t": "\t"}
# A name is one line.
_ESCAPES_IN_NAMES = dict.fromkeys(_ESCAPES, " ")
# Writing a block is recursive.
_DEEPEST = 50
# A value is one token, since tables are most of a file. A lone = in it betrays a missing ;.
_GRAMMAR = r"""
start: block*
block: head "{" (attribute | block)* "}" ";"?
head: WORD (WORD | BAR | "(" | ")" | ",")*
attribute: WORD VALUE
BAR: "|"
WORD: /[\w.-]+/
VALUE: /=(<string>|<comment>|\{(<string>|[^{}"])*+\}|[=!<>]=|[^;"{}=])*+;/
%ignore /<comment>/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Value:
    """An attribute's value: what stands between = and ;, without comments."""

    line: int = 0
    text: str = ""

    @property
    def words(self) -> list[str]:
        """The strings and bare words, however they are nested."""
        return [_unquote(word) for word in re.findall(rf'{_STRING}|[^\s(),"]+', self.text)]

    @property
    def slots(self) -> list[str]:
        """The items of one list with commas, in which an item may be left empty."""
        items = re.findall(rf"[(,]\s*({_STRING}|[^\s(),]*)\s*(?=[,)])", self.text)
        return [_unquote(item, _ESCAPES) for item in items] if any(items) else []


@dataclass(frozen=True)
class SyntaxBlock:
    """One `head { ... }`, with its attributes and inner blocks."""

    line: int
    head: tuple[str, ...]
    attributes: Mapping[str, Value]
    blocks: tuple["SyntaxBlock", ...]

    @cached_property
    def depth(self) -> int:
        return 1 + max((block.depth for block in self.blocks), default=0)

    def __getitem__(self, key: str) -> Value:
        return self.attributes.get(key, Value(self.line))

    def text(self, key: str) -> str:
        return "".join(self[key].words)

    def prose(self, key: str) -> str:
        """A label or a comment, with its line breaks and tabs."""
        strings = re.findall(_STRING, self[key].text)
        return "".join(_unquote(string, _ESCAPES) for string in strings) or self.text(key)

    def statements(self, keys: Collection[str], blocks: Collection["SyntaxBlock"] = ()) -> str:
        """Those of these attributes that it has, and these blocks, as the text of a body."""
        own = [f"{k} = {v.text.strip()};" for k, v in self.attributes.items() if k in keys]
        return "\n".join([*own, *(block.whole() for block in blocks)])

    def whole(self) -> str:
        """The block as text."""
        return f"{' '.join(self.head)} {{{self.statements(self.attributes, self.blocks)}}};"

    def inner(self, kind: str) -> "SyntaxBlock":
        """The first block of that kind, or an empty one."""
        return next(
            (b for b in self.blocks if b.head[0] == kind), SyntaxBlock(self.line, (), {}, ())
        )

    @property
    def originals(self) -> Originals:
        return Originals.found_in(self.statements(self.attributes.keys() & RECORD_KEYS))

    def others(self, *known: str) -> list[str]:
        """The keys of its attributes, but for these and our own records."""
        return [key for key in self.attributes if key not in (*known, *RECORD_KEYS)]


@v_args(inline=True)
class BlockSyntax(Transformer[Token, tuple[SyntaxBlock, ...]]):
    """The parser of one language of blocks, whose comments match the pattern `comment`."""

    def __init__(self, language: str, comment: str) -> None:
        super().__init__()
        self._language = language
        grammar = _GRAMMAR.replace("<string>", _STRING)
        self._grammar = grammar.replace("<comment>", comment.replace("/", r"\/"))
        self._string_or_comment = re.compile(f"({_STRING})|{comment}")

    def parse(self, text: str) -> tuple[SyntaxBlock, ...]:
        """The text's outermost blocks. The methods below build one rule of the grammar each."""
        return tuple(parse_text(text, self._language, self._grammar, self))

    def body(self, text: str | None) -> SyntaxBlock:
        """A block that holds some kept `statements`. Any other text is refused."""
        blocks = self.parse(f"kept {{{text}\n}}") if text else (SyntaxBlock(0, (), {}, ()),)
        if len(blocks) != 1:
            raise FormatError(0, f"a kept setting is not valid {self._language}.")
        return blocks[0]

    def kept(self, text: str | None) -> list[str]:
        """Some kept `statements`, checked, each on its own."""
        body = self.body(text)
        own = [body.statements([key]) for key in body.attributes]
        return [*own, *(block.whole() for block in body.blocks)]

    def start(self, *blocks: SyntaxBlock) -> tuple[SyntaxBlock, ...]:
        return blocks

    def head(self, *words: Token) -> tuple[Token, ...]:
        return words

    def attribute(self, key: Token, value: Token) -> tuple[str, Value]:
        text = self._string_or_comment.sub(lambda found: found[1] or " ", value[1:-1])
        return str(key), Value(key.line or 0, text)

    def block(self, head: tuple[Token, ...], *body: SyntaxBlock | tuple[str, Value]) -> SyntaxBlock:
        attributes = dict(item for item in body if isinstance(item, tuple))
        blocks = tuple(item for item in body if isinstance(item, SyntaxBlock))
        block = SyntaxBlock(head[0].line or 0, tuple(map(str, head)), attributes, blocks)
        if block.depth > _DEEPEST:
            raise FormatError(block.line, "the blocks are nested too deeply.")
        return block


def string(text: str) -> str:
    """The text as a quoted string, on one line."""
    return (
        '"'
        + text.translate(str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t"}))
        + '"'
    )


def _unquote(word: str, escapes: Mapping[str, str] = _ESCAPES_IN_NAMES) -> str:
    if not word.startswith('"'):
        return word
    # Netica breaks a long string with a backslash, and marks a space after the indent with \|.
    joined = re.sub(r"\\\n\s*(?:\\\|)?", "", word[1:-1])
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), joined)
