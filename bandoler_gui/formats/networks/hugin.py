"""Hugin's NET language, as Hugin, SamIam, GeNIe, bnlearn, pyAgrum and pgmpy use it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.block_syntax import BlockSyntax, SyntaxBlock, string
from bandoler_gui.formats.common.declarations import Declaration, Definition, fill_evenly
from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError, node_kind, unsupported
from bandoler_gui.formats.common.identifiers import (
    NameRules,
    identifier,
    one_line,
    without_controls,
)
from bandoler_gui.formats.common.positions import on_canvas, point_in, point_text, upside_down
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.annotations import Annotation, Sheet
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import interval_labels
from bandoler_gui.support.phrases import listed

_SYNTAX = BlockSyntax("NET", r"%[^\n]*")
_INSTANCE = re.compile(r"^[ \t]*instance\s+(\w+)\s*:", re.MULTILINE)
# pgmpy takes any word that ends in "node" for the start of one.
_KEYWORD = re.compile(
    r"\w*node|boolean|class|continuous|data|decision|discrete|experience|false|function|instance"
    r"|interval|label|net|number|position|potential|states|temporal|true|utility"
)
# bnlearn and pgmpy search the text for these, inside strings too.
_LOOKS_LIKE_SYNTAX = re.compile(r"node(?=\s)|(?:states|potential|data)(?=\s*[=(])")
_NO_QUOTES_OR_BRACES = str.maketrans('"\\{}', "'/()")
_NODE_SIZE = "node_size = (120 40);"
# Hugin's descriptions of states, and the numbers that they stand for.
_ABOUT_STATES = re.compile(r"HR_State_[0-9]+|subtype|state_values")


def parse(text: str, notes: list[str]) -> Network:
    """The network in a NET text."""
    if instance := _INSTANCE.search(text):
        line = text.count("\n", 0, instance.start()) + 1
        subject = f'"{instance[1]}" is an instance of a class'
        raise unsupported(line, subject, "an object-oriented network")
    blocks = _SYNTAX.parse(text)
    header = next((b for b in blocks if b.head[0] in ("net", "class")), SyntaxBlock(0, (), {}, ()))
    if sum(block.head[0] in ("net", "class") for block in blocks) > 1:
        raise FormatError(0, "the file holds more than one network or class.")
    body = [block for block in (*header.blocks, *blocks) if block is not header]
    potentials = [block for block in body if block.head[0] == "potential"]
    by_child = {block.head[1:2]: block for block in potentials}
    nodes = [block for block in body if block.head[0] != "potential"]
    declarations = [_declaration(block, by_child.get(block.head[-1:])) for block in nodes]
    tables = _Tables(any(key.startswith("HR_") for key in header.attributes))
    definitions = [_definition(block, tables) for block in potentials]
    name = header.text("name") or " ".join(header.head[1:])
    network = assemble(name, declarations, definitions, _NAME_RULES, notes)
    if tables.scaled:
        notes.append(f"Scaled the weights of {listed(tables.scaled)} to sum to 1, as Hugin does.")
    if tables.uniform:
        notes.append(f"The file gives no table for {listed(tables.uniform)}, so it is uniform.")
    if header["inputs"].words or header["outputs"].words:
        notes.append("Read the class as a plain network, without its inputs and outputs.")
    own = header.statements(header.others("name", "HR_Desc", "inputs", "outputs"))
    # Even an empty header is kept, since it marks a file that is not ours.
    details = details_of("NET", [(Depends.ON_NOTHING, "net", own or " ")] * (own != _NODE_SIZE))
    sheet = Sheet(header.prose("HR_Desc"), details=details)
    return replace(network, positions=upside_down(network.positions), sheet=sheet)


def _declaration(block: SyntaxBlock, potential: SyntaxBlock | None) -> Declaration:
    *words, name = block.head
    kind = node_kind(
        block.line, name, "".join(words[-1:] if words[:1] == ["discrete"] else words[:1])
    )
    if words[:1] == ["temporal"]:
        raise unsupported(block.line, "this node is a temporal clone", "a dynamic network")
    if kind == "chance" and words not in (["node"], ["discrete", "node"]):
        raise FormatError(block.line, f'"{" ".join(block.head)}" is not a discrete chance node.')
    others = block.others("label", "HR_Desc", "position", "states", "HR_LinkMode")
    about_states = [key for key in others if _ABOUT_STATES.fullmatch(key)]
    # A decision's potential lists parents that are not kept.
    table = potential.statements(potential.others("data")) if potential and kind == "chance" else ""
    details = (
        (Depends.ON_NOTHING, "node", block.statements(set(others).difference(about_states))),
        (Depends.ON_STATES, "states", block.statements(about_states)),
        (Depends.ON_FAMILY, "links", block.statements(["HR_LinkMode"] * (kind == "chance"))),
        (Depends.ON_FAMILY, "potential", table),
    )
    own = Annotation(
        block.prose("label"), block.prose("HR_Desc"), details=details_of("NET", details)
    )
    cuts = block["state_values"].words[1:-1] if block.text("subtype") == "interval" else ()
    position = point_in(block["position"].text)
    return Declaration(
        block.line, name, _states(block), position, own, block.originals, None, kind, cuts
    )


def _states(block: SyntaxBlock) -> tuple[str, ...]:
    """The node's states. Numbered and interval nodes leave their names blank."""
    states, values = block["states"].words, block["state_values"].words
    if block.text("subtype") == "interval":
        values = list(interval_labels(values))
    if states and len(values) != len(states):
        values = [str(place) for place in range(len(states))]
    return tuple(state or value for state, value in zip(states or values, values, strict=True))


@dataclass
class _Tables:
    """Fills tables from potentials, and remembers what deserves a note."""

    by_hugin: bool
    scaled: list[str] = field(default_factory=list)
    uniform: list[str] = field(default_factory=list)

    def fill(self, potential: SyntaxBlock, table: TableDraft) -> None:
        name, data = f'"{table.child.name}"', potential["data"]
        if "data" not in potential.attributes:
            if "model_data" in potential.attributes:
                advice = "In Hugin, generate the table and save it with the network."
                raise FormatError(
                    potential.line, f"{name} has an expression but no table. {advice}"
                )
            self.uniform.append(name)
            fill_evenly(table)
            return
        table.set_rows(data.words, data.line)
        # Hugin saves tables as they were typed, counts and percentages too. Elsewhere, only whole
        # numbers are plainly weights and not a slip.
        sums = table.values.sum(axis=-1, keepdims=True)
        weights = self.by_hugin or (table.values == table.values.round()).all()
        if weights and (table.values >= 0).all() and (np.abs(sums - 1) > SUM_TOLERANCE).any():
            self.scaled.append(name)
            table.values /= np.where(sums > 0, sums, 1)


def _definition(block: SyntaxBlock, tables: _Tables) -> Definition:
    family = block.head[1:]
    if not family or family[1:2] not in ((), ("|",)):
        raise FormatError(block.line, "a potential must be for one node, with its parents after |.")
    return Definition(block.line, family[0], family[2:], partial(tables.fill, block))


def _legal_name(text: str) -> str:
    name = identifier(text)
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_state(text: str) -> str:
    # Hugin takes any string, but bnlearn and pgmpy split at spaces, commas and brackets.
    return text if re.fullmatch(r"[A-Za-z0-9_<>=.+-]+", text) else identifier(text)


def _legal_text(text: str) -> str:
    lines = (one_line(line) if line.strip() else "" for line in text.split("\n"))
    text = "\n".join(lines).translate(_NO_QUOTES_OR_BRACES).replace("/*", "/ *")
    return _LOOKS_LIKE_SYNTAX.sub(lambda found: found[0].capitalize(), text)


_NAME_RULES = NameRules(
    "NET", _legal_name, _legal_state, pads=True, text=_legal_text, holds=("label", "comment")
)
# A file goes back as it came, although bnlearn and pgmpy may not read all that Hugin allows.
_HUGINS_RULES = replace(
    _NAME_RULES,
    state=lambda text: text if text.isprintable() and text else one_line(text),
    text=without_controls,
)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as NET, with a position for every node."""
    header = fitting(network.sheet.details, "NET")[0].get("net")
    placed = on_canvas(network, "NET", is_bounded=False)
    network = replace(network, positions=upside_down(placed, network.positions if header else None))
    rules = _HUGINS_RULES if header else _NAME_RULES
    variables = export_variables(network, rules, notes)
    own = [*_SYNTAX.kept(header or _NODE_SIZE), f"name = {string(rules.text(network.name))};"]
    if network.sheet.comment:
        own.append(f"HR_Desc = {string(rules.text(network.sheet.comment))};")
    lines = _block("net", own)
    for variable in variables:
        lines += ["", *_block(f"node {variable.name}", _node(variable))]
    for variable in variables:
        data = f"data = {variable.nested_rows(' ', ' ' * 9)};"
        own = [data, *_SYNTAX.kept(variable.details.get("potential"))]
        lines += ["", *_block(f"potential ( {variable.family(' ')} )", own)]
    return "\n".join(lines) + "\n"


def _block(head: str, statements: Iterable[str]) -> list[str]:
    return [head, "{", *(f"  {statement}" for statement in statements), "}"]


def _node(variable: ExportedVariable) -> Iterator[str]:
    yield f"label = {string(variable.shown.label)};"
    if variable.position:
        yield f"position = ({point_text(variable.position, ' ')});"
    yield f"states = ({' '.join(map(string, variable.states))});"
    if variable.shown.comment:
        yield f"HR_Desc = {string(variable.shown.comment)};"
    for name in ("states", "node", "links"):
        yield from _SYNTAX.kept(variable.details.get(name))
    yield from (f"{record};" for record in variable.originals.records(safe="<>+:"))
