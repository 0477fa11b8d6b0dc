"""Where the search over orders kicks."""

from itertools import combinations

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.support.arrays import Flags, Ints

# How many more kicks a variable gets for each triangle that it is in.
_FOCUS = 2


def centres(dag: Dag, region: Flags, count: int, random: np.random.Generator) -> Ints:
    """Variables to kick: all over the region, but most at triangles, which wrong orders leave."""
    weights = np.ones(len(dag))
    for child, parents in dag.families:
        for pair in combinations(parents, 2):
            if dag.adjacent(*pair):
                weights[[child, *pair]] += _FOCUS
    weights *= region
    evenly = (np.arange(count) + random.random()) / max(count, 1) * weights.sum()
    return random.permutation(np.searchsorted(weights.cumsum()[:-1], evenly))


def affected_variables(before: Biases, after: Biases) -> Flags:
    """The variables whose rules differ. A change in the way of searching touches them all."""
    old, new = before.space, after.space
    ways = [(each.operators, each.strategy.beam, each.strategy.guess) for each in (before, after)]
    if ways[0] != ways[1] or before.strategy.effort < after.strategy.effort:
        return np.ones(new.size, np.bool_)
    differs = (old.allowed != new.allowed) | (old.is_required != new.is_required)
    found: Flags = differs.any(axis=0) | differs.any(axis=1)
    found |= old.parent_limits != new.parent_limits
    found[[end for pair in set(old.open_links) ^ set(new.open_links) for end in pair]] = True
    return found


def changed_region(seeds: Flags, before: Dag, after: Dag) -> Flags:
    """The seeds and the variables whose parents have changed, with their neighbours."""
    core = seeds | [a != b for a, b in zip(before.parents, after.parents, strict=True)]
    arcs = np.array([*before.arcs, *after.arcs], np.int64).reshape(-1, 2)
    region: Flags = core.copy()
    region[arcs[core[arcs].any(axis=1)]] = True
    return region
