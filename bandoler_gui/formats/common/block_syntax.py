"""Parses the nested `head { key = value; }` blocks that Hugin's and Netica's files share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lark import Token, Transformer, v_args

from bandoler_gui.formats.common.file_errors import parse_text
from bandoler_gui.formats.common.identifiers import Originals

_STRING = r'"(?:[^"\\]|\\[\s\S])*+"'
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
        return [_unquote(item) for item in items] if any(items) else []


@dataclass(frozen=True)
class SyntaxBlock:
    """One `head { ... }`, with its attributes and inner blocks."""

    line: int
    head: tuple[str, ...]
    attributes: Mapping[str, Value]
    blocks: tuple["SyntaxBlock", ...]

    def __getitem__(self, key: str) -> Value:
        return self.attributes.get(key, Value(self.line))

    def text(self, key: str) -> str:
        return "".join(self[key].words)

    def inner(self, kind: str) -> "SyntaxBlock":
        """The first block of that kind, or an empty one."""
        return next(
            (b for b in self.blocks if b.head[0] == kind), SyntaxBlock(self.line, (), {}, ())
        )

    @property
    def originals(self) -> Originals:
        return Originals.found_in(";".join(f"{k}={v.text}" for k, v in self.attributes.items()))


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
        return SyntaxBlock(head[0].line or 0, tuple(map(str, head)), attributes, blocks)


def _unquote(word: str) -> str:
    if not word.startswith('"'):
        return word
    # Netica breaks a long string with a backslash, and marks a space after the indent with \|.
    joined = re.sub(r"\\\n\s*(?:\\\|)?", "", word[1:-1])
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], joined)
