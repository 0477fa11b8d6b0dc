"""The Bayesian Dirichlet equivalent uniform score of Buntine and of Heckerman and others."""

from dataclasses import dataclass

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.dirichlet import marginal_likelihood
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats


@dataclass(frozen=True)
class Bdeu(Score):
    # The equivalent sample size, spread evenly over each table.
    imagined_rows: float = 1.0

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        cells = tables.configurations * tables.states
        return marginal_likelihood(tables, self.imagined_rows / cells) - context.surcharge(tables)
