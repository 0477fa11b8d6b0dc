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


def has_cycle(precedes: Flags, dag: Dag) -> bool:
    """Whether the arcs and the `precedes[earlier, later]` pairs together form a cycle."""
    before = {
        child: [*parents, *np.flatnonzero(precedes[:, child]).tolist()]
        for child, parents in dag.families
    }
    try:
        TopologicalSorter(before).prepare()
    except CycleError:
        return True
    return False
