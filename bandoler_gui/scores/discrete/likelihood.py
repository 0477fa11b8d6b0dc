"""The maximised log-likelihood, and the scores that charge it a price for each parameter."""

from math import log

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import helper, kernel

_COUNTS = np.arange(1 << 15, dtype=np.float64)
_N_LOG_N: Floats = _COUNTS * np.log(np.maximum(_COUNTS, 1))


class PenalisedLikelihood(Score):
    def price(self, context: ScoreContext) -> float:
        """The nats that a free parameter costs."""
        raise NotImplementedError

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        parameters = tables.configurations * (tables.states - 1)
        return log_likelihood(tables) - context.penalty_weight * self.price(context) * parameters

    def most_configurations(self, to_beat: Floats, states: Ints, context: ScoreContext) -> Floats:
        # A log-likelihood is at most 0, so the penalty alone must not sink below the rival.
        price = context.penalty_weight * self.price(context) * (states - 1)
        most: Floats = -to_beat / np.maximum(price, 1e-12)
        return most


def log_likelihood(tables: Tables) -> Floats:
    return _log_likelihood(tables.counts, tables.starts, tables.states, _N_LOG_N)


@helper
def _n_log_n(count: float, known: Floats) -> float:
    whole = int(count)
    if whole == count and whole < len(known):
        return float(known[np.uint64(whole)])
    return count * log(count)


@kernel
def _log_likelihood(counts: Floats, starts: Ints, states: Ints, known: Floats) -> Floats:
    result = np.empty(len(states))
    for table in range(len(states)):
        total = 0.0
        for row in range(starts[table], starts[table + 1], states[table]):
            rows = cells = 0.0
            for cell in range(row, row + states[table]):
                count = counts[np.uint64(cell)]
                rows += count
                cells += _n_log_n(count, known)
            total += cells - _n_log_n(rows, known)
        result[table] = total
    return result
