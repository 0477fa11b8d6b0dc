"""Akaike's information criterion."""

from bandoler_gui.scores.discrete.likelihood import PenalisedLikelihood
from bandoler_gui.scores.discrete.score import ScoreContext


class Aic(PenalisedLikelihood):
    def price(self, context: ScoreContext) -> float:
        return 1.0
