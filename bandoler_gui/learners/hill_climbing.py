"""`hc`: greedy hill climbing that adds, deletes and reverses arcs."""

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.families import NO_PARENT, Families
from bandoler_gui.counts.limits import MAX_CELLS
from bandoler_gui.counts.running import RunningTables
from bandoler_gui.learners.arc_moves import NO_MOVE, REVERSE, best_move, rules_of
from bandoler_gui.learners.feasible import cells, feasible_dag
from bandoler_gui.learners.schedule import Schedule
from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.dag import Dag, Parents
from bandoler_gui.scores.scorer import TOLERANCE, Scorer

# Between renewals, each variable follows this many of its most promising new parents.
_FOLLOWED = 4


class HillClimbing:
    """Quick, but it stops at the first network that no single move improves.

    It always resumes from its last network.
    """

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._schedule = Schedule(scorer.counts)
        self._running = RunningTables(scorer.counts)
        self._dag = Dag.empty(0)
        # Each family's score, and `_gains[child, v]`: the gain of toggling v as its parent.
        self._scores: Floats = np.zeros(0)
        self._gains: Floats = np.zeros((0, 0))

    def search(self, biases: Biases, random: np.random.Generator) -> Dag:
        size = biases.space.size
        self._dag = feasible_dag(biases.space, self._dag, self._scorer.counts.sizes)
        self._scores = self._scorer.score(Families.of(self._dag.families))
        self._gains = np.empty((size, size))
        return self._climb(biases, list(range(size)))

    def follow(self, biases: Biases, random: np.random.Generator) -> Dag:
        if not self._schedule.revision_due:
            return self._dag
        self._rescore_promising_moves(biases.space)
        return self._climb(biases, np.flatnonzero(self._schedule.renewals_due()).tolist())

    def _climb(self, biases: Biases, stale: list[int]) -> Dag:
        space, rules = biases.space, rules_of(biases)
        parents = list(self._dag.parents)
        padded = np.full((space.size, rules.parent_limits.max()), NO_PARENT)
        for child, found in self._dag.families:
            padded[child, : len(found)] = found
        while True:
            self._renew(stale, parents, space)
            kind, parent, child = best_move(rules, padded, self._gains, TOLERANCE)
            if kind == NO_MOVE:
                break
            toggles = {child: parent, parent: child} if kind == REVERSE else {child: parent}
            for variable, other in toggles.items():
                found = parents[variable] = tuple(sorted(set(parents[variable]) ^ {other}))
                padded[variable] = NO_PARENT
                padded[variable, : len(found)] = found
                self._scores[variable] += self._gains[variable, other]
            stale = list(toggles)
        self._schedule.mark_revised()
        self._dag = Dag(tuple(parents))
        return self._dag

    def _renew(self, children: list[int], parents: list[Parents], space: ModelSpace) -> None:
        """Count every move of these variables."""
        scores = self._scores[children]
        expanded = self._scorer.expand([(child, parents[child]) for child in children], scores)
        self._gains[children] = expanded - scores[:, None]
        # Turning a required link round may pay even where the expansion saw no gain in adding it.
        for child in children:
            for partner in space.partners[child]:
                family = (child, tuple(sorted({*parents[child], partner})))
                unscored = np.isinf(self._gains[child, partner])
                if unscored and cells(family, self._scorer.counts.sizes) <= MAX_CELLS:
                    score = self._scorer.score(Families.of([family]))[0]
                    self._gains[child, partner] = score - self._scores[child]

    def _rescore_promising_moves(self, space: ModelSpace) -> None:
        """Catch up on deletions, reversals and the best additions, and put the other moves away."""
        gains = self._gains
        followed = np.zeros(gains.shape, np.bool_)
        best = np.where(space.allowed, -gains, np.inf).argsort(axis=1, kind="stable")[:, :_FOLLOWED]
        np.put_along_axis(followed, best, True, axis=1)
        for parent, child in self._dag.arcs:
            followed[child, parent] = followed[parent, child] = True
        children, toggled = np.nonzero(followed & np.isfinite(gains))
        current = Families.of(self._dag.families)
        scores = self._scorer.rescore(self._running, current + current[children].toggled(toggled))
        self._scores = scores[: len(current)]
        gains[:] = -np.inf
        gains[children, toggled] = scores[len(current) :] - self._scores[children]
