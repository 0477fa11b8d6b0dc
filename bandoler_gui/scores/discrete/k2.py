"""Cooper and Herskovits's K2 score: one imagined row in every cell."""

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.dirichlet import marginal_likelihood
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats


class K2Score(Score):
    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        return marginal_likelihood(tables, np.ones(len(tables.states))) - context.surcharge(tables)
