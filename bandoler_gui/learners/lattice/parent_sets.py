"""Buntine's lattice: the scored parent sets of every variable."""

from collections.abc import Iterable
from copy import copy

import numpy as np

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.families import Families
from bandoler_gui.graphs.dag import Family
from bandoler_gui.learners.lattice.candidates import is_permitted
from bandoler_gui.scores.scorer import TOLERANCE, Demand, Scorer
from bandoler_gui.support.arrays import Flags, Floats, Ints

# An expansion adds at most this many of the sets that beat its base.
_ADMITTED = 12
# Expansions are scored this many cells at a time, which bounds the memory on wide tables.
_BATCH_CELLS = 1 << 19


class ParentSets:
    """A cache of parent sets, all scored on the same rows and permitted by the last space given."""

    STATE_FIELDS = ("families", "scores", "_expanded", "stale")

    def __init__(self, scorer: Scorer, slack: float = 0.0) -> None:
        """An expansion also admits the sets that come within `slack` nats of their base."""
        self._scorer, self._slack = scorer, slack
        self._tracker = scorer.tracker()
        self._stamp = scorer.progress.stamp
        self._expanded: set[Family] = set()
        self.families = Families.of([])
        self.scores: Floats = np.zeros(0)

    @property
    def stale(self) -> bool:
        return self._stamp != self._scorer.progress.stamp

    @stale.setter
    def stale(self, stale: bool) -> None:
        self._stamp = None if stale else self._scorer.progress.stamp

    def has_expanded(self, family: Family) -> bool:
        return family in self._expanded

    def fork(self) -> "ParentSets":
        fork = copy(self)
        fork._tracker = self._scorer.tracker()
        fork._expanded = set(self._expanded)
        return fork

    def catch_up(self, alive: Ints) -> None:
        """Score the sets at these indices on the rows so far, and let the others go."""
        tracked, rest = self._tracker.split_by_budget(self.families[alive])
        self.families, self.scores = tracked, self._tracker.rescore(tracked)
        if len(rest):
            self.families += rest
            self.scores = np.append(self.scores, self._scorer.score(rest))
        self._stamp, self._expanded = self._scorer.progress.stamp, set()

    def restrict(self, space: ModelSpace) -> None:
        """Take a new model space, under which each expansion may admit other sets."""
        allowed = is_permitted(self.families, space)
        self.families, self.scores = self.families[allowed], self.scores[allowed]
        self._expanded = set()

    def include(self, families: Families) -> Floats:
        """Add these sets whatever they score, and return their scores."""
        scores = self._scorer.score(families)
        self._add(families, scores)
        return scores

    def expand(self, wanted: Iterable[Family], space: ModelSpace) -> None:
        """Add these sets and the best of their neighbours."""
        fresh = [family for family in dict.fromkeys(wanted) if family not in self._expanded]
        self._expanded.update(fresh)
        bases = Families.of(fresh)
        # A required link must be tried in both directions, however few the rows.
        demand = Demand.WANTED if space.open_links else Demand.PROPOSED
        bases = bases[is_permitted(bases, space) & self._scorer.admissible(bases, demand)]
        batch = max(1, _BATCH_CELLS // space.size)
        for start in range(0, len(bases), batch):
            self._expand(bases[start : start + batch], space)

    def _expand(self, bases: Families, space: ModelSpace) -> None:
        scores = self._scorer.score(bases)
        around = self._scorer.expand(bases.as_tuples(), scores)
        children = bases.children
        worthy: Flags = around > scores[:, None] + TOLERANCE - self._slack
        worthy &= space.allowed[children]
        if space.size > _ADMITTED:
            ranked = np.partition(np.where(worthy, around, -np.inf), -_ADMITTED, axis=1)
            worthy &= around >= ranked[:, -_ADMITTED, None]
        # A set without one of its parents is what the variable falls back on when that one moves.
        base, slot = np.nonzero(bases.parents >= 0)
        worthy[base, bases.parents[base, slot]] = True
        base, toggled = np.nonzero(worthy)
        found = bases[base].toggled(toggled)
        allowed = is_permitted(found, space)
        self._add(bases + found[allowed], np.append(scores, around[base, toggled][allowed]))

    def _add(self, families: Families, scores: Floats) -> None:
        merged = self.families + families
        first = np.unique(np.append(self.families.keys, families.keys), return_index=True)[1]
        first.sort()
        self.families, self.scores = merged[first], np.append(self.scores, scores)[first]
