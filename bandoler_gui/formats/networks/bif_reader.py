"""Builds a network from the blocks of a BIF file."""

import re
from functools import partial

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.original_names import Originals
from bandoler_gui.formats.common.positions import position_property
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.networks.bif_syntax import (
    NetworkBlock,
    ProbabilityBlock,
    VariableBlock,
    parse_blocks,
)
from bandoler_gui.formats.networks.bif_writer import BIF_SPELLING
from bandoler_gui.network.network import Network

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def parse_bif(text: str, notes: list[str]) -> Network:
    blocks = parse_blocks(text)
    header = next((b for b in blocks if isinstance(b, NetworkBlock)), NetworkBlock("", ()))
    name = (*Originals.found_in("\n".join(header.properties)).name, header.name)[0]
    declarations = [_declaration(block) for block in blocks if isinstance(block, VariableBlock)]
    definitions = [
        Definition(block.line, block.child, block.parents, partial(_fill, block))
        for block in blocks
        if isinstance(block, ProbabilityBlock)
    ]
    return assemble(name, declarations, definitions, BIF_SPELLING)


def _declaration(block: VariableBlock) -> Declaration:
    return Declaration(
        block.line,
        block.name,
        block.states,
        position_property(block.properties),
        originals=Originals.found_in("\n".join(block.properties)),
        state_count=block.declared_states,
    )


def _fill(block: ProbabilityBlock, table: TableDraft) -> None:
    for entry in sorted(block.entries, key=lambda entry: entry.key == "default"):
        words = _COMMENT.sub(" ", entry.numbers).replace(",", " ").split()
        if isinstance(entry.key, tuple):
            table.set_row(table.row_of(entry.key, entry.line), words, entry.line)
        elif entry.key == "default":
            table.set_default(words, entry.line)
        else:
            table.set_columns(words, entry.line)
