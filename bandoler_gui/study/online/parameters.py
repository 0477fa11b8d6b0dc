"""The shown network's probabilities, from counts that outlast the retained rows."""

from collections.abc import Iterator
from math import log

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.running import RunningTables
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.graphs.dag import Family
from bandoler_gui.network.estimation import Prior, with_expert_counts
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import kernel


class CptEstimator:
    def __init__(self, scorer: TableScorer) -> None:
        self._scorer, self._counts = scorer, scorer.counts
        self.running = RunningTables(self._counts, lasting=True)
        self._flat_prior: Floats = np.zeros(0)
        self._flat_prior_for: object = None

    def predict_and_add(self, block: Block, families: Families, prior: Prior) -> float:
        """Add the rows to the store, and return the nats lost in predicting them beforehand."""
        before = self.running.of(families).counts.copy()
        self._counts.append(block)
        tables = self.running.of(families)
        if self._flat_prior_for != (key := (families, prior, self._scorer.prior_counts)):
            if self._scorer.prior_counts.rows:
                each = [
                    self.pseudo_counts(family, prior).ravel() for family in families.as_tuples()
                ]
                self._flat_prior = np.concatenate(each)
            else:
                cells = np.diff(tables.starts)
                self._flat_prior = np.repeat(prior.per_cell(1.0 * cells), cells)
            self._flat_prior_for = key
        loss = _loss(before, tables.counts, tables.starts, tables.states, self._flat_prior)
        return loss / block.weight

    def counts(self, families: Families) -> list[Floats]:
        """Each family's counts, with an axis for each parent and then one for the child."""
        tables, sizes = self.running.of(families), self._counts.sizes
        return [
            tables.counts[start:stop].reshape(sizes[[*parents, child]])
            for (child, parents), start, stop in zip(
                families.as_tuples(), tables.starts, tables.starts[1:], strict=False
            )
        ]

    def with_priors(
        self, families: Families, prior: Prior
    ) -> Iterator[tuple[Family, Floats, Floats]]:
        """Each family with its real and its imagined counts."""
        for family, counts in zip(families.as_tuples(), self.counts(families), strict=True):
            yield family, counts, self.pseudo_counts(family, prior)

    def pseudo_counts(self, family: Family, prior: Prior) -> Floats:
        """The Dirichlet prior of each cell, shaped like the family's counts."""
        shape, prior_counts = self._counts.sizes[[*family[1], family[0]]], self._scorer.prior_counts
        per_cell = prior.per_cell(float(shape.prod()))
        if not prior_counts.rows:
            return np.full(shape, per_cell)
        return with_expert_counts(per_cell, prior_counts.table(family))


@kernel
def _loss(before: Floats, after: Floats, starts: Ints, states: Ints, prior: Floats) -> float:
    loss = 0.0
    for table in range(len(states)):
        for row in range(starts[table], starts[table + 1], states[table]):
            total = 0.0
            for cell in range(row, row + states[table]):
                total += before[cell] + prior[cell]
            for cell in range(row, row + states[table]):
                if after[cell] > before[cell]:
                    loss -= (after[cell] - before[cell]) * log((before[cell] + prior[cell]) / total)
    return loss
