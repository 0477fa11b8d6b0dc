"""Friedman and Goldszmidt's set ST: tables that each count the rows since they were begun."""

from collections.abc import Iterable, Sequence

import numpy as np

from bandoler_gui.counts.families import Families, toggled
from bandoler_gui.counts.tables import Tables, empty_tables
from bandoler_gui.graphs.dag import Family
from bandoler_gui.scores.discrete.aic_bic_mdl import AveragedMdl
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.arrays import Floats, Ints


class FrontierStatistics:
    """The sufficient statistics of the frontier: a table ("record") and its age for each family."""

    STATE_FIELDS = ("_families", "_tables", "ages")

    def __init__(self, scorer: TableScorer) -> None:
        self._scorer, self._counts = scorer.with_score(AveragedMdl()), scorer.counts
        self._families = Families.of([])
        self._tables: Tables = empty_tables(self._families, self._counts.sizes)
        # How many rows each record has counted.
        self.ages: Ints = np.zeros(0, np.int64)
        self._scores: dict[Family, float] = {}

    def count(self, start: int, stop: int) -> None:
        self._counts.add_between(self._families, np.full(len(self.ages), start), stop, self._tables)
        self.ages = self.ages + (stop - start)

    def fade(self, factor: float) -> None:
        self._tables = self._tables._replace(counts=self._tables.counts * factor)

    def recount(self, stop: int) -> None:
        """Count again as many of the rows before `stop` as each record had, if they are there."""
        self.ages = np.minimum(self.ages, stop - self._counts.first)
        self._tables = empty_tables(self._families, self._counts.sizes)
        self._counts.add_between(self._families, stop - self.ages, stop, self._tables)

    def evaluate(self, fewest_rows: int) -> None:
        """Score the records that have so many rows; or, while none has, the oldest ones."""
        scores = self._scorer.score_tables(self._families, self._tables)
        scores[self.ages < max(min(fewest_rows, self.ages.max(initial=0)), 1)] = -np.inf
        self._scores = dict(zip(self._families.as_tuples(), scores.tolist(), strict=True))

    def of(self, families: Sequence[Family]) -> Floats:
        return np.array([self._scores.get(family, -np.inf) for family in families])

    def keep(self, wanted: Iterable[Family]) -> None:
        """Drop the others. A new record starts empty, unless it can be summed from an old one."""
        old = {family: index for index, family in enumerate(self._families.as_tuples())}
        if (listed := sorted(set(wanted))) == list(old):
            return
        families, sizes = Families.of(listed), self._counts.sizes
        tables, ages = empty_tables(families, sizes), np.zeros(len(listed), np.int64)
        sources = self._sources(old, {child for child, _ in set(listed) - old.keys()})
        for index, family in enumerate(listed):
            if (source := family if family in old else sources.get(family)) is not None:
                table = _table(self._tables, old[source])
                if source != family:
                    axis = next(a for a, v in enumerate(source[1]) if v not in family[1])
                    table = table.reshape(sizes[[*source[1], source[0]]]).sum(axis).ravel()
                _table(tables, index)[:], ages[index] = table, self.ages[old[source]]
        self._families, self._tables, self.ages = families, tables, ages

    def _sources(self, old: dict[Family, int], children: set[int]) -> dict[Family, Family]:
        """For these children's families, the oldest record that has one more parent."""
        larger = sorted((f for f in old if f[0] in children), key=lambda f: self.ages[old[f]])
        return {toggled(family, parent): family for family in larger for parent in family[1]}


def _table(tables: Tables, index: int) -> Floats:
    return tables.counts[tables.starts[index] : tables.starts[index + 1]]
