"""Schwarz's Bayesian information criterion."""

from math import log

from bandoler_gui.scores.discrete.likelihood import PenalisedLikelihood
from bandoler_gui.scores.discrete.score import Context


class Bic(PenalisedLikelihood):
    def price(self, context: Context) -> float:
        return log(context.rows) / 2
