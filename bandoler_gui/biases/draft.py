"""A network built arc by arc, which never breaks a ban of its model space."""

from copy import copy

import numpy as np

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import arcs_completing_paths
from bandoler_gui.support.arrays import Flags


class Draft:
    """A network under construction, which knows the arcs that may still be added.

    Matrices are indexed `[parent, child]`, and the two of reachability have a true diagonal.
    """

    def __init__(self, space: ModelSpace) -> None:
        self._space = space
        self.arcs = np.zeros((space.size, space.size), np.bool_)
        # Along causal arcs.
        self.leads = np.eye(space.size, dtype=np.bool_)
        # Along any arc, or by a rule of precedence.
        self._before = space.precedes | self.leads
        self._room = space.parent_limits.copy()

    @property
    def dag(self) -> Dag:
        return Dag(tuple(tuple(np.flatnonzero(column).tolist()) for column in self.arcs.T))

    def can_add(self, parent: int, child: int) -> bool:
        space = self._space
        if self.arcs[parent, child] or self._before[child, parent] or not self._room[child]:
            return False
        if space.is_local or space.is_confounded[parent, child]:
            return bool(space.allowed[child, parent])
        spoils = space.barred[self.leads[:, parent]][:, self.leads[child]].any()
        return bool(space.allowed[child, parent] and not spoils)

    def addable_causes(self) -> Flags:
        space = self._space
        refused = self.arcs | self._before.T | space.is_confounded | (self._room == 0)
        addable: Flags = space.allowed.T & ~(
            refused | arcs_completing_paths(self.leads, space.barred)
        )
        return addable

    def add(self, parent: int, child: int) -> None:
        self.arcs[parent, child] = True
        self._room[child] -= 1
        self._before[self._before[:, parent].copy()] |= self._before[child]
        if not self._space.is_confounded[parent, child]:
            self.leads[self.leads[:, parent].copy()] |= self.leads[child]

    def with_arc(self, parent: int, child: int) -> "Draft":
        other = copy(self)
        other.arcs, other.leads = self.arcs.copy(), self.leads.copy()
        other._before, other._room = self._before.copy(), self._room.copy()
        other.add(parent, child)
        return other
