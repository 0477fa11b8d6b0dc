"""Which variables lead to which."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.support.arrays import Flags


def transitive_closure(direct: Flags) -> Flags:
    """`result[a, b]`: some path of direct steps runs from a to b."""
    reach = direct.copy()
    for middle in np.flatnonzero(direct.any(axis=0) & direct.any(axis=1)):
        reach[reach[:, middle].copy()] |= reach[middle]
    return reach


def common_order(precedes: Flags, dag: Dag) -> tuple[int, ...] | None:
    """An order that fits the arcs and the `precedes[earlier, later]` pairs, if there is one."""
    before = {
        child: [*parents, *np.flatnonzero(precedes[:, child]).tolist()]
        for child, parents in dag.families
    }
    try:
        return tuple(TopologicalSorter(before).static_order())
    except CycleError:
        return None


def leads_to(dag: Dag, start: int, end: int) -> bool:
    seen: set[int] = set()
    pending = [end]
    while pending and start not in seen:
        fresh = set(dag.parents[pending.pop()]) - seen
        seen |= fresh
        pending += fresh
    return start in seen


def ancestor_sets(dag: Dag) -> list[int]:
    """For each variable, a number that has a bit for each of its ancestors."""
    sets = [0] * len(dag)
    for child in dag.topological_order():
        for parent in dag.parents[child]:
            sets[child] |= sets[parent] | 1 << parent
    return sets


def spoiling_arcs(leads: Flags, barred: Flags) -> Flags:
    """`result[u, v]`: an arc from u to v would complete a path from some a to a `barred[a]` end.

    `leads[a, b]` says that a is b or has a path to it.
    """
    starts, ends = barred.any(axis=1), barred.any(axis=0)
    # Floats, since only their products are fast.
    into_tail, from_head = leads[starts].astype(np.float32), leads[:, ends].astype(np.float32)
    spoiling: Flags = into_tail.T @ (barred[starts][:, ends].astype(np.float32) @ from_head.T) > 0
    return spoiling


def path_matrix(dag: Dag) -> Flags:
    """`result[a, b]`: a path runs from a to b."""
    direct = np.zeros((len(dag), len(dag)), np.bool_)
    for arc in dag.arcs:
        direct[arc] = True
    return transitive_closure(direct)


def with_ancestors(dag: Dag, variables: Iterable[int]) -> set[int]:
    found = set(variables)
    pending = list(found)
    while pending:
        fresh = set(dag.parents[pending.pop()]) - found
        found |= fresh
        pending += fresh
    return found


def with_descendants(dag: Dag, variables: Iterable[int]) -> set[int]:
    return with_ancestors(Dag(dag.children), variables)


def shortest_path(dag: Dag, start: int, end: int) -> tuple[int, ...] | None:
    """The variables on a shortest directed path, with both its ends."""
    paths: dict[int, tuple[int, ...]] = {end: (end,)}
    queue = [end]
    for variable in queue:
        for parent in dag.parents[variable]:
            if parent not in paths:
                paths[parent] = (parent, *paths[variable])
                queue.append(parent)
    return paths.get(start)
