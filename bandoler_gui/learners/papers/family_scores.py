"""Scores of single families, each worked out once for the rows as they stand."""

from collections.abc import Iterable, Sequence

import numpy as np

from bandoler_gui.counts.families import Families, toggled
from bandoler_gui.counts.limits import MAX_CELLS, cells
from bandoler_gui.graphs.dag import Family
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.arrays import Floats, Ints


class FamilyScores:
    """A cache of family scores, which keeps the tables of those that it is told to follow."""

    def __init__(self, scorer: TableScorer) -> None:
        self._scorer, self._stamp = scorer, scorer.progress.stamp
        self._tracker = scorer.tracker()
        self._known: dict[Family, float] = {}
        self._followed: list[Family] = []
        self._arrays = Families.of([])
        # The families that were asked for since the rows last changed.
        self.asked: set[Family] = set()

    def of(self, families: Sequence[Family]) -> Floats:
        if self._stamp != self._scorer.progress.stamp:
            self._catch_up()
        self.asked.update(families)
        if unknown := [family for family in dict.fromkeys(families) if family not in self._known]:
            scores = self._scorer.score(Families.of(unknown))
            self._known.update(zip(unknown, scores.tolist(), strict=True))
        return np.array([self._known[family] for family in families])

    @property
    def followed(self) -> Sequence[Family]:
        return self._followed

    def follow(self, families: Iterable[Family]) -> None:
        """Keep these families' tables, as far as memory allows, to count only new rows for them."""
        if (wanted := sorted(families)) != self._followed:
            arrays = Families.of(wanted)
            kept = self._tracker.capacity(arrays)
            self._followed, self._arrays = wanted[:kept], arrays[:kept]

    def _catch_up(self) -> None:
        scores = self._tracker.rescore(self._arrays) if self._followed else ()
        self._known = dict(zip(self._followed, map(float, scores), strict=True))
        self._stamp, self.asked = self._scorer.progress.stamp, set()


def extensions(family: Family, candidates: Iterable[int], sizes: Ints) -> list[Family]:
    """The family with each candidate that can tell anything, and leaves its table countable."""
    room = MAX_CELLS // cells(family, sizes)
    return [toggled(family, v) for v in candidates if v not in family[1] and 1 < sizes[v] <= room]
