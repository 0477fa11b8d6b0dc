"""Writes a network as BIF that bnlearn, pyAgrum and pgmpy all load."""

import re
from collections.abc import Iterator
from itertools import product

from bandoler_gui.formats.common.export import Exported, exported
from bandoler_gui.formats.common.identifiers import identifier
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.original_names import Originals
from bandoler_gui.formats.common.positions import whole
from bandoler_gui.network.network import Network

_KEYWORD = re.compile("default|discrete|network|probability|property|table|type|variable")


def _legal_name(text: str) -> str:
    # pgmpy reads "table1" as the keyword and a number.
    name = re.sub(r"(table|default)(?=[0-9eE])", r"\1_", identifier(text))
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_state(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9]+", text) else _legal_name(text)


BIF_SPELLING = NameRules("BIF", _legal_name, _legal_state, ignores_case=True, pads=True)


def format_bif(network: Network, notes: list[str]) -> str:
    variables = exported(network, BIF_SPELLING, notes)
    lines = list(_network_block(network.name))
    for block in (_variable_block, _probability_block):
        for variable in variables:
            lines += block(variable)
    return "\n".join(lines) + "\n"


def _network_block(name: str) -> Iterator[str]:
    # pgmpy starts a block at these words wherever they stand.
    def hidden(text: str, spelling: dict[str, str]) -> str:
        return re.sub("v(?=ariable)|p(?=robability)", lambda found: spelling[found[0]], text)

    legal = hidden(_legal_name(name), {"v": "V", "p": "P"})
    yield f"network {legal} {{"
    for record in Originals((name,) if legal != name else ()).records():
        yield f"  property {hidden(record, {'v': '%76', 'p': '%70'})};"
    yield "}"


def _variable_block(variable: Exported) -> Iterator[str]:
    yield f"variable {variable.name} {{"
    yield f"  type discrete [ {len(variable.states)} ] {{ {', '.join(variable.states)} }};"
    if variable.position:
        yield f"  property position = ({whole(variable.position)});"
    for record in variable.originals.records():
        yield f"  property {record};"
    yield "}"


def _probability_block(variable: Exported) -> Iterator[str]:
    parents = variable.parents
    given = f" | {', '.join(parent.name for parent in parents)}" if parents else ""
    yield f"probability ( {variable.name}{given} ) {{"
    keys = product(*(parent.states for parent in parents))
    for states, row in zip(keys, variable.rows(", "), strict=True):
        start = f"({', '.join(states)})" if parents else "table"
        yield f"  {start} {row};"
    yield "}"
