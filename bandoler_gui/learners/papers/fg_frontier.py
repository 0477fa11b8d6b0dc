"""`fg-frontier`: Friedman and Goldszmidt's incremental approach (Procedure 11), with a beam."""

from collections.abc import Iterator

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.families import toggled
from bandoler_gui.graphs.dag import Dag, Family
from bandoler_gui.learners.base.descriptions import Values
from bandoler_gui.learners.base.feasible import feasible_dag, first_network
from bandoler_gui.learners.base.learner import Learner, Seed
from bandoler_gui.learners.papers.arc_climber import ArcClimber
from bandoler_gui.learners.papers.climbing import climb
from bandoler_gui.learners.papers.family_scores import extensions
from bandoler_gui.learners.papers.frontier_statistics import FrontierStatistics
from bandoler_gui.learners.papers.row_cursor import RowCursor
from bandoler_gui.scores.discrete.table_scorer import TableScorer


class FgFrontier(Learner):
    """Hill climbing that reads each row once, into the tables of its beam and their neighbours."""

    STATE_FIELDS = ("_cursor", "_records", "_beam", "_undecided", "_is_given")

    def __init__(self, scorer: TableScorer, values: Values) -> None:
        self._scorer, self._counts = scorer, scorer.counts
        self._k, self._width = int(values["k"]), int(values["beam"])
        self._cursor, self._records = RowCursor(scorer.counts), FrontierStatistics(scorer)
        # The candidates, best first.
        self._beam: list[Dag] = []
        # The rows read since the last decision.
        self._undecided = 0
        self._is_given = False

    def start_from(self, dag: Dag) -> None:
        self._beam, self._is_given = [dag], True

    def search(self, biases: Biases, seed: Seed) -> Dag:
        space, counts = biases.space, self._counts
        fitted = [feasible_dag(space, dag, self._scorer) for dag in self._beam]
        self._beam = list(dict.fromkeys(fitted)) or [first_network(biases, self._scorer)]
        self._catch_up()
        self._move_frontier(space)
        if self._is_given:
            # The first records of a network that is taken over count all the rows that there are.
            self._records.count(counts.first, counts.stop)
            self._cursor.move_to(counts.stop)
            self._is_given = False
        self.follow(biases, seed)
        self._decide(biases)
        return self._beam[0]

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        self._catch_up()
        while (start := self._cursor.row) < self._counts.stop:
            self._scorer.poll_cancel()
            stop = min(start + self._k - self._undecided, self._counts.stop)
            self._records.count(start, stop)
            self._cursor.move_to(stop)
            self._undecided = (self._undecided + stop - start) % self._k
            if not self._undecided:
                self._decide(biases)
        return self._beam[0]

    def _catch_up(self) -> None:
        self._records.fade(self._cursor.fading())
        if self._cursor.is_stale:
            self._records.recount(self._cursor.row)
            self._cursor.move_to(self._cursor.row)

    def _decide(self, biases: Biases) -> None:
        """Lines 6 to 8: the best networks that the records can score, and their frontier."""
        self._records.evaluate(self._k)
        climber = ArcClimber(biases, self._scorer, self._records.of)
        width = biases.strategy.beam or self._width
        tops = [climb(climber, dag) for dag in self._beam]
        rivals = [rival for top in tops for rival in _nearest(climber, top, width - 1)]
        candidates = list(dict.fromkeys([*tops, *rivals]))
        candidates.sort(key=lambda dag: -round(float(self._records.of(dag.families).sum()), 4))
        if candidates[:width] != self._beam:
            self._beam = candidates[:width]
            self._move_frontier(biases.space)

    def _move_frontier(self, space: ModelSpace) -> None:
        families = {family for dag in self._beam for family in dag.families}
        self._records.keep(found for family in families for found in self._around(family, space))

    def _around(self, family: Family, space: ModelSpace) -> Iterator[Family]:
        """The family, and what adding, deleting or reversing one arc can make of it."""
        child, parents = family
        yield family
        yield from (toggled(family, parent) for parent in parents)
        if len(parents) < space.parent_limits[child]:
            allowed = np.flatnonzero(space.allowed[child]).tolist()
            yield from extensions(family, allowed, self._counts.sizes)


def _nearest(climber: ArcClimber, dag: Dag, most: int) -> list[Dag]:
    """The neighbours that lose least."""
    if not most:
        return []
    gains = climber.gains(dag, climber.legal(dag))
    best = np.argsort(-gains.round(5), axis=None, kind="stable")[:most].tolist()
    moves = [divmod(index, gains.shape[1]) for index in best]
    return [climber.after(dag, move) for move in moves if np.isfinite(gains[move])]
