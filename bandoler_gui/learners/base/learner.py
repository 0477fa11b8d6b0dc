"""The contract of a learner."""

from typing import Protocol

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.feasible_orders import Order
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.base.combined_network import CombinedNetwork
from bandoler_gui.support.errors import BandolerError

# Every random draw of one call comes from these numbers.
Seed = tuple[int, ...]


class LearnerLimitError(BandolerError):
    """The statements could hold, but in no network that this learner makes."""


class Learner(Protocol):
    """A structure learner, which sees the rows through a `Scorer` and never sees a statement.

    Its class lists in `STATE_FIELDS` the attributes that a saved project must keep for it to go on.
    """

    def search(self, biases: Biases, seed: Seed) -> Dag:
        """The best network that it can find, starting from what it has learned so far."""

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        """A cheap revision for new rows, under the same biases as in the last call."""

    def start_from(self, dag: Dag) -> None:
        """Take over a network that was learned from the rows so far. A search comes next."""

    def events(self) -> list[str]:
        """What it has done since the last call that the timeline should mark."""
        return []

    @property
    def order(self) -> Order:
        """The order of the variables that it works under, if it needs one."""
        return ()

    @property
    def combined(self) -> CombinedNetwork | None:
        """Its alternative networks, if it keeps any."""
        return None
