"""`lattice`: searches orders of the variables over a growing lattice of scored parent sets."""

from collections.abc import Iterator
from copy import copy
from math import ceil, log

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.families import Families
from bandoler_gui.learners.feasible import feasible_order
from bandoler_gui.learners.order_search import climb, kick, start_walk
from bandoler_gui.learners.parent_sets import ParentSets
from bandoler_gui.learners.schedule import Schedule
from bandoler_gui.learners.view import UNIT, derive_view
from bandoler_gui.network.arrays import Flags, Ints
from bandoler_gui.network.dag import Dag, Family, Parents
from bandoler_gui.scores.scorer import Scorer

# Kicks a variable in each round of a search.
_KICKS = 2.0
_FEWEST_KICKS = 60
# A kick that comes within this many times ln N nats of the best shows where to grow.
_NEAR = 30
# A search ends after this many rounds that gain less than `_GAIN` nats.
_PATIENCE = 2
_GAIN = 1e-2
# Between searches, each variable keeps this many rivals to its chosen set.
_RIVALS = 10
_KICKS_A_PULSE = 32


class Lattice:
    """Moving a variable in the order turns many arcs at once, which escapes hill climbing's traps.

    The lattice of parent sets is Buntine's (1991); the search over orders goes back to Teyssier
    and Koller (2005).
    """

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._schedule = Schedule(scorer.counts)
        self._sets = ParentSets(scorer)
        self._order: Ints = np.zeros(0, np.int64)
        self.dag = Dag.empty(0)
        self.score = 0.0
        # Indices into the sets: those in the last view, and those worth growing from.
        self._viewed: Ints = np.zeros(0, np.int64)
        self._promising: Ints = np.zeros(0, np.int64)

    def fork(self) -> "Lattice":
        """A learner that goes on from here without disturbing this one."""
        fork = copy(self)
        fork._schedule, fork._sets = copy(self._schedule), self._sets.fork()
        return fork

    def search(self, biases: Biases, random: np.random.Generator) -> Dag:
        space = biases.space
        self._catch_up()
        self._adopt(space)
        kicks = max(_KICKS * space.size, _FEWEST_KICKS) * biases.strategy.effort
        everyone = np.ones(space.size, np.bool_)
        best, idle = -np.inf, 0
        while idle < _PATIENCE:
            self._grow(space, everyone)
            centres = np.resize(random.permutation(space.size), ceil(kicks))
            self._reorder(biases, centres, random)
            idle = 0 if self.score > best + _GAIN else idle + 1
            best = max(best, self.score)
        self._schedule.mark_revised()
        return self.dag

    def follow(self, biases: Biases, random: np.random.Generator) -> Dag:
        if not self._schedule.revision_due:
            return self.dag
        due = self._schedule.renewals_due()
        self._schedule.mark_revised()
        self._catch_up()
        self._include_required(biases.space)
        self._grow(biases.space, due)
        self._reorder(biases, random.permutation(np.flatnonzero(due)), random)
        return self.dag

    def _catch_up(self) -> None:
        """Rescore each variable's chosen set, and the rivals that one move could make it choose."""
        if not self._sets.stale:
            return
        viewed = self._sets.families[self._viewed]
        place = np.append(self._order.argsort(), -1)
        late_parents = (place[viewed.parents] > place[viewed.children, None]).sum(axis=1)
        alive = viewed.arity == 0
        for kind in (late_parents == 0, late_parents == 1):
            children = viewed.children[kind]
            rank = np.arange(len(children)) - np.searchsorted(children, children)
            alive[kind] |= rank < _RIVALS
        self._sets.catch_up(self._viewed[alive])
        self._promising = self._promising[:0]

    def _adopt(self, space: ModelSpace) -> None:
        order = feasible_order(space, tuple(self._order.tolist()), self._scorer.counts.sizes)
        self._order = np.array(order, np.int64)
        self.dag = self.dag.widened(space.size)
        self._promising = self._promising[:0]
        self._sets.restrict(space)
        self._sets.include(Families.of(space.sparsest(order).families))

    def _include_required(self, space: ModelSpace) -> None:
        if space.required or space.linked:
            self._sets.include(Families.of(space.sparsest(tuple(self._order.tolist())).families))

    def _grow(self, space: ModelSpace, due: Flags) -> None:
        """Expand the sets round the chosen network, and the promising ones."""
        wanted = self._sets.families[self._promising].as_tuples()
        for child in np.flatnonzero(due).tolist():
            wanted += _surroundings(child, self.dag.parents[child], space)
        self._sets.expand(wanted, space)

    def _reorder(self, biases: Biases, centres: Ints, random: np.random.Generator) -> None:
        """Climb, then kick round each centre, on the sets as they stand."""
        space, sets = biases.space, self._sets
        view, self._viewed = derive_view(sets.families, sets.scores, space)
        ordered = space.required or space.orders
        precedes = space.precedes if ordered else np.zeros((0, 0), np.bool_)
        walk = start_walk(view, self._order, precedes, int(random.integers(2**63)))
        climb(view, walk)
        near = np.zeros(len(self._viewed), np.bool_)
        near[view.first_entry[:-1]] = True
        margin = int(_NEAR * log(max(self._scorer.counts.weight, 1.0)) / UNIT)
        for start in range(0, len(centres), _KICKS_A_PULSE):
            self._scorer.pulse()
            some = centres[start : start + _KICKS_A_PULSE]
            kick(view, walk, some, biases.operators.kick_size, margin, near)
        chosen = self._viewed[walk.chosen]
        self._order, self._promising = walk.order, self._viewed[near]
        self.dag = Dag(tuple(parents for _, parents in sets.families[chosen].as_tuples()))
        self.score = float(sets.scores[chosen].sum())


def _surroundings(child: int, parents: Parents, space: ModelSpace) -> Iterator[Family]:
    """The sets that a variable or its parent would start from if the order changed a little."""

    def family(owner: int, members: set[int]) -> Family:
        allowed = (member for member in members if space.allowed[owner, member])
        return owner, tuple(sorted({*allowed, *space.required_parents[owner]}))

    members = set(parents)
    yield family(child, set())
    yield family(child, members)
    for parent in parents:
        yield family(child, members - {parent})
        if space.allowed[parent, child]:
            yield family(parent, members - {parent} | {child})
    for partner in space.partners[child]:
        yield family(child, {partner})
        yield family(child, members | {partner})
