"""A ridge regression of one variable on all the others, to stack with a network's predictions.

A sparse network leaves out predictors that are each too weak to pay for an arc, and together
matter. This regression keeps them all, shrunk by as much as the marginal likelihood likes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.value_prediction import Grid
from bandoler_gui.network.inference.value_sampling import normalised
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.support.arrays import Floats, Ints

# The prior standard deviations that are tried for a coefficient, and that of an intercept.
_SPREADS, _INTERCEPT_SPREAD = 0.03 * 1.6 ** np.arange(14), 5.0
# No larger regression is fitted: in coefficients, and in coefficients times states.
_MOST_COEFFICIENTS, _MOST_FEATURES = 500, 2_000
_MOST_STEPS = 30


@dataclass(frozen=True, eq=False)
class Ridge:
    """A linear regression of a number's normal score, or a logistic one of states."""

    terms: Sequence[Terms]
    predictors: Sequence[int]
    # The terms' means, at which an unknown cell's terms are held.
    centres: Floats
    # Indexed `[term, output]`, as in `Regression`, with the constant first.
    coefficients: Floats
    # Each predictor's share of the variance of the outputs.
    importance: Floats
    # For a number, the residual variance, and the coefficients' covariance in units of it.
    variance: float = 0.0
    covariance: Floats | None = None

    def masses(self, rows: Findings, grid: Grid, fallback: Floats) -> Floats:
        """The target's distribution over the grid in each row.

        It cannot sum out an unknown cell, and knows no causes. So it gives way to `fallback` as
        far as its predictors are unknown, and wholly in a row with a cell that was set.
        """
        design = _centred(_design(self.terms, self.predictors, rows)[0], self.centres)
        logs = design @ self.coefficients
        if self.covariance is not None:
            variances = self.variance * (1 + (design @ self.covariance * design).sum(axis=1))
            logs = np.log(grid.widths) - (grid.values - logs) ** 2 / 2 / np.c_[variances]
        known = self.importance @ ~rows.unknown[list(self.predictors)] * ~rows.was_set.any(axis=0)
        return np.asarray(fallback + np.c_[known] * (normalised(logs) - fallback))


def fit_ridge(
    terms: Sequence[Terms],
    target: int,
    predictors: Sequence[int],
    rows: Findings,
    weights: Floats,
    poll_cancel: Callable[[], None],
) -> Ridge | None:
    """The regression in rows that record the target; or None if it would be empty or too large."""
    own, (raw, owners) = terms[target], _design(terms, predictors, rows)
    size = raw.shape[1] * own.linear
    features = size * (1 if own.is_number else own.states)
    if not (len(rows) and 0 < size <= _MOST_COEFFICIENTS and features <= _MOST_FEATURES):
        return None
    centres = weights @ np.nan_to_num(raw) / np.maximum(weights @ ~np.isnan(raw), 1e-9)
    design, variance, covariance = _centred(raw, centres), 0.0, None
    if own.is_number:
        coefficients, variance, covariance = _linear(design, rows.values[target], weights)
    else:
        coefficients = _logistic(design, own, rows.codes[target], weights, poll_cancel)
    parts = (design[:, 1:][:, owners == v] @ coefficients[1:][owners == v] for v in predictors)
    importance = np.array([(weights @ part**2).sum() + 1e-12 for part in parts])
    importance /= importance.sum()
    return Ridge(terms, predictors, centres, coefficients, importance, variance, covariance)


def _linear(design: Floats, scores: Floats, weights: Floats) -> tuple[Floats, float, Floats]:
    """Bayesian linear regression, whose prior is in units of the residual's spread."""
    gram, products = design.T * weights @ design, design.T * weights @ scores
    fits: list[tuple[float, tuple[Floats, float, Floats]]] = []
    rows = weights.sum() + 1
    for precisions in (_precisions(1, len(gram) - 1, spread) for spread in _SPREADS):
        covariance = np.asarray(np.linalg.inv(gram + np.diag(precisions)), np.float64)
        coefficients = covariance @ products
        # One imagined row with the score's whole variance keeps a few rows from fitting exactly.
        variance = (weights @ scores**2 - coefficients @ products + 1) / rows
        occam = np.linalg.slogdet(covariance)[1] + np.log(precisions).sum()
        fits.append((occam - rows * np.log(variance), (np.c_[coefficients], variance, covariance)))
    return max(fits, key=lambda fit: fit[0])[1]


def _logistic(
    design: Floats, own: Terms, states: np.ndarray, weights: Floats, poll_cancel: Callable[[], None]
) -> Floats:
    """Multinomial logistic regression; for an ordered scale, the adjacent-category logit."""
    if own.is_scale:
        contrasts = own.of(own.state_values, curved=False)
    else:
        contrasts = np.linalg.eigh(np.eye(own.states) - 1 / own.states)[1][:, 1:].T
    # Indexed `[row, state, parameter]`: the intercepts, and then each term's contrasts.
    slopes = np.einsum("rt,cs->rstc", design[:, 1:], contrasts).reshape(len(design), own.states, -1)
    intercepts = np.broadcast_to(np.eye(own.states), (len(design), own.states, own.states))
    features = np.concatenate([intercepts, slopes], axis=2)
    best = parameters = np.zeros(features.shape[2])
    highest = -np.inf
    for spread in _SPREADS:
        poll_cancel()
        precisions = _precisions(own.states, slopes.shape[2], spread)
        parameters, evidence = _mode(features, states, weights, precisions, parameters)
        if evidence < highest:
            break
        best, highest = parameters, evidence
    return np.vstack([best[: own.states], best[own.states :].reshape(-1, own.linear) @ contrasts])


def _mode(
    features: Floats, states: np.ndarray, weights: Floats, precisions: Floats, start: Floats
) -> tuple[Floats, float]:
    """The posterior mode by Newton's method, and Laplace's log marginal likelihood."""
    seen, parameters = (np.arange(len(states)), states), start
    for _ in range(_MOST_STEPS):
        chances = normalised(features @ parameters)
        centred = features - chances[:, None] @ features
        gradient = weights @ centred[seen] - precisions * parameters
        centred *= np.sqrt(np.c_[weights] * chances)[..., None]
        flat = centred.reshape(-1, len(parameters))
        information = flat.T @ flat + np.diag(precisions)
        step = np.linalg.solve(information, gradient)
        if step @ gradient < 0.01:
            break
        parameters = parameters + step * min(1.0, 2 / np.abs(step).max())
    occam = np.linalg.slogdet(information)[1] - np.log(precisions).sum()
    fit = weights @ np.log(np.maximum(chances[seen], 1e-300))
    return parameters, float(fit - (precisions @ parameters**2 + occam) / 2)


def _precisions(intercepts: int, slopes: int, spread: float) -> Floats:
    return np.repeat([_INTERCEPT_SPREAD**-2, spread**-2], [intercepts, slopes])


def _design(
    terms: Sequence[Terms], predictors: Sequence[int], rows: Findings
) -> tuple[Floats, Ints]:
    """The terms, `[row, term]`, which are NaN for an unknown cell; and each term's predictor.

    A scale has both its score and its states' indicators, so its states may stray from a line.
    """
    lines, owners = [], []
    for variable in predictors:
        own, values = terms[variable], np.nan_to_num(rows.values[variable])
        found = [] if own.is_number else [1.0 * (values == state) for state in range(own.states)]
        if own.scale is not None:
            found.append(own.of(values, curved=False)[0])
        lines += [np.where(rows.unknown[variable], np.nan, line) for line in found]
        owners += [variable] * len(found)
    return np.reshape(lines, (len(lines), len(rows))).T, np.array(owners)


def _centred(raw: Floats, centres: Floats) -> Floats:
    return np.column_stack([np.ones(len(raw)), np.nan_to_num(raw - centres)])
