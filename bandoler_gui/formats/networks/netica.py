"""Netica's text format, DNE: discrete, discretised and deterministic nature nodes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from bandoler_gui.formats.common import file_errors
from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.block_syntax import BlockSyntax, SyntaxBlock, string
from bandoler_gui.formats.common.declarations import Declaration, Definition, fill_evenly
from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.identifiers import (
    NameRules,
    in_ascii,
    letter_first,
    without_controls,
)
from bandoler_gui.formats.common.positions import on_canvas, point_in, point_text
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.networks.netica_colours import NodeSets
from bandoler_gui.network.annotations import Annotation, Sheet
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import listed, quoted

_SYNTAX = BlockSyntax("DNE", r"//[^\n]*|/\*[\s\S]*?\*/")
# Netica takes a row of these as uniform.
_UNDEFINED = ("*", "@undef", "@imposs")
_STATE_NUMBER = re.compile(r"#([0-9]{1,3})")
_LONGEST_NAME = 30
_VISUAL = "defdispform = BELIEFBARS;\nnodelabeling = TITLE;"
# A node's attributes that are read; and of the others, those that hang on its states or family.
_READ = (
    "kind",
    "discrete",
    "chance",
    "states",
    "numstates",
    "statetitles",
    "parents",
    "probs",
    "functable",
    "title",
    "comment",
    "belief",
)
_ABOUT_STATES = ("levels", "statecomments", "evidence", "value", "likelihood")
_ABOUT_FAMILY = ("equation", "EqnDirty", "inputs", "numcases", "experience", "fading", "delays")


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
    constants, inputs, sets = [], [], NodeSets.found_in(network)
    for block in (*blocks, *network.blocks):
        if block.head[:2] == ("define", "node") and block.head[2:]:
            classes[block.head[2]] = _inherit(block, block.head[3:], classes)
        elif block.head[0] in ("node", "param") and block.head[1:]:
            node = _inherit(block, block.head[2:], classes)
            # Constants are the titles and text boxes of a drawing, and values for equations.
            if node.text("kind") == "CONSTANT":
                constants.append(replace(node, head=node.head[:2]))
                continue
            declarations.append(_declaration(node, sets))
            parents, fill = tuple(node["parents"].words), partial(_fill, node, unfinished)
            definitions.append(Definition(node.line, node.head[1], parents, fill))
            if node.text("kind") == "DISCONNECTED":
                inputs.append(f'"{node.head[1]}"')
                definitions[-1] = replace(definitions[-1], fill=fill_evenly)
    name = network.text("title") or " ".join(network.head[1:])
    found = assemble(name, declarations, definitions, _NAME_RULES, notes)
    if unfinished:
        notes.append(f"Rows left undefined in {listed(unfinished)} are uniform, as in Netica.")
    if inputs:
        notes.append(
            f"Read each disconnected link as a parent with equally likely states: {listed(inputs)}."
        )
    if "ElimOrder" in network.attributes:
        notes.append("Did not read the order of elimination. Netica will find a new one.")
    return replace(found, sheet=_sheet(network, constants))


def _sheet(network: SyntaxBlock, constants: list[SyntaxBlock]) -> Sheet:
    visual = network.inner("visual")
    others = [b for b in network.blocks if b.head[0] not in ("node", "param", "define", "NodeSet")]
    drawn = visual.statements(
        visual.attributes, [b for b in visual.blocks if not NodeSets.is_ours(b)]
    )
    own = network.others("title", "comment", "ElimOrder")
    details = (
        ("bnet", network.statements(own, [block for block in others if block is not visual])),
        ("visual", drawn * (drawn != _VISUAL)),
        ("constants", network.statements((), constants)),
        (
            "id",
            "".join(network.head[1:])
            * ("".join(network.head[1:]) != _legal(network.text("title"))),
        ),
    )
    kept = details_of("DNE", [(Depends.ON_NOTHING, *each) for each in details])
    return Sheet(network.prose("comment"), details=kept)


def _inherit(
    block: SyntaxBlock, names: tuple[str, ...], classes: dict[str, SyntaxBlock]
) -> SyntaxBlock:
    for name in reversed(names):
        if name not in classes:
            raise FormatError(block.line, f'there is no node class "{name}".')
        block = replace(block, attributes={**classes[name].attributes, **block.attributes})
    return block


def _declaration(node: SyntaxBlock, sets: NodeSets) -> Declaration:
    name, word = node.head[1], node.text("kind")
    kind = file_errors.node_kind(node.line, name, word.lower())
    if kind == "utility":
        return Declaration(node.line, name, (), kind=kind)
    if kind == "chance" and word not in ("", "NATURE", "DISCONNECTED"):
        raise FormatError(node.line, f'"{name}" is of kind {quoted(word)}, not a nature node.')
    if any(delay.strip("0.") for delay in node["delays"].words):
        raise file_errors.unsupported(node.line, f'"{name}" has a time delay', "a dynamic network")
    visual, user = node.inner("visual"), node.inner("user")
    is_number, is_chance = node.text("discrete") == "FALSE", kind == "chance"
    others = [block for block in node.blocks if block is not visual and block is not user]
    details = (
        (
            Depends.ON_NOTHING,
            "node",
            node.statements(node.others(*_READ, *_ABOUT_STATES, *_ABOUT_FAMILY), others),
        ),
        (Depends.ON_NOTHING, "user", user.statements(user.others(), user.blocks)),
        (Depends.ON_NOTHING, "visual", visual.statements(visual.others("center"))),
        (Depends.ON_NOTHING, "sets", " ".join(sets.members.get(name, ()))),
        (
            Depends.ON_NOTHING,
            "deterministic",
            "yes" * (is_chance and node.text("chance") == "DETERMIN"),
        ),
        (Depends.ON_STATES, "states", node.statements([*_ABOUT_STATES, *["discrete"] * is_number])),
        (Depends.ON_FAMILY, "family", node.statements(_ABOUT_FAMILY * is_chance)),
        (Depends.ON_FAMILY, "links", visual.statements((), visual.blocks * is_chance)),
    )
    own = Annotation(
        node.prose("title"),
        node.prose("comment"),
        sets.colours.get(name, ""),
        state_labels=tuple(node["statetitles"].slots),
        details=details_of("DNE", details),
    )
    position, cuts = point_in(visual["center"].text), node["levels"].words[1:-1] * is_number
    return Declaration(
        node.line, name, _states(node), position, own, user.originals, None, kind, cuts
    )


def _states(node: SyntaxBlock) -> tuple[str, ...]:
    """The node's states by name, or else by title, level or number."""
    name, levels, count = node.head[1], node["levels"].words, node.text("numstates")
    if states := node["states"].words:
        return tuple(states)
    if node.text("discrete") == "FALSE":
        if not levels:
            file_errors.node_kind(node.line, name, "continuous")
        levels = [f"{low} to {high}" if low != high else low for low, high in pairwise(levels)]
    titles = [re.sub(r"\s", " ", title) for title in node["statetitles"].slots]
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


_NAME_RULES = NameRules(
    "DNE",
    _legal,
    _legal,
    text=lambda text: without_controls(in_ascii(text)),
    holds=("label", "comment", "colour", "state_labels"),
)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as DNE, in ASCII, with parents before their children."""
    network = replace(network, positions=on_canvas(network, "DNE"))
    variables = export_variables(network, _NAME_RULES, notes, parents_first=True)
    details, _ = fitting(network.sheet.details, "DNE")
    visual = details.get("visual", _VISUAL)
    colours, members = NodeSets.statements(_SYNTAX.body(visual), variables)
    own = [f"title = {string(_NAME_RULES.text(network.name))};", *_SYNTAX.kept(details.get("bnet"))]
    if network.sheet.comment:
        own.append(f"comment = {string(_NAME_RULES.text(network.sheet.comment))};")
    own += ["", *_block("visual V1", [*_SYNTAX.kept(visual), *colours])]
    names = {variable.name for variable in variables}
    for constant in _SYNTAX.body(details.get("constants")).blocks:
        if constant.head[-1] in names:
            notes.append(f'Left out the constant "{constant.head[-1]}": a variable has its name.')
        else:
            own += ["", constant.whole()]
    for variable in variables:
        own += ["", *_block(f"node {variable.name}", _node(variable))]
    head = f"bnet {_legal(details.get('id', network.name))} {{"
    return "\n".join(["// ~->[DNET-1]->~", "", head, *own, *members, "};\n"])


def _block(head: str, statements: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(f"\t{statement}" for statement in statements), "\t};"]


def _node(variable: ExportedVariable) -> Iterator[str]:
    def kept(*names: str) -> list[str]:
        return [line for name in names for line in _SYNTAX.kept(variable.details.get(name))]

    own, table, about_states = variable.shown, variable.table, kept("states")
    is_number = [line for line in about_states if line.startswith("discrete ")]
    is_sure = "deterministic" in variable.details and bool(((table == 0) | (table == 1)).all())
    yield from ("kind = NATURE;", *(is_number or ["discrete = TRUE;"]))
    yield f"chance = {'DETERMIN' if is_sure else 'CHANCE'};"
    yield f"states = ({', '.join(variable.states)});"
    if own.state_labels != variable.states:
        yield f"statetitles = ({', '.join(map(string, own.state_labels))});"
    yield from (line for line in about_states if line not in is_number)
    yield f"parents = ({', '.join(parent.name for parent in variable.parents)});"
    yield from kept("family")
    yield "functable =" if is_sure else "probs ="
    outcomes = [variable.states[state] for state in table.argmax(-1).flat] if is_sure else None
    yield "\t" + variable.nested_rows(", ", "\t\t", outcomes) + ";"
    if own.label != variable.name:
        yield f"title = {string(own.label)};"
    if own.comment:
        yield f"comment = {string(own.comment)};"
    yield from kept("node")
    if user := [*kept("user"), *(f"{record};" for record in variable.originals.records())]:
        yield from _block("user U1", user)
    if variable.position:
        centre = f"center = ({point_text(variable.position)});"
        yield from _block("visual V1", [centre, *kept("visual", "links")])
