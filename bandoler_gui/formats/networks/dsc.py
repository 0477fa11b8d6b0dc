"""Microsoft's DSC format, as MSBN, bnlearn and GeNIe use it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from lark import Token

from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError, node_kind, parse_text
from bandoler_gui.formats.common.identifiers import NameRules, Originals, identifier
from bandoler_gui.formats.common.positions import in_pixels, point_in, point_text
from bandoler_gui.formats.common.table_draft import Row, TableDraft
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.support.phrases import listed, quoted

# Blocks of other kinds, such as `properties` and `partitions`, say nothing that is needed.
_GRAMMAR = r"""
start: HEADER other? (node | probability | WORD+ other)*
node: "node" WORD "{" (STATEMENT | RECORD)* "}"
probability: "probability" "(" WORD ("|" (WORD ","?)*)? ")" "{" ROW* "}"
other: "{" (SKIPPED | nested)* "}"
nested: "{" (SKIPPED | nested)* "}"

HEADER: /(\w+[ \t]+)?network\b[ \t]*("[^"\n]*"|\w+)?/
WORD: /\w+/
STATEMENT: /\w("[^"\n]*"|\/\/[^\n]*|\{("[^"\n]*"|[^{}"])*+\}|[^;"{}])*+;/
RECORD.2: /\/\/ (original|added)_[^\n]*/
ROW: /[-+.(\w](\/\/[^\n]*|[^;{}])*+;/
SKIPPED: /("[^"\n]*"|[^{}"\s])++/
%ignore /\/\/[^\n]*|\/\*[\s\S]*?\*\//
%ignore /\s+/
"""
_STATEMENT = re.compile(r"(\w+)\s*(?:[:=]|is\b)?\s*(.*);", re.DOTALL)
_ROW = re.compile(r"(?:\(([^()]*)\)|(default|function))?\s*[:=]?(.*);", re.DOTALL)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRING = re.compile(r'"([^"\n]*)"')
_KEYWORD = re.compile("belief|default|discrete|function|is|name|network|node|position|type")
# bnlearn searches the text for these, inside strings too.
_LOOKS_LIKE_SYNTAX = re.compile(r'["\\{}]|//|probability|node\s|type\W*discrete')


def parse(text: str, notes: list[str]) -> Network:
    """The network in a DSC text, with any noisy-MAX definitions expanded."""
    header, *blocks = parse_text(text, "DSC", _GRAMMAR).children
    declarations, definitions = [], []
    noisy: list[str] = []
    unread: set[str] = set()
    for block in blocks:
        kind = getattr(block, "data", None)
        if kind == "node":
            declarations.append(_declaration(unread, *block.children))
        elif kind == "probability":
            child, *parents = (token for token in block.children if token.type == "WORD")
            fill = partial(_fill, [row for row in block.children if row.type == "ROW"], noisy)
            definitions.append(Definition(child.line, str(child), tuple(map(str, parents)), fill))
    name = header.partition("network")[2].strip().strip('"')
    network = assemble(name, declarations, definitions, _NAME_RULES, notes)
    if unread:
        notes.append(f"Did not read the nodes' {listed(sorted(unread))}.")
    if noisy:
        notes.append(
            f"Expanded the noisy-MAX definitions of {listed(noisy)} into full tables, taking "
            "each row in the file to include the leak."
        )
    return replace(network, positions=in_pixels(network.positions))


def _declaration(unread: set[str], name: Token, *body: Token) -> Declaration:
    line = name.line or 0
    values = {found[1]: found[2] for token in body if (found := _STATEMENT.fullmatch(token))}
    kind = values.get("type", "")
    unread |= values.keys() - {"name", "description", "type", "position"}
    label, comment = (
        "".join(_STRING.findall(values.get(key, ""))) for key in ("name", "description")
    )
    other = re.match("continuous|decision|utility|", kind)
    count = re.match(r"discrete\s*\[\s*([0-9]{1,9})\s*\]", kind)
    return Declaration(
        line,
        str(name),
        tuple(_STRING.findall(kind)),
        point_in(values.get("position", "")),
        Annotation(label, comment),
        Originals.found_in("\n".join(token for token in body if token.type == "RECORD")),
        int(count[1]) if count else None,
        node_kind(line, name, other[0] if other else ""),
    )


def _fill(tokens: list[Token], noisy: list[str], table: TableDraft) -> None:
    rows: list[tuple[Row, list[str], int]] = []
    special = {}
    for token in tokens:
        line = token.line or 0
        key, keyword, numbers = _ROW.findall(_COMMENT.sub(" ", token[:-1]) + ";")[0]
        words = numbers.replace(",", " ").split()
        if keyword:
            special[keyword] = (words, line)
        else:
            rows.append((_row(key, line, table), words, line))
    # GeNIe writes every row under the key (0, 0), in the usual order.
    if len(rows) == table.rows and not any(any(key) for key, _, _ in rows):
        rows = [(key, *row[1:]) for key, row in zip(np.ndindex(table.sizes), rows, strict=True)]
    for row in rows:
        table.set_row(*row)
    if "function" in special:
        words, line = special["function"]
        if words != ["max"]:
            cause = f"uses the function {quoted(' '.join(words))}, and only max is read"
            raise FormatError(line, f'"{table.child.name}" {cause}.')
        noisy.append(f'"{table.child.name}"')
        _expand_max({key for key, _, _ in rows}, table)
    elif "default" in special:
        table.set_default(*special["default"])


def _row(key: str, line: int, table: TableDraft) -> Row:
    """The row for a key, which gives each parent's state by number or by name in quotes."""
    states = re.findall(r'"[^"]*"|[^\s,]+', key)
    for place, parent in enumerate(table.parents[: len(states)]):
        numbered = {str(number): state for number, state in enumerate(parent.states)}
        states[place] = numbered.get(states[place], states[place].strip('"'))
    return table.row_of(states, line)


def _expand_max(given: set[Row], table: TableDraft) -> None:
    """Fills a noisy-MAX CPT from the rows in which at most one parent is past its first state."""
    normal = (0,) * len(table.sizes)
    keys = [
        [(*normal[:axis], state, *normal[axis + 1 :]) for state in range(size)]
        for axis, size in enumerate(table.sizes)
    ]
    if not given >= {normal, *(key for found in keys for key in found)}:
        raise FormatError(table.line, f'the noisy-MAX table of "{table.child.name}" lacks a row.')
    at_most = table.values.cumsum(axis=-1).clip(1e-300, 1)
    at_most[..., -1] = 1
    causes = {}
    for parent, found in zip(table.parents, keys, strict=True):
        alone = np.array([at_most[key] for key in found]) / at_most[normal]
        # Taking the leak out must leave a cumulative distribution.
        alone = np.minimum.accumulate(alone[:, ::-1], axis=1)[:, ::-1]
        causes[parent.name] = lines_of(np.diff(alone, prepend=0))
    [leak] = lines_of(np.diff(at_most[normal], prepend=0))
    table.set_missing(NoisyMax(leak, causes, tuple(range(table.states))).table(), table.line)


def _legal_name(text: str) -> str:
    name = identifier(text).replace("probability", "Probability")
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_string(text: str) -> str:
    fine = text.isprintable() and text == text.strip(" ,") and not _LOOKS_LIKE_SYNTAX.search(text)
    return text if text and fine else _legal_name(text)


_NAME_RULES = NameRules(
    "DSC", _legal_name, _legal_string, pads=True, text=_legal_string, holds=("label",)
)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as DSC."""
    variables = export_variables(network, _NAME_RULES, notes)
    lines = [f'belief network "{_legal_string(network.name)}"']
    for block in (_node, _probability):
        for variable in variables:
            lines += block(variable)
    return "\n".join(lines) + "\n"


def _node(variable: ExportedVariable) -> Iterator[str]:
    states = ", ".join(f'"{state}"' for state in variable.states)
    yield f"node {variable.name} {{"
    if variable.shown.label != variable.name:
        yield f'  name : "{variable.shown.label}";'
    yield f"  type : discrete [ {len(variable.states)} ] = {{ {states} }};"
    if variable.position:
        yield f"  position : ({point_text(variable.position)});"
    # As comments, since an attribute of our own would have to be declared.
    yield from (f"  // {record}" for record in variable.originals.records())
    yield "}"


def _probability(variable: ExportedVariable) -> Iterator[str]:
    yield f"probability ( {variable.family(', ')} ) {{"
    for key, row in zip(np.ndindex(variable.table.shape[:-1]), variable.rows(", "), strict=True):
        yield f"  ({', '.join(map(str, key))}) : {row};" if key else f"  {row};"
    yield "}"
