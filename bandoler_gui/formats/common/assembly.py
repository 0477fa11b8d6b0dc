"""Builds a checked network from what a file declares and defines, whatever its format."""

import math
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError

import numpy as np

from bandoler_gui.formats.common.annotation_records import restored
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.details import Depends, details_of, stamped, stamps
from bandoler_gui.formats.common.file_errors import FormatError, check_state_count
from bandoler_gui.formats.common.identifiers import (
    NameRules,
    restore_names,
    restore_states,
)
from bandoler_gui.formats.common.influence_diagrams import chance_part
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.editing.checks import checked_noisy_max
from bandoler_gui.network.lazy_tables import Entry, is_large, tables_from
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError, did_you_mean

# The cells of all tables together; a `default` row could otherwise ask for any amount of memory.
MAX_CELLS = 1 << 25
_MAX_PARENTS = 31


def assemble(
    name: str,
    declarations: Sequence[Declaration],
    definitions: Sequence[Definition],
    rules: NameRules,
    notes: list[str],
) -> Network:
    """The checked network, with any names and texts that `rules` changed on writing put back."""
    declarations, definitions = chance_part(declarations, definitions, notes)
    declared = _variables(declarations)
    families = _families(declarations, declared, definitions)
    places = {name: place for place, name in enumerate(declared)}
    dag = Dag(tuple(tuple(places[parent] for parent in family.parents) for family in families))
    check_acyclic(dag, list(declared), [family.line for family in families])
    entries = [_entry(family, declared) for family in families]

    names = restore_names([(d.name, d.annotation.label, d.originals) for d in declarations], rules)
    noisy, in_noisy = {}, set()
    for child, entry in enumerate(entries):
        if isinstance(entry, NoisyMax):
            causes = {names[places[parent]]: lines for parent, lines in entry.causes.items()}
            noisy[names[child]] = replace(entry, causes=causes)
            in_noisy |= {child, *dag.parents[child]}
    variables = []
    for place, (old, entry) in enumerate(zip(declarations, entries, strict=True)):
        # No member of a noisy-MAX is ever padded.
        is_unused = (
            place not in in_noisy and isinstance(entry, np.ndarray) and not entry[..., -1].any()
        )
        states = restore_states(old.states, old.originals, rules, is_last_unused=is_unused)
        variables.append(Variable(names[place], states, old.checked_cuts(len(states))))
    # Dropping a padding state shortens its variable's axis in every table.
    kept = [slice(len(variable.states)) for variable in variables]
    tables: list[Entry] = []
    for (child, parents), entry in zip(dag.families, entries, strict=True):
        if isinstance(entry, NoisyMax):
            tables.append(noisy[names[child]] if is_large(entry) else entry.table())
        else:
            tables.append(np.ascontiguousarray(entry[tuple(kept[v] for v in (*parents, child))]))
    positions = {new: d.position for new, d in zip(names, declarations, strict=True) if d.position}
    network = Network(
        tuple(variables), dag, tables_from(names, tables), name or "network", positions, noisy=noisy
    )
    annotations = (_annotation(network, place, d, rules) for place, d in enumerate(declarations))
    pairs = zip(names, annotations, strict=True)
    return replace(network, annotations={name: own for name, own in pairs if own != Annotation()})


def _entry(family: Definition, declared: dict[str, Variable]) -> Floats | NoisyMax:
    child, parents = declared[family.child], [declared[parent] for parent in family.parents]
    if isinstance(family.fill, NoisyMax):
        try:
            return checked_noisy_max(family.fill, child, parents)
        except BandolerError as error:
            raise FormatError(family.line, str(error)[0].lower() + str(error)[1:]) from None
    draft = TableDraft(child, parents, family.line)
    family.fill(draft)
    return draft.finish()


def _annotation(network: Network, place: int, found: Declaration, rules: NameRules) -> Annotation:
    variable = network.variables[place]
    own = restored(found.annotation, found.originals, variable, rules)
    # A placeholder that gave way to its label is kept, for the user's scripts.
    placeholder = found.name * (variable.name not in (found.name, *found.originals.name))
    details = own.details + details_of(rules.language, [(Depends.ON_NOTHING, "id", placeholder)])
    return replace(own, details=details and stamped(details, stamps(network, place)))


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
        has_table = not (isinstance(block.fill, NoisyMax) and is_large(block.fill))
        cells += math.prod(len(declared[name].states) for name in family) * has_table
        if cells > MAX_CELLS or (has_table and len(block.parents) > _MAX_PARENTS):
            limits = f"{MAX_CELLS:,} cells in a network and {_MAX_PARENTS} parents for a variable"
            cause = f'the table of "{block.child}" is too large; the limits are {limits}.'
            raise FormatError(block.line, cause)
        found[block.child] = block
    for variable in declarations:
        if variable.name not in found:
            raise FormatError(variable.line, f'"{variable.name}" has no probabilities.')
    return [found[name] for name in declared]
