"""Builds a checked network from the blocks of a BIF file."""

import math
import re
from collections.abc import Sequence
from graphlib import CycleError
from urllib.parse import unquote

import numpy as np

from bandoler_gui.errors import BandolerError, did_you_mean
from bandoler_gui.formats.bif_syntax import (
    LABEL,
    PADDED,
    STATE_LABELS,
    Entry,
    NetworkBlock,
    ProbabilityBlock,
    VariableBlock,
    parse_blocks,
)
from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import MAX_STATES, Variable

# The cells of all tables together; a `default` row could otherwise ask for any amount of memory.
MAX_CELLS = 1 << 25
_MAX_PARENTS = 31
# Enough for 0.33, 0.33, 0.33, and for longer rows rounded to two places.
_SUM_TOLERANCE = 0.0201
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class _FaultError(Exception):
    """A fault on a line of a file whose name the raiser does not know."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def parse_bif(text: str, file: str) -> Network:
    """The network in `text`. `file` is the name to give in messages."""
    blocks = parse_blocks(text, file)
    variables = [block for block in blocks if isinstance(block, VariableBlock)]
    if not variables:
        raise BandolerError(f"{file} declares no variables.")
    header = next((b for b in blocks if isinstance(b, NetworkBlock)), NetworkBlock("", ()))
    name = (_property(header.properties, LABEL) or [header.name or "network"])[0]
    try:
        return _network(name, variables, [b for b in blocks if isinstance(b, ProbabilityBlock)])
    except _FaultError as fault:
        raise BandolerError(f"{file}, {fault}") from None


def _network(
    name: str, variables: Sequence[VariableBlock], probabilities: Sequence[ProbabilityBlock]
) -> Network:
    declared = _declared(variables)
    families = _families(declared, probabilities)
    places = {name: place for place, name in enumerate(declared)}
    dag = Dag(tuple(tuple(places[parent] for parent in block.parents) for block in families))
    try:
        dag.topological_order()
    except CycleError as error:
        cycle = error.args[1]
        path = " -> ".join(variables[place].name for place in cycle)
        raise _FaultError(families[cycle[0]].line, f"the arcs form a cycle: {path}.") from None
    tables = [_table(block, declared) for block in families]
    originals = [_original(block, table) for block, table in zip(variables, tables, strict=True)]
    if len({variable.name for variable in originals}) < len(originals):
        originals = [Variable(b.name, v.states) for b, v in zip(variables, originals, strict=True)]
    # Dropping a padding state shortens its variable's axis in every table.
    kept = [slice(len(variable.states)) for variable in originals]
    tables = [
        np.ascontiguousarray(tables[child][tuple(kept[place] for place in (*parents, child))])
        for child, parents in dag.families
    ]
    return Network(tuple(originals), dag, tuple(tables), name)


def _declared(variables: Sequence[VariableBlock]) -> dict[str, VariableBlock]:
    declared = {}
    for block in variables:
        count = len(block.states)
        if block.name in declared:
            raise _FaultError(block.line, f'"{block.name}" is declared twice.')
        if count != block.declared_states:
            cause = f"declares {block.declared_states} states but lists {count}"
            raise _FaultError(block.line, f'"{block.name}" {cause}.')
        if not 1 <= count <= MAX_STATES:
            cause = f"has {count} states; 1 to {MAX_STATES} are allowed"
            raise _FaultError(block.line, f'"{block.name}" {cause}.')
        if len(set(block.states)) < count:
            raise _FaultError(block.line, f'"{block.name}" lists a state twice.')
        declared[block.name] = block
    return declared


def _families(
    declared: dict[str, VariableBlock], probabilities: Sequence[ProbabilityBlock]
) -> list[ProbabilityBlock]:
    """Each variable's block, in the order of the declarations."""
    found = {}
    cells = 0
    for block in probabilities:
        family = (block.child, *block.parents)
        for name in family:
            if name not in declared:
                cause = f'there is no variable "{name}".{did_you_mean(name, declared)}'
                raise _FaultError(block.line, cause)
        if block.child in found:
            raise _FaultError(block.line, f'"{block.child}" has a second probability block.')
        if len(set(family)) < len(family):
            raise _FaultError(block.line, f'the family of "{block.child}" names a variable twice.')
        cells += math.prod(len(declared[name].states) for name in family)
        if cells > MAX_CELLS or len(block.parents) > _MAX_PARENTS:
            limits = f"{MAX_CELLS:,} cells in a network and {_MAX_PARENTS} parents for a variable"
            cause = f'the table of "{block.child}" is too large; the limits are {limits}.'
            raise _FaultError(block.line, cause)
        found[block.child] = block
    for name, variable in declared.items():
        if name not in found:
            raise _FaultError(variable.line, f'"{name}" has no probability block.')
    return [found[name] for name in declared]


def _table(block: ProbabilityBlock, declared: dict[str, VariableBlock]) -> Floats:
    parents = [declared[name] for name in block.parents]
    shape = tuple(len(parent.states) for parent in parents)
    states = len(declared[block.child].states)
    table = np.full((*shape, states), np.nan)
    # The line that gave each row, or 0.
    lines = np.zeros(shape, np.int32)
    for entry in sorted(block.entries, key=lambda entry: entry.key == "default"):
        if entry.key == "default":
            table[lines == 0] = _numbers(entry, states, block.child)
            lines[lines == 0] = entry.line
            continue
        if isinstance(entry.key, tuple):
            where = _row_index(entry.key, entry.line, parents, block.child)
            table[where] = _numbers(entry, states, block.child)
        else:
            # In a `table` the child's state changes slowest, and the last parent's fastest.
            where = ()
            numbers = np.reshape(_numbers(entry, table.size, block.child), (states, *shape))
            table[where] = np.moveaxis(numbers, 0, -1)
        if lines[where].any():
            raise _FaultError(entry.line, f'a row of "{block.child}" is given twice.')
        lines[where] = entry.line

    sums = table.sum(axis=-1)
    for faulty, cause in (
        (lines == 0, "are missing"),
        ((table < 0).any(axis=-1), "include a negative value"),
        (np.abs(sums - 1) > _SUM_TOLERANCE, "sum to {:.6g}, not 1"),
    ):
        if faulty.any():
            row = np.unravel_index(faulty.argmax(), shape)
            given = ", ".join(
                f"{p.name} = {p.states[i]}" for p, i in zip(parents, row, strict=True)
            )
            subject = f'the probabilities of "{block.child}"' + (f" given {given}" if given else "")
            raise _FaultError(
                int(lines[row]) or block.line, f"{subject} {cause.format(sums[row])}."
            )
    # Rows that are right to a float's precision keep their exact values.
    table /= np.where(np.abs(sums - 1) > 1e-12, sums, 1)[..., np.newaxis]
    return table


def _row_index(
    states: tuple[str, ...], line: int, parents: Sequence[VariableBlock], child: str
) -> tuple[int, ...]:
    if len(states) != len(parents):
        cause = f'a row of "{child}" must name {len(parents)} parent states, not {len(states)}.'
        raise _FaultError(line, cause)
    for state, parent in zip(states, parents, strict=True):
        if state not in parent.states:
            hint = did_you_mean(state, parent.states)
            raise _FaultError(line, f'"{parent.name}" has no state "{state}".{hint}')
    return tuple(parent.states.index(state) for state, parent in zip(states, parents, strict=True))


def _numbers(entry: Entry, expected: int, child: str) -> list[float]:
    numbers = []
    for word in _COMMENT.sub(" ", entry.numbers).replace(",", " ").split():
        try:
            numbers.append(float(word))
        except ValueError:
            raise _FaultError(entry.line, f'"{word}" in "{child}" is not a number.') from None
    if len(numbers) != expected:
        cause = f'"{child}" needs {expected:,} probabilities here, not {len(numbers):,}.'
        raise _FaultError(entry.line, cause)
    return numbers


def _original(block: VariableBlock, table: Floats) -> Variable:
    """The variable as it was before it was written, unless it has been edited since."""
    states = block.states
    if _property(block.properties, PADDED) == list(states[1:]) and not table[..., 1:].any():
        states = states[:1]
    labels = _property(block.properties, STATE_LABELS)
    if len(set(labels)) == len(labels) == len(states):
        states = tuple(labels)
    return Variable((_property(block.properties, LABEL) or [block.name])[0], states)


def _property(properties: Sequence[str], key: str) -> list[str]:
    for text in properties:
        found, _, values = text.partition("=")
        if found.strip() == key:
            return [unquote(value) for value in re.findall(r'"([^"]*)"', values)]
    return []
