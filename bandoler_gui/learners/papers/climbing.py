"""Hill climbing in general (section 1.1 of the 2004 paper), for models of any kind."""

from collections.abc import Hashable, Sequence
from typing import Protocol, TypeVar

from bandoler_gui.scores.scorer import TOLERANCE, first_best
from bandoler_gui.support.arrays import Flags, Floats

Model = TypeVar("Model")
# The number of a part of a model, and of an operator with its argument that acts on that part.
Move = tuple[int, int]


class Climber(Protocol[Model]):
    """A domain of models, its operators and a score. Arrays are indexed by a `Move`."""

    def parts(self, model: Model) -> Sequence[Hashable]:
        """Each part as it stands. What a move gains depends mostly on its own part."""

    def legal(self, model: Model) -> Flags:
        """The moves that lead to another model of the domain: the neighbourhood."""

    def gains(self, model: Model, wanted: Flags) -> Floats:
        """Scores the wanted moves, which are legal. The others get minus infinity."""

    def after(self, model: Model, move: Move) -> Model: ...


def best_move(gains: Floats) -> Move | None:
    """The move that gains most, if any gains."""
    return divmod(first_best(gains.ravel()), gains.shape[1]) if gains.max() > TOLERANCE else None


def climb(climber: Climber[Model], model: Model) -> Model:
    """The local optimum that the best move at each step leads to."""
    while move := best_move(climber.gains(model, climber.legal(model))):
        model = climber.after(model, move)
    return model
