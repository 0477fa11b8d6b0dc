"""Tells "no link" from "no evidence yet"."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chndtr

from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS
from bandoler_gui.counts.store import Counts
from bandoler_gui.learners.feasible import cells
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.information import parent_information

# A link that carries fewer nats a row than this is as good as none.
NEGLIGIBLE = 0.001
LEVEL = 0.001


@dataclass(frozen=True)
class Independence:
    given: tuple[int, ...]
    # The conditional mutual information seen, in nats a row.
    information: float
    # The chance of seeing so little, were the link only just more than negligible.
    chance: float

    @property
    def established(self) -> bool:
        return self.chance < LEVEL


def weigh_independence(counts: Counts, dag: Dag, first: int, second: int) -> Independence:
    """Weigh a pair that `dag` leaves apart, given the parents of the later one, which part them."""
    order = dag.topological_order()
    earlier, later = sorted((first, second), key=order.index)
    given = dag.parents[later]
    family = (later, (*given, earlier))
    if cells(family, counts.sizes) > MAX_REQUIRED_CELLS:
        return Independence(given, 0.0, 1.0)
    table = counts.table(family)
    table = table.reshape(-1, *table.shape[-2:])
    rows, information = float(table.sum()), parent_information(table, 1)
    states_seen = [np.maximum((table.sum(axis=axis) > 0).sum(axis=1) - 1, 0) for axis in (1, 2)]
    freedom = int(states_seen[0] @ states_seen[1])
    # With no freedom the other parents fix one of the pair, and the data cannot speak.
    chance = chndtr(2 * rows * information, freedom, 2 * rows * NEGLIGIBLE) if freedom else 1.0
    return Independence(given, information, float(chance))
