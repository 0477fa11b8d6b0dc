"""Cuts a numeric column into bins of about equal counts."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bandoler_gui.data.numbers import number_label
from bandoler_gui.network.arrays import Floats, Ints

BINS = 4
# The share of the rows that a cut may pass over to reach a rounder number.
_SLACK = 0.01


def equal_count_cuts(values: Floats, counts: Ints) -> tuple[float, ...]:
    """Cuts for two or more distinct, ascending `values`. No bin is empty, and tied cuts merge."""
    # below[i] is the share of the rows under a cut between values[i] and values[i + 1].
    below = np.cumsum(counts)[:-1] / counts.sum()
    cuts = []
    for place in sorted({int(np.abs(below - k / BINS).argmin()) for k in range(1, BINS)}):
        near = np.flatnonzero(np.abs(below - below[place]) <= _SLACK)
        low, high = float(values[near[0]]), float(values[near[-1] + 1])
        cuts.append(_roundest(low, high, float(values[place + 1])))
    one_for_each_place = {int(np.searchsorted(values, cut)): cut for cut in cuts}
    return tuple(sorted(one_for_each_place.values()))


def bin_labels(cuts: Sequence[float]) -> tuple[str, ...]:
    edges = [number_label(cut) for cut in cuts]
    inner = (f"{low} to <{high}" for low, high in pairwise(edges))
    return (f"<{edges[0]}", *inner, f">={edges[-1]}")


def _roundest(low: float, high: float, ideal: float) -> float:
    """The number with the fewest digits in (low, high], as near to `ideal` as may be."""
    coarsest = -math.floor(math.log10(max(abs(low), abs(high))))
    for digits in range(coarsest, coarsest + 16):
        step = 10.0 ** min(-digits, 300)
        for candidate in (ideal, ideal - step / 2, ideal + step / 2):
            if abs(candidate) < 1e300 and low < round(candidate, digits) <= high:
                return round(candidate, digits)
    return ideal
