"""Minus the rows times the network's entropy (1999 paper, eq. 10): the bare log-likelihood."""

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.likelihood import log_likelihood
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats


class Entropy(Score):
    """What parents gain under it is the rows times their mutual information with the child."""

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        return log_likelihood(tables) - context.surcharge(tables)
