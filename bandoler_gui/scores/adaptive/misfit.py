"""The least that an arc must gain in each row, where no form can fit the rows exactly.

A family that fits roughly leaves a trace of dependence between variables that it should separate.
The trace grows with the rows, while a penalty grows with their logarithm. So without a floor, more
rows would bring more false arcs. All the figures here are in nats a row.
"""

from math import log, sqrt

import numpy as np

from bandoler_gui.counts.moments import Covariances, TermLayout
from bandoler_gui.network.regression.terms import SPLINE_TERMS
from bandoler_gui.support.arrays import Flags, Floats, Ints

# Only a scale with at least this many states is taken for a coarse reading of a number.
LONG_SCALE = 4
# Ties cost a normal score a share of its variance: a tenth on a five-point scale. The floor rises
# by this much with the mean of those shares, each taken as at most `_MOST_TIED`.
_COARSE, _MOST_TIED = 0.065, 0.2
# The trace left in a table that is half numbers and half states.
_MIXED = 0.004
# The floor rises by this much with the square root of the measured misfit, up to `_HIGHEST`.
_RISE, _HIGHEST = 0.06, 0.02
# A curve that shows in one direction only is what the curved form fits, so it counts for little.
_ONE_WAY = 0.1
# A trace is at most this share of the links that leave it.
_TRACE_SHARE = 0.1


def arc_floor(
    covariances: Covariances, layout: TermLayout, used: Ints, is_number: Flags, is_graded: Flags
) -> float:
    """The floor for a network of the variables that are `used`."""
    numbers, graded = used[is_number[used]], used[is_graded[used]]
    sums, rows = covariances.sums[0], max(covariances.rows[0], 1.0)
    variances = sums.diagonal()[layout.starts[graded]] / rows
    # Until the whole sample has come, a variance is off by chance too.
    tied = max((1 - variances).clip(-_MOST_TIED, _MOST_TIED).sum(), 0.0)
    size = max(len(used), 1)
    share = len(numbers) / size
    floor = _COARSE * tied / size + _MIXED * 4 * share * (1 - share)
    if len(numbers) > 1 and layout.curved.any():
        misfits = _misfits(sums, rows, layout.starts[numbers])
        floor += _RISE * sqrt(misfits.sum() / size)
    return float(min(floor, _HIGHEST))


def variable_floors(
    floor: float, covariances: Covariances, layout: TermLayout, is_number: Flags
) -> Floats:
    """The floor for each variable's arcs, which is lower if even its strongest link is weak.

    So a rare outcome keeps its weak causes. An arc takes the lower floor of its two ends.
    """
    floors, having = np.full(len(is_number), floor), np.flatnonzero(layout.linear)
    if floor and len(having):
        widths = (layout.linear + layout.curved * is_number)[having]
        edges = np.cumsum(widths) - widths
        terms = np.repeat(layout.starts[having] - edges, widths) + np.arange(widths.sum())
        sums = covariances.sums[0][terms][:, terms]
        variances = sums.diagonal().clip(1e-6)
        # Half the sum of the terms' squared correlations is about the mutual information.
        squares = np.add.reduceat(sums**2 / variances[:, None], edges) / variances
        links = np.add.reduceat(squares, edges, axis=1) / 2
        np.fill_diagonal(links, 0.0)
        floors[having] = np.minimum(_TRACE_SHARE * links.max(axis=1), floor)
    return floors


def _misfits(sums: Floats, rows: float, starts: Ints) -> Floats:
    """For each number, the most by which its tie to another departs from a bivariate normal."""
    size, width = len(starts), 1 + SPLINE_TERMS
    own = starts[:, None] + np.arange(width)
    blocks = sums[own[:, :, None], own[:, None, :]] + 1e-4 * (rows + 1) * np.eye(width)
    whitening = np.linalg.inv(np.linalg.cholesky(blocks))

    def correlations(term: int) -> Floats:
        """`result[i, j, k]`: of number i's whitened `term` with number j's k-th."""
        mixed = (whitening[:, None, term] @ sums[own])[:, 0, own]
        return np.asarray((whitening @ mixed.transpose(1, 2, 0)).transpose(2, 0, 1))

    of_scores = correlations(0)
    linear = of_scores[..., 0] ** 2
    bends = (of_scores[..., 1:] ** 2).sum(axis=2) / (2 - 2 * linear.clip(0, 0.999))
    # A natural spline's first term is near the square, which tells of a changing spread.
    spread = (correlations(1)[..., 1] - linear) ** 2 / 2
    misfit = np.minimum(bends, bends.T) + _ONE_WAY * np.maximum(bends, bends.T) + spread
    np.fill_diagonal(misfit, 0.0)
    by_chance = (2 + 1.5 * log(size)) / max(rows, 1.0)
    return np.asarray((misfit.max(axis=1) - by_chance).clip(0.0))
