"""Parses the text of a BIF file into blocks, in the bnlearn, JavaBayes and aGrUM dialects."""

from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Transformer, v_args

from bandoler_gui.formats.common.file_errors import parsed

# A row's numbers are one token, since they are most of a file.
_GRAMMAR = r"""
start: (network | variable | probability)*
network: "network" names "{" properties "}"
variable: "variable" name "{" properties type properties "}"
type: "type" "discrete" "[" COUNT "]" "{" names "}" ";"
probability: PROBABILITY "(" name "|"? names ")" "{" (row | whole | PROPERTY)* "}"
row: "(" names ")" NUMBERS ";"
whole: (TABLE | DEFAULT) NUMBERS ";"
properties: PROPERTY*
names: (name ","?)*
?name: WORD | STRING

PROBABILITY: "probability"
TABLE: "table"
DEFAULT: "default"
PROPERTY: /property\b("[^"\n]*"|[^;"])*;/
COUNT: /[0-9]{1,9}/
NUMBERS: /[-+.0-9]([-+.0-9eE,\s]+|\/\/[^\n]*|\/\*[\s\S]*?\*\/)*/
WORD: /([^\s,;|(){}"\/]|\/(?![\/*]))+/
STRING: /"[^"\n]*"/
COMMENT: /\/\/[^\n]*|\/\*[\s\S]*?\*\//
%ignore COMMENT
%ignore /\s+/
"""


@dataclass(frozen=True)
class NetworkBlock:
    name: str
    properties: tuple[str, ...]


@dataclass(frozen=True)
class VariableBlock:
    line: int
    name: str
    declared_states: int
    states: tuple[str, ...]
    properties: tuple[str, ...]


@dataclass(frozen=True)
class TableEntry:
    """A row for the given parent states, or else a `table` or a `default`."""

    line: int
    key: tuple[str, ...] | str
    numbers: str


@dataclass(frozen=True)
class ProbabilityBlock:
    line: int
    child: str
    parents: tuple[str, ...]
    entries: tuple[TableEntry, ...]


BifBlock = NetworkBlock | VariableBlock | ProbabilityBlock


def parse_blocks(text: str) -> tuple[BifBlock, ...]:
    return tuple(parsed(_parser(), text, "BIF"))


@v_args(inline=True)
class _Builder(Transformer[Token, tuple[BifBlock, ...]]):
    def start(self, *blocks: BifBlock) -> tuple[BifBlock, ...]:
        return blocks

    def network(self, words: tuple[str, ...], properties: tuple[str, ...]) -> NetworkBlock:
        return NetworkBlock(" ".join(words), properties)

    def variable(
        self,
        name: Token,
        before: tuple[str, ...],
        kind: tuple[int, tuple[str, ...]],
        after: tuple[str, ...],
    ) -> VariableBlock:
        return VariableBlock(name.line or 0, name.strip('"'), *kind, before + after)

    def type(self, count: Token, states: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
        return int(count), states

    def probability(
        self, keyword: Token, child: Token, parents: tuple[str, ...], *body: TableEntry | Token
    ) -> ProbabilityBlock:
        entries = tuple(entry for entry in body if isinstance(entry, TableEntry))
        return ProbabilityBlock(keyword.line or 0, child.strip('"'), parents, entries)

    def row(self, states: tuple[str, ...], numbers: Token) -> TableEntry:
        return TableEntry(numbers.line or 0, states, str(numbers))

    def whole(self, keyword: Token, numbers: Token) -> TableEntry:
        return TableEntry(keyword.line or 0, str(keyword), str(numbers))

    def properties(self, *tokens: Token) -> tuple[str, ...]:
        return tuple(token.removeprefix("property").removesuffix(";").strip() for token in tokens)

    def names(self, *tokens: Token) -> tuple[str, ...]:
        return tuple(token.strip('"') for token in tokens)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())
