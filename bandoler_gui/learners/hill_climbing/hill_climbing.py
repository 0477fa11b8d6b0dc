"""`hc`: greedy hill climbing that adds, deletes and reverses arcs."""

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.families import NO_PARENT, Families, toggled
from bandoler_gui.graphs.dag import Dag, Family, Parents
from bandoler_gui.learners.base.feasible import feasible_dag, first_network
from bandoler_gui.learners.base.learner import Learner, Seed
from bandoler_gui.learners.base.schedule import Schedule
from bandoler_gui.learners.hill_climbing.arc_moves import REVERSE, arc_gains, plan_moves, rules_of
from bandoler_gui.learners.hill_climbing.beam_search import beam_search
from bandoler_gui.scores.scorer import Scorer
from bandoler_gui.support.arrays import Floats, Ints

# Between renewals, each variable follows this many of its most promising new parents.
_FOLLOWED = 4
# The moves whose consequences are counted together, in the hope that they will all be made.
_FORESEEN = 16


class HillClimbing(Learner):
    """Greedy hill climbing over single arc changes, which resumes from its last network.

    It is quick, but stops at the first network that no single move improves.
    """

    STATE_FIELDS = ("_schedule", "_dag", "_scores", "_gains")

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._schedule = Schedule(scorer)
        self._tracker = scorer.tracker()
        self._dag = Dag.empty(0)
        # Each family's score, and `_gains[child, v]`: the gain of toggling v as its parent.
        self._scores: Floats = np.zeros(0)
        self._gains: Floats = np.zeros((0, 0))

    def start_from(self, dag: Dag) -> None:
        self._dag = dag

    def search(self, biases: Biases, seed: Seed) -> Dag:
        resumed = self._search_from(feasible_dag(biases.space, self._dag, self._scorer), biases)
        if biases.strategy.guess:
            guessed = self._search_from(first_network(biases, self._scorer), biases)
            if self._scorer.gain(resumed, guessed) < 0:
                self._search_from(resumed, biases)
        return self._dag

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        if not self._schedule.revision_due:
            return self._dag
        self._rescore_promising_moves(biases.space)
        due = self._schedule.renewals_due(biases.space.size)
        return self._climb(biases, np.flatnonzero(due).tolist())

    def _search_from(self, start: Dag, biases: Biases) -> Dag:
        width, step = biases.strategy.beam or 1, biases.operators.arc_step
        is_greedy = width == step == 1
        self._dag = start if is_greedy else beam_search(start, biases, self._scorer, width, step)
        self._scores = self._scorer.score(Families.of(self._dag.families))
        self._gains = np.empty((len(start), len(start)))
        return self._climb(biases, list(range(len(start))))

    def _climb(self, biases: Biases, stale: list[int]) -> Dag:
        space, rules = biases.space, rules_of(biases)
        parents = list(self._dag.parents)
        padded = np.full((space.size, rules.parent_limits.max()), NO_PARENT)
        for child, found in self._dag.families:
            padded[child, : len(found)] = found
        gains, scores = self._gains, self._scores
        gains[stale] = arc_gains(
            [(v, parents[v]) for v in stale], scores[stale], space, self._scorer
        )
        ceilings = gains.max(axis=1)
        foreseen: dict[Family, Floats] = {}
        while len(best := plan_moves(rules, padded, gains, ceilings, 1)):
            changed = self._after(best, parents)
            if not changed.keys() <= foreseen.keys():
                likely = self._after(plan_moves(rules, padded, gains, ceilings, _FORESEEN), parents)
                unseen = [family for family in likely if family not in foreseen]
                rows = arc_gains(unseen, np.array([likely[f] for f in unseen]), space, self._scorer)
                foreseen.update(zip(unseen, rows, strict=True))
            for (child, found), score in changed.items():
                parents[child], scores[child] = found, score
                padded[child] = found + (NO_PARENT,) * (padded.shape[1] - len(found))
                gains[child] = foreseen.pop((child, found))
                ceilings[child] = gains[child].max()
        self._schedule.mark_revised()
        if tuple(parents) != self._dag.parents:
            self._dag = Dag(tuple(parents))
        return self._dag

    def _after(self, moves: Ints, parents: list[Parents]) -> dict[Family, float]:
        """The families that the moves make, with their scores."""
        made = {}
        for kind, parent, child in moves.tolist():
            for owner, other in ((child, parent), (parent, child))[: 1 + (kind == REVERSE)]:
                family = toggled((owner, parents[owner]), other)
                made[family] = self._scores[owner] + self._gains[owner, other]
        return made

    def _rescore_promising_moves(self, space: ModelSpace) -> None:
        """Catch up on deletions, reversals and the best additions, and put the other moves away."""
        gains = self._gains
        followed = np.zeros(gains.shape, np.bool_)
        best = np.where(space.allowed, -gains, np.inf).argsort(axis=1, kind="stable")[:, :_FOLLOWED]
        np.put_along_axis(followed, best, True, axis=1)
        for parent, child in self._dag.arcs:
            followed[child, parent] = followed[parent, child] = True
        children, others = np.nonzero(followed & np.isfinite(gains))
        current = Families.of(self._dag.families)
        scores = self._tracker.rescore(current + current[children].toggled(others))
        self._scores = scores[: len(current)]
        gains[:] = -np.inf
        gains[children, others] = scores[len(current) :] - self._scores[children]
