"""Lam and Bacchus's description length (eq. 29 of the 1999 paper), negated and in nats."""

from math import log

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.bic import Bic
from bandoler_gui.scores.discrete.score import ScoreContext
from bandoler_gui.support.arrays import Floats


class Mdl(Bic):
    """A probability takes ln(N) / 2 nats to write, as in BIC, and naming a parent takes ln(n)."""

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        naming = context.penalty_weight * log(context.variables) * tables.arity
        return super().of(tables, context) - naming
