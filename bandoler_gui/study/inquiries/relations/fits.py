"""What a fitted family says as one parent varies, averaged over its other parents, with bands.

Each function takes the parents' values in some rows, the place of the parent that varies, and the
values that it is to take. It gives the estimate and the ends of its credible interval at each.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.support.arrays import Flags, Floats

Estimates = tuple[Floats, Floats, Floats]
_TINY, _STEP = 1e-12, 1e-3


def mean_scores(
    fit: Regression, parents: Sequence[Floats], place: int, grid: Floats, level: float
) -> Estimates:
    """A number's mean normal score, with the other parents' terms at their means.

    The interval is to be read in the variables' own units, so it allows for the error of their maps
    to normal scores as well as for that of the coefficients.
    """
    design = _with_parent(fit, _design(fit, parents).mean(axis=1), place, grid)
    mean = design @ fit.coefficients[:, 0]
    variance = ((design @ fit.covariance[:, 0, :, 0]) * design).sum(axis=1)
    variance += _map_variance(mean, len(parents[0]))
    if fit.parents[place].is_number:
        ahead, behind = (fit.contribution(place, grid + side * _STEP)[:, 0] for side in (1, -1))
        variance += ((ahead - behind) / (2 * _STEP)) ** 2 * _map_variance(grid, len(parents[0]))
    reach = _deviate(level) * np.sqrt(variance)
    return mean, mean - reach, mean + reach


def regression_chances(
    fit: Regression,
    parents: Sequence[Floats],
    place: int,
    grid: Floats,
    states: Flags,
    level: float,
) -> Estimates:
    """The mean chance of some states. Its interval is the delta method's, on the log odds."""
    from scipy.special import expit, logit

    size, chances, variances = fit.coefficients.size, [], []
    for design in _with_parent(fit, _design(fit, parents).T, place, grid):
        logits = design @ fit.coefficients
        each = np.exp(logits - logits.max(axis=1, keepdims=True))
        each /= each.sum(axis=1, keepdims=True)
        chance = each @ states
        gradient = (design.T @ (each * (states - chance[:, None]))).ravel() / len(design)
        chances.append(chance.mean())
        variances.append(gradient @ fit.covariance.reshape(size, size) @ gradient)
    mean = np.clip(chances, _TINY, 1 - _TINY)
    reach = _deviate(level) * np.sqrt(np.maximum(variances, 0)) / (mean * (1 - mean))
    return mean, expit(logit(mean) - reach), expit(logit(mean) + reach)


def table_chances(
    posterior: Floats,
    parents: Sequence[Floats],
    place: int,
    grid: Floats,
    states: Flags,
    level: float,
) -> Estimates:
    """The mean chance of some states, from a table of Dirichlet parameters.

    Its interval is that of the beta distribution with the same mean and variance, which is exact
    for an only parent.
    """
    from scipy.special import betaincinv

    ones = states.astype(np.float64)
    mean, variance = _table_moments(posterior, parents, place, grid, (ones, ones))
    mean = np.clip(mean, _TINY, 1 - _TINY)
    rows = np.maximum(mean * (1 - mean) / np.maximum(variance, _TINY**2) - 1, _TINY)
    low, high = (betaincinv(rows * mean, rows * (1 - mean), (1 + s * level) / 2) for s in (-1, 1))
    return mean, np.asarray(low), np.asarray(high)


def table_means(
    posterior: Floats,
    parents: Sequence[Floats],
    place: int,
    grid: Floats,
    moments: tuple[Floats, Floats],
    level: float,
) -> Estimates:
    """A binned number's mean, from its table and the mean and mean square in each of its bins."""
    mean, variance = _table_moments(posterior, parents, place, grid, moments)
    reach = _deviate(level) * np.sqrt(variance)
    return mean, mean - reach, mean + reach


def wilson_interval(shares: Floats, rows: Floats, level: float) -> tuple[Floats, Floats]:
    """Wilson's confidence interval for shares that were each seen among so many rows."""
    square = _deviate(level) ** 2
    middle = (shares * rows + square / 2) / (rows + square)
    reach = np.sqrt(square * (rows * shares * (1 - shares) + square / 4)) / (rows + square)
    return middle - reach, middle + reach


def _map_variance(scores: Floats, rows: int) -> Floats:
    """The variance of a sample's quantiles in normal scores, beyond that of its mean and spread.

    A regression's coefficients make up for those two.
    """
    from scipy.special import ndtr

    scores = scores.clip(-3, 3)
    density = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
    return np.asarray((ndtr(scores) * ndtr(-scores) / density**2 - 1 - scores**2 / 2) / rows)


def _table_moments(
    posterior: Floats,
    parents: Sequence[Floats],
    place: int,
    grid: Floats,
    moments: tuple[Floats, Floats],
) -> tuple[Floats, Floats]:
    """The posterior mean and variance of a quantity's mean, given its moments in each state."""
    totals, shares = posterior.sum(axis=-1), np.zeros(posterior.shape[:-1])
    means, squares = (posterior @ each / totals for each in moments)
    variances = np.maximum(squares - means**2, 0) / (totals + 1)
    np.add.at(shares, tuple(each.astype(np.int64) for each in parents), 1 / len(parents[0]))
    shares = shares.sum(axis=place, keepdims=True)
    others, at = tuple(axis for axis in range(shares.ndim) if axis != place), grid.astype(np.int64)
    return (shares * means).sum(axis=others)[at], (shares**2 * variances).sum(axis=others)[at]


def _design(fit: Regression, parents: Sequence[Floats]) -> Floats:
    """The constant and the parents' terms, indexed `[term, row]`."""
    own = zip(fit.parents, parents, fit.curved, strict=True)
    return np.vstack([np.ones(len(parents[0])), *(t.of(v, curved=c) for t, v, c in own)])


def _with_parent(fit: Regression, design: Floats, place: int, grid: Floats) -> Floats:
    """A copy of a design, whose last axis is the terms, for each value of one parent."""
    terms = fit.parents[place].of(grid, curved=fit.curved[place]).T
    copies = np.repeat(design[None], len(grid), axis=0)
    copies[..., fit.spans[place]] = terms if design.ndim == 1 else terms[:, None]
    return copies


def _deviate(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)
