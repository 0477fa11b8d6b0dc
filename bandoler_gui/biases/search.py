"""The biases on how the model space is searched: operators, score and strategy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operators:
    """The steps that lead from one network to the next."""

    add: bool = True
    delete: bool = True
    reverse: bool = True
    # The most variables that one kick carries across the order.
    kick_size: int = 8


@dataclass(frozen=True)
class ScoreBias:
    """What the expert adds to the score."""

    # Scales the complexity penalty of a penalised likelihood.
    penalty_weight: float = 1.0


@dataclass(frozen=True)
class Strategy:
    """How hard to search."""

    # Scales the number of kicks.
    effort: float = 1.0
