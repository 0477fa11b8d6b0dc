"""Scutari's Bayesian Dirichlet sparse score."""

from dataclasses import dataclass

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.dirichlet import marginal_likelihood
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import kernel


@dataclass(frozen=True)
class Bds(Score):
    # Spread evenly over the parent configurations that occur in the data.
    imagined_rows: float = 1.0

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        seen = _seen_configurations(tables.counts, tables.starts, tables.states)
        cells = np.maximum(seen, 1) * tables.states
        return marginal_likelihood(tables, self.imagined_rows / cells) - context.surcharge(tables)


@kernel
def _seen_configurations(counts: Floats, starts: Ints, states: Ints) -> Ints:
    seen = np.zeros(len(states), np.int64)
    for table in range(len(states)):
        for row in range(starts[table], starts[table + 1], states[table]):
            for cell in range(row, row + states[table]):
                if counts[cell] > 0:
                    seen[table] += 1
                    break
    return seen
