"""How much a parent tells about its child."""

import numpy as np

from bandoler_gui.support.arrays import Floats


def parent_information(counts: Floats, axis: int) -> float:
    """The conditional mutual information, in nats a row, of the child and the parent on `axis`.

    The child is on the last axis, and its other parents are given.
    """
    rows = counts.sum()
    if rows <= 0:
        return 0.0
    gained = _log_likelihood(counts) - _log_likelihood(counts.sum(axis=axis))
    return max(0.0, float(gained / rows))


def conditional_entropy(counts: Floats) -> float:
    """The conditional entropy, in nats a row, of the child on the last axis given its parents."""
    rows = counts.sum()
    return max(0.0, float(-_log_likelihood(counts) / rows)) if rows > 0 else 0.0


def _log_likelihood(counts: Floats) -> float:
    cells, totals = counts[counts > 0], counts.sum(axis=-1, keepdims=True)
    totals = totals[totals > 0]
    return float(cells @ np.log(cells) - totals @ np.log(totals))
