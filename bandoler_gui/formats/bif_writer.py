"""Writes a network as BIF that pyAgrum and pgmpy both load."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import quote

import numpy as np

from bandoler_gui.data.wording import listed
from bandoler_gui.formats.bif_syntax import LABEL, PADDED, STATE_LABELS
from bandoler_gui.formats.identifiers import identifier, unique_identifiers
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable

_KEYWORDS = {
    "default",
    "discrete",
    "network",
    "probability",
    "property",
    "table",
    "type",
    "variable",
}
# pyAgrum refuses a variable with one state, so such a variable gets this second one.
_PADDING_STATE = "unused"


def format_bif(network: Network) -> tuple[str, tuple[str, ...]]:
    """The text, and notes on what had to change. `parse_bif` undoes every such change."""
    # pgmpy takes names that differ only in case for one variable.
    names = unique_identifiers(network.names, _legal_name, key=str.lower)
    written = [
        Variable(name, unique_identifiers(_padded(variable.states), _legal_state))
        for name, variable in zip(names, network.variables, strict=True)
    ]
    lines = list(_network_block(network.name))
    for original, variable in zip(network.variables, written, strict=True):
        lines += _variable_block(original, variable)
    for child in range(len(written)):
        lines += _probability_block(network, child, written)
    return "\n".join(lines) + "\n", tuple(_notes(network.variables, written))


def _legal_name(text: str) -> str:
    # pgmpy reads "table1" as the keyword and a number.
    name = re.sub(r"(table|default)(?=[0-9eE])", r"\1_", identifier(text))
    return f"{name}_" if name in _KEYWORDS else name


def _legal_state(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9]+", text) else _legal_name(text)


def _padded(states: tuple[str, ...]) -> tuple[str, ...]:
    return states if len(states) > 1 else (*states, _PADDING_STATE)


def _property(key: str, texts: Sequence[str]) -> str:
    # Percent escapes keep out every character that some reader takes for syntax.
    values = ", ".join(f'"{quote(text, safe=" <>()+:")}"' for text in texts)
    return f"  property {key} = {values};"


def _network_block(name: str) -> Iterator[str]:
    # pgmpy starts a block at these words wherever they stand.
    def hidden(text: str, spelling: dict[str, str]) -> str:
        return re.sub("v(?=ariable)|p(?=robability)", lambda found: spelling[found[0]], text)

    legal = hidden(_legal_name(name), {"v": "V", "p": "P"})
    yield f"network {legal} {{"
    if legal != name:
        yield hidden(_property(LABEL, [name]), {"v": "%76", "p": "%70"})
    yield "}"


def _variable_block(original: Variable, written: Variable) -> Iterator[str]:
    yield f"variable {written.name} {{"
    yield f"  type discrete [ {len(written.states)} ] {{ {', '.join(written.states)} }};"
    if written.name != original.name:
        yield _property(LABEL, [original.name])
    if written.states[: len(original.states)] != original.states:
        yield _property(STATE_LABELS, original.states)
    if len(written.states) > len(original.states):
        yield _property(PADDED, written.states[-1:])
    yield "}"


def _probability_block(network: Network, child: int, written: Sequence[Variable]) -> Iterator[str]:
    parents = [written[parent] for parent in network.dag.parents[child]]
    table = network.tables[child]
    if table.shape[-1] == 1:
        table = np.concatenate([table, np.zeros_like(table)], axis=-1)
    # A parent's padding state repeats the rows of its real one.
    shape = [len(variable.states) for variable in (*parents, written[child])]
    rows = np.broadcast_to(table, shape).reshape(-1, shape[-1]).tolist()
    given = f" | {', '.join(parent.name for parent in parents)}" if parents else ""
    yield f"probability ( {written[child].name}{given} ) {{"
    for states, row in zip(product(*(parent.states for parent in parents)), rows, strict=True):
        start = f"({', '.join(states)})" if parents else "table"
        yield f"  {start} {', '.join(map(repr, row))};"
    yield "}"


def _notes(originals: Sequence[Variable], written: Sequence[Variable]) -> Iterator[str]:
    pairs = list(zip(originals, written, strict=True))
    if names := [f'"{old.name}" as {new.name}' for old, new in pairs if old.name != new.name]:
        yield f"To suit BIF, wrote the names {listed(names)}. The file keeps the originals."
    states = {
        f'"{before}" as {after}': None
        for old, new in pairs
        for before, after in zip(old.states, new.states, strict=False)
        if before != after
    }
    if states:
        yield f"To suit BIF, wrote the states {listed(list(states))}. The file keeps the originals."
    if padded := [f'"{old.name}"' for old in originals if len(old.states) == 1]:
        yield (
            f"Some tools refuse a variable with one state, so {listed(padded)} got a second one, "
            f"{_PADDING_STATE}, with probability 0."
        )
