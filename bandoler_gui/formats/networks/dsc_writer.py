"""Writes a network in Microsoft's DSC format, which bnlearn and GeNIe read."""

import re
from collections.abc import Iterator

import numpy as np

from bandoler_gui.formats.common.export import Exported, exported
from bandoler_gui.formats.common.identifiers import identifier
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import whole
from bandoler_gui.network.network import Network

_KEYWORD = re.compile("belief|default|discrete|function|is|name|network|node|position|type")
# bnlearn searches the text for these, inside strings too.
_LOOKS_LIKE_SYNTAX = re.compile(r'["\\{}]|//|probability|node\s|type\W*discrete')


def _legal_name(text: str) -> str:
    name = identifier(text).replace("probability", "Probability")
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_string(text: str) -> str:
    fine = text.isprintable() and text == text.strip(" ,") and not _LOOKS_LIKE_SYNTAX.search(text)
    return text if text and fine else _legal_name(text)


DSC_SPELLING = NameRules("DSC", _legal_name, _legal_string, pads=True)


def format_dsc(network: Network, notes: list[str]) -> str:
    variables = exported(network, DSC_SPELLING, notes)
    lines = [f'belief network "{_legal_string(network.name)}"']
    for block in (_node, _probability):
        for variable in variables:
            lines += block(variable)
    return "\n".join(lines) + "\n"


def _node(variable: Exported) -> Iterator[str]:
    states = ", ".join(f'"{state}"' for state in variable.states)
    yield f"node {variable.name} {{"
    if variable.originals.name:
        yield f'  name : "{_legal_string(variable.original.name)}";'
    yield f"  type : discrete [ {len(variable.states)} ] = {{ {states} }};"
    if variable.position:
        yield f"  position : ({whole(variable.position)});"
    # As comments, since an attribute of our own would have to be declared.
    yield from (f"  // {record}" for record in variable.originals.records())
    yield "}"


def _probability(variable: Exported) -> Iterator[str]:
    parents = ", ".join(parent.name for parent in variable.parents)
    yield f"probability ( {variable.name}{f' | {parents}' if parents else ''} ) {{"
    for key, row in zip(np.ndindex(variable.table.shape[:-1]), variable.rows(", "), strict=True):
        yield f"  ({', '.join(map(str, key))}) : {row};" if key else f"  {row};"
    yield "}"
