"""Reads Hugin's NET language, as Hugin, SamIam, GeNIe, bnlearn, pyAgrum and pgmpy write it."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.block_syntax import BlockSyntax, SyntaxBlock
from bandoler_gui.formats.common.file_errors import (
    FormatError,
    continuous,
    influence_diagram,
    unsupported,
)
from bandoler_gui.formats.common.positions import point_in, upside_down
from bandoler_gui.formats.common.table_draft import SUM_TOLERANCE, TableDraft
from bandoler_gui.formats.networks.hugin_writer import NET_SPELLING
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import listed

_SYNTAX = BlockSyntax("NET", r"%[^\n]*")
_INSTANCE = re.compile(r"^[ \t]*instance\s+(\w+)\s*:", re.MULTILINE)


def parse_net(text: str, notes: list[str]) -> Network:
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
    network = assemble(name, declarations, definitions, NET_SPELLING)
    if tables.scaled:
        notes.append(f"Scaled the weights of {listed(tables.scaled)} to sum to 1, as Hugin does.")
    if tables.uniform:
        notes.append(f"The file gives no table for {listed(tables.uniform)}, so it is uniform.")
    return replace(network, positions=upside_down(network.positions))


def _declaration(block: SyntaxBlock) -> Declaration:
    *kind, name = block.head
    if kind in (["decision"], ["utility"]):
        raise influence_diagram(block.line, name, kind[0])
    if kind[:1] == ["continuous"]:
        raise continuous(block.line, name)
    if kind[:1] == ["temporal"]:
        raise unsupported(block.line, "this node is a temporal clone", "a dynamic network")
    if kind not in (["node"], ["discrete", "node"]):
        raise FormatError(block.line, f'"{" ".join(block.head)}" is not a discrete chance node.')
    position = point_in(block["position"].text)
    return Declaration(
        block.line, name, _states(block), position, block.text("label"), block.originals
    )


def _states(block: SyntaxBlock) -> tuple[str, ...]:
    """Numbered and interval nodes leave the names of their states blank."""
    states, values = block["states"].words, block["state_values"].words
    if block.text("subtype") == "interval":
        values = [f"{low} to <{high}" for low, high in pairwise(values)]
    if states and len(values) != len(states):
        values = [str(place) for place in range(len(states))]
    return tuple(state or value for state, value in zip(states or values, values, strict=True))


class _Tables:
    """Fills tables from potentials, and remembers what deserves a note."""

    def __init__(self, by_hugin: bool) -> None:
        self._by_hugin = by_hugin
        self.scaled: list[str] = []
        self.uniform: list[str] = []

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
        weights = self._by_hugin or (table.values == table.values.round()).all()
        if weights and (table.values >= 0).all() and (np.abs(sums - 1) > SUM_TOLERANCE).any():
            self.scaled.append(name)
            table.values /= np.where(sums > 0, sums, 1)


def _definition(block: SyntaxBlock, tables: _Tables) -> Definition:
    family = block.head[1:]
    if not family or family[1:2] not in ((), ("|",)):
        raise FormatError(block.line, "a potential must be for one node, with its parents after |.")
    return Definition(block.line, family[0], family[2:], partial(tables.fill, block))
