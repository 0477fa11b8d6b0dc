"""Lets a learner that keeps only local rules obey rules about whole paths."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import path_matrix
from bandoler_gui.learners.base.feasible import first_network
from bandoler_gui.learners.base.learner import Learner, Seed
from bandoler_gui.learners.base.local_spaces import (
    as_single_order,
    local_subspace,
    relaxed,
    witness_or_none,
)
from bandoler_gui.learners.hill_climbing.arc_moves import arc_gains
from bandoler_gui.learners.hill_climbing.beam_search import beam_search
from bandoler_gui.scores.scorer import TOLERANCE, Scorer

# In nats: the cost of an arc that is a last resort, and the guessed cost of turning an arc.
_LAST_RESORT, _TURN = 1e9, 1.0
_NARROWED_EFFORT = 0.2


class AncestralConstraints:
    """A wrapper that makes a learner obey rules about whole paths.

    It first searches without them. If the result breaks one, it searches narrower spaces round that
    network. Single arc changes, checked exactly, then reach what those spaces left out. Unless it
    is to `polish`, it gives just what the learner finds in the first space that obeys.
    """

    STATE_FIELDS = ("learner", "_local", "_found", "_kept")

    def __init__(self, learner: Learner, scorer: Scorer, *, polish: bool = True) -> None:
        self.learner, self._scorer, self._polishes = learner, scorer, polish
        # The biases of the learner's last search, what it last found, and what was made of that.
        self._local: Biases | None = None
        self._found = self._kept = Dag.empty(0)

    def start_from(self, dag: Dag) -> None:
        self.learner.start_from(dag)
        self._kept = dag

    def search(self, biases: Biases, seed: Seed) -> Dag:
        space = biases.space
        if space.is_local:
            self._kept = self._search_in(space, biases, seed)
            return self._kept
        inner = as_single_order(space, self._scorer)
        loose = self._search_in(relaxed(inner), biases, seed)
        candidates = (
            [loose]
            if space.contains(loose)
            else self._search_narrowings(inner, loose, biases, seed)
        )
        incumbent = self._kept.widened(space.size)
        if (self._polishes or not candidates) and space.contains(incumbent):
            candidates.append(incumbent)
        best = max(candidates, key=self._scorer.total, default=None)
        return self._polish(best or first_network(biases, self._scorer), biases)

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        if self._local is None:
            return self.search(biases, seed)
        found = self.learner.follow(self._local, seed)
        if found is self._found:
            return self._kept
        self._found = found
        if biases.space.is_local:
            self._kept = found
            return found
        if not biases.space.contains(found):
            return self.search(biases, seed)
        is_better = not self._polishes or self._scorer.gain(self._kept, found) > TOLERANCE
        return self._polish(found if is_better else self._kept, biases)

    def _search_in(self, space: ModelSpace, biases: Biases, seed: Seed) -> Dag:
        self._local = biases if space is biases.space else replace(biases, space=space)
        self._found = self.learner.search(self._local, seed)
        return self._found

    def _polish(self, dag: Dag, biases: Biases) -> Dag:
        if self._polishes:
            dag = beam_search(dag, biases, self._scorer, width=1, step=1)
        self._kept = dag
        return dag

    def _search_narrowings(
        self, inner: ModelSpace, loose: Dag, biases: Biases, seed: Seed
    ) -> list[Dag]:
        # The order is good already, and a narrower space changes it in few places.
        quick = replace(biases.strategy, effort=_NARROWED_EFFORT * biases.strategy.effort)
        spaces, found = [], []
        for space in self._narrowings(inner, loose):
            if space not in spaces:
                spaces.append(space)
                found.append(self._search_in(space, replace(biases, strategy=quick), seed))
                if not self._polishes or self._scorer.gain(found[-1], loose) < _TURN:
                    break
        return found

    def _narrowings(self, space: ModelSpace, loose: Dag) -> Iterator[ModelSpace]:
        """Two local spaces: one whose paths may turn `loose`'s arcs, one whose paths only add."""
        scorer = self._scorer
        gains = arc_gains(list(loose.families), scorer.scores_of(loose), space, scorer).T
        adding = np.clip(-gains, 0, _LAST_RESORT) + _LAST_RESORT * path_matrix(loose).T
        turning = adding.copy()
        for parent, child in loose.arcs:
            adding[parent, child] = turning[parent, child] = 0.0
            turning[child, parent] = _TURN
        strongest = sorted(loose.arcs, key=gains.item)
        for costs in (turning, adding):
            witness = witness_or_none(space, scorer, costs) or witness_or_none(space, scorer)
            if witness is not None:
                yield local_subspace(space, witness, strongest, scorer)
