"""The contract of a learner."""

from typing import Protocol

from bandoler_gui.biases.biases import Biases
from bandoler_gui.errors import BandolerError
from bandoler_gui.network.dag import Dag

# Every random draw of one call comes from these numbers.
Seed = tuple[int, ...]


class CannotHonourError(BandolerError):
    """The statements could hold, but in no network that this learner makes."""


class Learner(Protocol):
    """Made from a `Scorer`, through which it sees the rows. It never sees a statement.

    Its class lists in `MEMORY` the attributes that a saved project must keep for it to go on.
    """

    def search(self, biases: Biases, seed: Seed) -> Dag:
        """The best network that it can find, starting from what it has learned so far."""

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        """A cheap revision for new rows, under the same biases as in the last call."""
