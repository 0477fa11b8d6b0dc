"""Shrinkage: a table's lines borrow strength from a regression, as far as the rows agree with it.

Each line is taken for a draw from a Dirichlet distribution about the regression's line. Its
concentration is the same for the whole table, and is averaged over by its marginal likelihood.
"""

from typing import NamedTuple

import numpy as np

from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.tabulation import Lines, all_lines
from bandoler_gui.support.arrays import Floats

# How many rows the regression may be worth in each line. These are equally likely beforehand.
_CONCENTRATIONS = 0.5 * 3.0 ** np.arange(9)[:, None]
_RAKINGS = 4
_LEAST_WORTH = 0.1


class Cpt(NamedTuple):
    """A CPT's posterior. Each array has an axis for each parent, and then one for the child."""

    counts: Floats
    probabilities: Floats
    # Each probability is as sure as the share of so many rows: the sum of its beta parameters.
    concentrations: Floats


def dirichlet_cpt(counts: Floats, pseudo_counts: Floats) -> Cpt:
    """The plain posterior, in which each line stands alone."""
    smoothed = counts + pseudo_counts
    totals = smoothed.sum(axis=-1, keepdims=True)
    return Cpt(counts, smoothed / totals, np.broadcast_to(totals, counts.shape))


def regression_cpt(counts: Floats, regression: Regression) -> Cpt:
    """The regression's own table, as sure as its coefficients are."""
    chances, variances = _with_cuts_in_doubt(all_lines(regression), regression, counts.sum())
    worth = _worth(chances * (1 - chances), variances)
    return Cpt(counts, chances.reshape(counts.shape), worth.reshape(counts.shape))


def shrunk_cpt(counts: Floats, pseudo_counts: Floats, regression: Regression) -> Cpt:
    """The posterior of a table that shrinks towards a regression of the same rows.

    With the regression's help, a line is worth more rows than it has. The pseudo-counts are then
    added to that many, so a prior weighs against all that the rows say of the line.
    """
    states = counts.shape[-1]
    seen, pseudo_counts = counts.reshape(-1, states).clip(0.0), pseudo_counts.reshape(-1, states)
    target = _with_cuts_in_doubt(all_lines(regression), regression, seen.sum())
    if any(terms.is_number for terms in (regression.child, *regression.parents)):
        target = target._replace(chances=_raked(target.chances, seen))
    means, variances = _posterior(seen, target, regression.parameters)
    spreads, imagined = means * (1 - means), pseudo_counts.sum(axis=1, keepdims=True)
    worth = _worth(spreads.sum(axis=1, keepdims=True), variances.sum(axis=1, keepdims=True))
    worth = np.maximum(worth, seen.sum(axis=1, keepdims=True) + _CONCENTRATIONS[0])
    probabilities = (worth * means + pseudo_counts) / (worth + imagined)
    concentrations = _worth(spreads, variances) + imagined
    return Cpt(counts, probabilities.reshape(counts.shape), concentrations.reshape(counts.shape))


def _posterior(seen: Floats, target: Lines, parameters: int) -> Lines:
    """Each probability's posterior mean and variance, over all the concentrations."""
    from scipy.special import gammaln

    # Lines with as many rows shrink alike, and a sparse table has few such sizes.
    rows = seen.sum(axis=1)
    sizes, size_of, lines = np.unique(rows, return_inverse=True, return_counts=True)
    totals, prior = _CONCENTRATIONS + sizes, _CONCENTRATIONS * target.chances[seen > 0]
    evidence = (gammaln(prior + seen[seen > 0]) - gammaln(prior)).sum(axis=1)
    evidence -= (gammaln(totals) - gammaln(_CONCENTRATIONS)) @ lines
    # Rows of one line stray together, so they tell the regression less: this is the design effect.
    inflation = rows.sum() / ((1 + _CONCENTRATIONS) / (totals + 1e-9) @ (sizes * lines))
    # The regression was fitted to these same rows. Integrating its coefficients out allows for it.
    free = min(parameters, np.count_nonzero(rows) * (seen.shape[1] - 1))
    evidence += free / 2 * np.log(inflation)
    weights = np.exp(evidence - evidence.max())
    weights /= weights.sum()

    pulls = _CONCENTRATIONS / totals
    by_size = [pulls, pulls**2, pulls**2 * inflation[:, None], 1 / (totals + 1)]
    pull, squared, borrowed, own = (weights @ np.array(by_size))[:, size_of, None]
    gaps = np.where(rows[:, None] > 0, seen / rows.clip(1e-12)[:, None] - target.chances, 0.0)
    means = target.chances + (1 - pull) * gaps
    # The delta method's variance has no bound, but that of a probability has.
    doubt, most = target.variances * borrowed / squared, target.chances * (1 - target.chances)
    from_regression = squared * doubt * most / (doubt + most + 1e-300)
    from_concentration = (squared - pull**2) * gaps**2
    return Lines(means, own * means * (1 - means) + from_regression + from_concentration)


def _raked(chances: Floats, seen: Floats) -> Floats:
    """The lines, tilted so that together they give each state as often as it was seen."""
    rows, wanted = seen.sum(axis=1), seen.sum(axis=0) + 0.25
    for _ in range(_RAKINGS):
        chances = chances * (wanted / (rows @ chances + 0.25))
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _with_cuts_in_doubt(lines: Lines, regression: Regression, rows: float) -> Lines:
    """A number's coefficients leave out the doubt about its spread and about its cuts' ranks."""
    if not regression.child.is_number:
        return lines
    chances, variances = lines
    return Lines(chances, variances + chances * (1 - chances) / max(rows, 1.0))


def _worth(spreads: Floats, variances: Floats) -> Floats:
    """The concentration of a beta distribution with this `mean * (1 - mean)` and variance."""
    return np.asarray(np.maximum(spreads / np.maximum(variances, 1e-300) - 1, _LEAST_WORTH))
