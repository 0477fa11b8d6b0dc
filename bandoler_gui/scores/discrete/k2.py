"""Cooper and Herskovits's K2 score: one imagined row in every cell."""

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.dirichlet import marginal_likelihood
from bandoler_gui.scores.discrete.score import Context, Score
from bandoler_gui.support.arrays import Floats


class K2(Score):
    def of(self, tables: Tables, context: Context) -> Floats:
        return marginal_likelihood(tables, np.ones(len(tables.states))) - context.surcharge(tables)
