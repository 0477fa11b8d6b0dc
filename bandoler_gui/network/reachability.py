"""Which variables lead to which."""

from graphlib import CycleError, TopologicalSorter

import numpy as np

from bandoler_gui.network.arrays import Flags
from bandoler_gui.network.dag import Dag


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
