"""BIF, the Bayesian Interchange Format, written so that bnlearn, pyAgrum and pgmpy all load it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from lark import Token, Transformer, v_args

from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError, parse_text
from bandoler_gui.formats.common.identifiers import NameRules, Originals, identifier
from bandoler_gui.formats.common.positions import is_position, position_property
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.annotations import Annotation, Details, Sheet
from bandoler_gui.network.network import Network

# A row's numbers are one token, since they are most of a file.
_GRAMMAR = r"""
start: (network | variable | probability)*
network: "network" names "{" properties "}"
variable: "variable" name "{" properties _type properties "}"
_type: "type" "discrete" "[" COUNT "]" "{" names "}" ";"
probability: PROBABILITY "(" name "|"? names ")" "{" (entry | PROPERTY)* "}"
entry: ("(" names ")" | TABLE | DEFAULT) NUMBERS ";"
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
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_PROPERTY = re.compile(r'("[^"\n]*"|[^;"])*+')
_IN_A_TABLE = re.compile(r"\bprobability\s*\([^{}]*+\{[^{}]*\bproperty\b")
_Names = tuple[str, ...]
# The numbers of one row under its parents' states, or else under the word `table` or `default`.
_Entry = tuple[_Names | Token, Token]
# pgmpy starts a block at these words wherever they stand.
_BLOCK_WORD = re.compile("v(?=ariable)|p(?=robability)")
_KEYWORD = re.compile("default|discrete|network|probability|property|table|type|variable")


def parse(text: str, notes: list[str]) -> Network:
    """The network in a BIF text, in the dialect of bnlearn, JavaBayes or aGrUM."""
    blocks = parse_text(text, "BIF", _GRAMMAR, _BUILDER).children
    name, sheet = next((block for block in blocks if isinstance(block, tuple)), ("", Sheet()))
    declarations = [block for block in blocks if isinstance(block, Declaration)]
    definitions = [block for block in blocks if isinstance(block, Definition)]
    if _IN_A_TABLE.search(text):
        notes.append("Did not read the properties in probability blocks.")
    return replace(assemble(name, declarations, definitions, _NAME_RULES, notes), sheet=sheet)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def network(self, words: _Names, properties: _Names) -> tuple[str, Sheet]:
        name = (*Originals.found_in("\n".join(properties)).name, " ".join(words))[0]
        return name, Sheet(details=_others(properties, Depends.ON_NOTHING))

    def variable(
        self, name: Token, before: _Names, count: Token, states: _Names, after: _Names
    ) -> Declaration:
        properties = "\n".join(before + after)
        position, originals = position_property(properties), Originals.found_in(properties)
        line, own = name.line or 0, Annotation(details=_others(before + after, Depends.ON_STATES))
        return Declaration(line, name.strip('"'), states, position, own, originals, int(count))

    def probability(
        self, keyword: Token, child: Token, parents: _Names, *body: _Entry | Token
    ) -> Definition:
        entries = [entry for entry in body if isinstance(entry, tuple)]
        return Definition(keyword.line or 0, child.strip('"'), parents, partial(_fill, entries))

    def entry(self, key: _Names | Token, numbers: Token) -> _Entry:
        return key, numbers

    def properties(self, *tokens: Token) -> _Names:
        return tuple(token.removeprefix("property").removesuffix(";").strip() for token in tokens)

    def names(self, *tokens: Token) -> _Names:
        return tuple(token.strip('"') for token in tokens)


_BUILDER = _Builder()


def _others(properties: _Names, depends: Depends) -> Details:
    """The properties that are not read, to be written back."""
    own = [text for text in properties if not (is_position(text) or Originals.is_all_of(text))]
    return details_of("BIF", [(depends, f"property {n}", text) for n, text in enumerate(own)])


def _kept(details: Mapping[str, str]) -> Iterator[str]:
    for text in details.values():
        if not _PROPERTY.fullmatch(text):
            raise FormatError(0, "a kept setting is not valid BIF.")
        yield f"  property {text};"


def _fill(entries: list[_Entry], table: TableDraft) -> None:
    for key, numbers in sorted(entries, key=lambda entry: entry[0] == "default"):
        words = _COMMENT.sub(" ", numbers).replace(",", " ").split()
        line = (numbers if isinstance(key, tuple) else key).line or 0
        if isinstance(key, tuple):
            table.set_row(table.row_of(key, line), words, line)
        elif key == "default":
            table.set_default(words, line)
        else:
            table.set_columns(words, line)


def _legal_name(text: str) -> str:
    # pgmpy reads "table1" as the keyword and a number.
    name = re.sub(r"(table|default)(?=[0-9eE])", r"\1_", identifier(text))
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_state(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9]+", text) else _legal_name(text)


_NAME_RULES = NameRules("BIF", _legal_name, _legal_state, ignores_case=True, pads=True)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as BIF."""
    variables = export_variables(network, _NAME_RULES, notes)
    lines = list(_network_block(network.name, network.sheet))
    for block in (_variable_block, _probability_block):
        for variable in variables:
            lines += block(variable)
    return "\n".join(lines) + "\n"


def _network_block(name: str, sheet: Sheet) -> Iterator[str]:
    legal = _BLOCK_WORD.sub(lambda found: found[0].upper(), _legal_name(name))
    yield f"network {legal} {{"
    for record in Originals((name,) if legal != name else ()).records():
        yield f"  property {_hidden(record)};"
    yield from _kept(fitting(sheet.details, "BIF")[0])
    yield "}"


def _hidden(record: str) -> str:
    return _BLOCK_WORD.sub(lambda found: f"%{ord(found[0]):X}", record)


def _variable_block(variable: ExportedVariable) -> Iterator[str]:
    yield f"variable {variable.name} {{"
    yield f"  type discrete [ {len(variable.states)} ] {{ {', '.join(variable.states)} }};"
    yield from (f"  property {_hidden(text)};" for text in variable.properties())
    yield from _kept(variable.details)
    yield "}"


def _probability_block(variable: ExportedVariable) -> Iterator[str]:
    parents = variable.parents
    yield f"probability ( {variable.family(', ')} ) {{"
    keys = product(*(parent.states for parent in parents))
    for states, row in zip(keys, variable.rows(", "), strict=True):
        start = f"({', '.join(states)})" if parents else "table"
        yield f"  {start} {row};"
    yield "}"
