"""Akaike's information criterion."""

from bandoler_gui.scores.discrete.likelihood import PenalisedLikelihood
from bandoler_gui.scores.discrete.score import Context


class Aic(PenalisedLikelihood):
    def price(self, context: Context) -> float:
        return 1.0
