"""The contract of a score."""

from dataclasses import dataclass

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.network.arrays import Floats, Ints


@dataclass(frozen=True)
class Context:
    """What a family's score may depend on, beside its table."""

    # The weighted number of rows, at least 1.
    rows: float
    variables: int
    penalty_weight: float = 1.0


class Score:
    """A decomposable score, in nats; higher is better."""

    def of(self, tables: Tables, context: Context) -> Floats:
        """Each table's share of a network's score."""
        raise NotImplementedError

    def most_configurations(self, to_beat: Floats, states: Ints, context: Context) -> Floats:
        """A bound on the parent configurations of a family that could score above `to_beat`."""
        return np.full(len(to_beat), np.inf)
