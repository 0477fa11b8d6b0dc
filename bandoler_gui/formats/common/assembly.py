"""Builds a checked network from what a file declares and defines, whatever its format."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError

import numpy as np

from bandoler_gui.formats.common.file_errors import FormatError, check_state_count
from bandoler_gui.formats.common.identifiers import (
    NameRules,
    Originals,
    restore_names,
    restore_states,
)
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Point
from bandoler_gui.support.errors import did_you_mean

# The cells of all tables together; a `default` row could otherwise ask for any amount of memory.
MAX_CELLS = 1 << 25
_MAX_PARENTS = 31


@dataclass(frozen=True)
class Declaration:
    """A variable under the identifiers that the file uses."""

    line: int
    name: str
    states: tuple[str, ...]
    position: Point | None = None
    # What the file's own tool shows in place of the identifier.
    label: str = ""
    originals: Originals = field(default_factory=Originals)
    # For formats that count the states as well as listing them.
    state_count: int | None = None


@dataclass(frozen=True)
class Definition:
    """A variable's parents and CPT. `fill` is called only once the CPT's size has been checked."""

    line: int
    child: str
    parents: tuple[str, ...]
    fill: Callable[[TableDraft], None]


def assemble(
    name: str,
    declarations: Sequence[Declaration],
    definitions: Sequence[Definition],
    rules: NameRules,
) -> Network:
    """The checked network, with any names that `rules` changed on writing put back."""
    declared = _variables(declarations)
    families = _families(declarations, declared, definitions)
    places = {name: place for place, name in enumerate(declared)}
    dag = Dag(tuple(tuple(places[parent] for parent in family.parents) for family in families))
    check_acyclic(dag, list(declared), [family.line for family in families])
    tables = []
    for family in families:
        parents = [declared[parent] for parent in family.parents]
        draft = TableDraft(declared[family.child], parents, family.line)
        family.fill(draft)
        tables.append(draft.finish())

    names = restore_names([(d.name, d.label, d.originals) for d in declarations], rules)
    variables = tuple(
        Variable(new, restore_states(old.states, old.originals, table, rules))
        for new, old, table in zip(names, declarations, tables, strict=True)
    )
    # Dropping a padding state shortens its variable's axis in every table.
    kept = [slice(len(variable.states)) for variable in variables]
    tables = [
        np.ascontiguousarray(tables[child][tuple(kept[place] for place in (*parents, child))])
        for child, parents in dag.families
    ]
    positions = {new: d.position for new, d in zip(names, declarations, strict=True) if d.position}
    return Network(variables, dag, tuple(tables), name or "network", positions)


def check_acyclic(dag: Dag, names: Sequence[str], lines: Sequence[int]) -> None:
    """Refuses a graph with a cycle, at the line that gave one of its variables its parents."""
    try:
        dag.topological_order()
    except CycleError as error:
        cycle = error.args[1]
        path = " -> ".join(names[place] for place in cycle)
        raise FormatError(lines[cycle[0]], f"the arcs form a cycle: {path}.") from None


def _variables(declarations: Sequence[Declaration]) -> dict[str, Variable]:
    declared = {}
    for found in declarations:
        count = len(found.states)
        if not found.name:
            raise FormatError(found.line, "a variable has no name.")
        if found.name in declared:
            raise FormatError(found.line, f'"{found.name}" is declared twice.')
        if found.state_count not in (None, count):
            cause = f"declares {found.state_count} states but lists {count}"
            raise FormatError(found.line, f'"{found.name}" {cause}.')
        check_state_count(found.line, found.name, count)
        if len(set(found.states)) < count:
            raise FormatError(found.line, f'"{found.name}" lists a state twice.')
        declared[found.name] = Variable(found.name, found.states)
    return declared


def _families(
    declarations: Sequence[Declaration],
    declared: dict[str, Variable],
    definitions: Sequence[Definition],
) -> list[Definition]:
    """Each variable's definition, in the order of the declarations."""
    found = {}
    cells = 0
    for block in definitions:
        family = (block.child, *block.parents)
        for name in family:
            if name not in declared:
                cause = f'there is no variable "{name}".{did_you_mean(name, declared)}'
                raise FormatError(block.line, cause)
        if block.child in found:
            raise FormatError(block.line, f'"{block.child}" has a second table.')
        if len(set(family)) < len(family):
            raise FormatError(block.line, f'the family of "{block.child}" names a variable twice.')
        cells += math.prod(len(declared[name].states) for name in family)
        if cells > MAX_CELLS or len(block.parents) > _MAX_PARENTS:
            limits = f"{MAX_CELLS:,} cells in a network and {_MAX_PARENTS} parents for a variable"
            cause = f'the table of "{block.child}" is too large; the limits are {limits}.'
            raise FormatError(block.line, cause)
        found[block.child] = block
    for variable in declarations:
        if variable.name not in found:
            raise FormatError(variable.line, f'"{variable.name}" has no probabilities.')
    return [found[name] for name in declared]
