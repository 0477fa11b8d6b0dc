"""The contract of a learner."""

from typing import Protocol

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.network.dag import Dag


class Learner(Protocol):
    """Made from a `Scorer`, through which it sees the rows. It never sees a statement."""

    def search(self, biases: Biases, random: np.random.Generator) -> Dag:
        """The best network that it can find, starting from what it has learned so far."""

    def follow(self, biases: Biases, random: np.random.Generator) -> Dag:
        """A cheap revision for new rows, under the same biases as in the last call."""
