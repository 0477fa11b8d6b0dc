"""Schwarz's Bayesian information criterion."""

from math import log

from bandoler_gui.scores.discrete.likelihood import PenalisedLikelihood
from bandoler_gui.scores.discrete.score import ScoreContext


class Bic(PenalisedLikelihood):
    def price(self, context: ScoreContext) -> float:
        return log(context.rows) / 2
