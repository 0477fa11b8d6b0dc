"""Netica's text format, DNE: discrete, discretised and deterministic nature nodes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from bandoler_gui.formats.common import file_errors
from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.block_syntax import BlockSyntax, SyntaxBlock
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.identifiers import NameRules, letter_first, one_line
from bandoler_gui.formats.common.positions import on_canvas, point_in, point_text
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import listed, quoted

_SYNTAX = BlockSyntax("DNE", r"//[^\n]*|/\*[\s\S]*?\*/")
# Netica takes a row of these as uniform.
_UNDEFINED = ("*", "@undef", "@imposs")
_STATE_NUMBER = re.compile(r"#([0-9]{1,3})")
_LONGEST_NAME = 30


def parse(text: str, notes: list[str]) -> Network:
    """The network in a DNE text."""
    blocks = _SYNTAX.parse(text)
    networks = [block for block in blocks if block.head[0] == "bnet"]
    if len(networks) != 1:
        raise FormatError(0, f"a DNE file must hold one bnet block, not {len(networks)}.")
    [network] = networks
    classes: dict[str, SyntaxBlock] = {}
    declarations, definitions = [], []
    unfinished: list[str] = []
    for block in (*blocks, *network.blocks):
        if block.head[:2] == ("define", "node") and block.head[2:]:
            classes[block.head[2]] = _inherit(block, block.head[3:], classes)
        elif block.head[0] == "node" and block.head[1:]:
            node = _inherit(block, block.head[2:], classes)
            # Constants are the titles and text boxes of a drawing, and values for equations.
            if node.text("kind") != "CONSTANT":
                declarations.append(_declaration(node))
                parents, fill = tuple(node["parents"].words), partial(_fill, node, unfinished)
                definitions.append(Definition(node.line, node.head[1], parents, fill))
    name = network.text("title") or " ".join(network.head[1:])
    found = assemble(name, declarations, definitions, _NAME_RULES)
    if unfinished:
        notes.append(f"Rows left undefined in {listed(unfinished)} are uniform, as in Netica.")
    return found


def _inherit(
    block: SyntaxBlock, names: tuple[str, ...], classes: dict[str, SyntaxBlock]
) -> SyntaxBlock:
    for name in reversed(names):
        if name not in classes:
            raise FormatError(block.line, f'there is no node class "{name}".')
        block = replace(block, attributes={**classes[name].attributes, **block.attributes})
    return block


def _declaration(node: SyntaxBlock) -> Declaration:
    name, kind = node.head[1], node.text("kind")
    file_errors.check_kind(node.line, name, kind.lower())
    if kind not in ("", "NATURE"):
        raise FormatError(node.line, f'"{name}" is of kind {quoted(kind)}, not a nature node.')
    if any(delay.strip("0.") for delay in node["delays"].words):
        raise file_errors.unsupported(node.line, f'"{name}" has a time delay', "a dynamic network")
    position = point_in(node.inner("visual")["center"].text)
    originals = node.inner("user").originals
    return Declaration(node.line, name, _states(node), position, node.text("title"), originals)


def _states(node: SyntaxBlock) -> tuple[str, ...]:
    """The node's states by name, or else by title, level or number."""
    name, levels, count = node.head[1], node["levels"].words, node.text("numstates")
    if states := node["states"].words:
        return tuple(states)
    if node.text("discrete") == "FALSE":
        if not levels:
            file_errors.check_kind(node.line, name, "continuous")
        levels = [f"{low} to {high}" if low != high else low for low, high in pairwise(levels)]
    titles = node["statetitles"].slots
    if not levels:
        size = int(count) if re.fullmatch("[0-9]{1,9}", count) else len(titles)
        file_errors.check_state_count(node.line, name, size)
        levels = [f"state{place}" for place in range(size)]
    titles += [""] * len(levels)
    return tuple(title or level for title, level in zip(titles, levels, strict=False))


def _fill(node: SyntaxBlock, unfinished: list[str], table: TableDraft) -> None:
    name = f'"{table.child.name}"'
    given = node["probs"] if node["probs"].words else node["functable"]
    words = given.words
    if not words and "equation" in node.attributes:
        advice = "In Netica, choose Table > Equation to Table."
        raise FormatError(node.line, f"{name} has an equation but no table. {advice}")
    if not node["probs"].words or all(map(_STATE_NUMBER.fullmatch, words)):
        words = [
            word for w in words or ["*"] * table.rows for word in _deterministic_row(w, node, table)
        ]
    # Older versions leave out the last state's probability.
    short = len(words) == table.rows * (table.states - 1)
    width = table.states - short
    known = ["0" if word in _UNDEFINED else word for word in words]
    rows = table.numbers(known, table.rows * width, given.line).reshape(-1, width)
    undefined = np.reshape([word in _UNDEFINED for word in words], rows.shape).all(axis=1)
    if short:
        rest = 1 - rows.sum(axis=1, keepdims=True)
        rows = np.hstack([rows, np.where(rest < -SUM_TOLERANCE, rest, rest.clip(0))])
    if undefined.any():
        unfinished.append(name)
        rows[undefined] = 1 / table.states
    table.set((), rows, given.line)


def _deterministic_row(outcome: str, node: SyntaxBlock, table: TableDraft) -> list[str]:
    """The row for an entry of a function table: a state's name or number, or a value."""
    if outcome in _UNDEFINED:
        return [outcome] * table.states
    if outcome in table.child.states:
        place = table.child.states.index(outcome)
    elif number := _STATE_NUMBER.fullmatch(outcome):
        place = int(number[1])
    else:
        place = _level_of(outcome, node)
    if not 0 <= place < table.states:
        raise FormatError(node.line, f'"{table.child.name}" has no state {quoted(outcome)}.')
    return ["1" if state == place else "0" for state in range(table.states)]


def _level_of(outcome: str, node: SyntaxBlock) -> int:
    """The state that holds a value, or -1."""
    try:
        value, levels = float(outcome), [float(level) for level in node["levels"].words]
    except ValueError:
        return -1
    if node.text("discrete") != "FALSE":
        return levels.index(value) if value in levels else -1
    spans = [sorted(span) for span in pairwise(levels)]
    # A value on a threshold belongs to the range above it, if there is one.
    inside = [i for i, (low, high) in enumerate(spans) if low <= value < high or low == value]
    return (inside or [i for i, (_, high) in enumerate(spans) if value == high] or [-1])[0]


def _legal(text: str) -> str:
    name = letter_first(text)
    # The end is kept, since that is where similar names differ and where clashes are numbered.
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}_{name[-8:]}"


_NAME_RULES = NameRules("DNE", _legal, _legal)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as DNE, with parents before their children."""
    network = replace(network, positions=on_canvas(network))
    lines = [
        "// ~->[DNET-1]->~",
        "",
        f"bnet {_legal(network.name)} {{",
        f"title = {_string(network.name)};",
        "",
        "visual V1 {\n\tdefdispform = BELIEFBARS;\n\tnodelabeling = TITLE;\n\t};",
    ]
    for variable in export_variables(network, _NAME_RULES, notes, parents_first=True):
        lines += [
            "",
            f"node {variable.name} {{",
            *(f"\t{line}" for line in _node(variable)),
            "\t};",
        ]
    return "\n".join([*lines, "};\n"])


def _string(text: str) -> str:
    return '"' + one_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _node(variable: ExportedVariable) -> Iterator[str]:
    yield from ("kind = NATURE;", "discrete = TRUE;", "chance = CHANCE;")
    yield f"states = ({', '.join(variable.states)});"
    if variable.originals.states:
        yield f"statetitles = ({', '.join(map(_string, variable.original.states))});"
    yield f"parents = ({', '.join(parent.name for parent in variable.parents)});"
    yield "probs ="
    yield "\t" + variable.nested_rows(", ", "\t\t") + ";"
    if variable.originals.name:
        yield f"title = {_string(variable.original.name)};"
    if records := [f"\t{record};" for record in variable.originals.records()]:
        yield from ("user U1 {", *records, "\t};")
    if variable.position:
        yield from ("visual V1 {", f"\tcenter = ({point_text(variable.position)});", "\t};")
