"""Hugin's NET language, as Hugin, SamIam, GeNIe, bnlearn, pyAgrum and pgmpy use it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import numpy as np

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.block_syntax import BlockSyntax, SyntaxBlock
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError, check_kind, unsupported
from bandoler_gui.formats.common.identifiers import NameRules, identifier, one_line
from bandoler_gui.formats.common.positions import on_canvas, point_in, point_text, upside_down
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.network import Network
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
    declarations = [_declaration(block) for block in body if block.head[0] != "potential"]
    potentials = [block for block in body if block.head[0] == "potential"]
    tables = _Tables(any(key.startswith("HR_") for key in header.attributes))
    definitions = [_definition(block, tables) for block in potentials]
    name = header.text("name") or " ".join(header.head[1:])
    network = assemble(name, declarations, definitions, _NAME_RULES)
    if tables.scaled:
        notes.append(f"Scaled the weights of {listed(tables.scaled)} to sum to 1, as Hugin does.")
    if tables.uniform:
        notes.append(f"The file gives no table for {listed(tables.uniform)}, so it is uniform.")
    return replace(network, positions=upside_down(network.positions))


def _declaration(block: SyntaxBlock) -> Declaration:
    *kind, name = block.head
    check_kind(block.line, name, "".join(kind[:1]))
    if kind[:1] == ["temporal"]:
        raise unsupported(block.line, "this node is a temporal clone", "a dynamic network")
    if kind not in (["node"], ["discrete", "node"]):
        raise FormatError(block.line, f'"{" ".join(block.head)}" is not a discrete chance node.')
    position = point_in(block["position"].text)
    return Declaration(
        block.line, name, _states(block), position, block.text("label"), block.originals
    )


def _states(block: SyntaxBlock) -> tuple[str, ...]:
    """The node's states. Numbered and interval nodes leave their names blank."""
    states, values = block["states"].words, block["state_values"].words
    if block.text("subtype") == "interval":
        values = [f"{low} to <{high}" for low, high in pairwise(values)]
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
            table.set_missing(np.full(table.states, 1 / table.states), potential.line)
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


_NAME_RULES = NameRules("NET", _legal_name, _legal_state, pads=True)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as NET, with a position for every node."""
    network = replace(network, positions=upside_down(on_canvas(network)))
    variables = export_variables(network, _NAME_RULES, notes)
    lines = ["net", "{", "  node_size = (120 40);", f'  name = "{_label(network.name)}";', "}"]
    for block in (_node, _potential):
        for variable in variables:
            lines += ["", *block(variable)]
    return "\n".join(lines) + "\n"


def _label(text: str) -> str:
    text = one_line(text).translate(_NO_QUOTES_OR_BRACES).replace("/*", "/ *")
    return _LOOKS_LIKE_SYNTAX.sub(lambda found: found[0].capitalize(), text)


def _node(variable: ExportedVariable) -> Iterator[str]:
    states = " ".join(f'"{state}"' for state in variable.states)
    yield from (f"node {variable.name}", "{", f'  label = "{_label(variable.original.name)}";')
    if variable.position:
        yield f"  position = ({point_text(variable.position, ' ')});"
    yield f"  states = ({states});"
    yield from (f"  {record};" for record in variable.originals.records(safe="<>+:"))
    yield "}"


def _potential(variable: ExportedVariable) -> Iterator[str]:
    yield f"potential ( {variable.family(' ')} )"
    yield from ("{", f"  data = {variable.nested_rows(' ', ' ' * 9)};", "}")
