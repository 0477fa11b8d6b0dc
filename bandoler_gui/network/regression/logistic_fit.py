"""Bayesian logistic regression, by Newton's method and the Laplace approximation."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bandoler_gui.support.arrays import Floats, Ints

_INTERCEPT_PRECISION = 0.04
# The slopes' prior variance is learned. It starts from this, which is worth so many slopes.
_USUAL_VARIANCE, _USUAL_WORTH = 1.0, 2.0
# Newton's method stops when it foresees a gain below this many nats.
_CLOSE = 1e-3
_MOST_STEPS, _LONGEST_STEP = 40, 3.0


class _Slope(NamedTuple):
    """The log-likelihood at some parameters, with its gradient and the information there."""

    value: float
    gradient: Floats
    information: Floats


class LogisticModel:
    """A multinomial logistic regression; or with a scale's `scores`, an adjacent-category logit.

    The slopes share a normal prior, whose width the marginal likelihood chooses (MacKay, 1992).
    So weak effects in few rows are shrunk, and a near certainty is not.
    """

    def __init__(
        self, design: Floats, seen: Floats, prior_shape: Floats, scores: Floats | None = None
    ) -> None:
        """Fit `seen[state, case]` to `design[term, case]`, whose first term is the constant.

        `prior_shape` is the prior precision of the other terms' slopes, up to a factor.
        """
        self._design, self._seen, self._rows = design, seen, seen.sum(axis=0)
        size, states = len(design), len(seen)
        between = _contrasts(states)
        contrasts = between if scores is None else scores[:, None] - scores.mean()
        self._free, self._outputs = states - 1, contrasts.shape[1]
        # Maps the parameters, which are the intercepts and then the slopes, to `[term, state]`.
        basis = np.zeros((size, states, self._free + (size - 1) * self._outputs))
        basis[1:, :, self._free :] = _kron(np.eye(size - 1), contrasts).reshape(
            size - 1, states, -1
        )
        # The intercepts are those of the average case, so that their prior is about the base rate.
        centre = design[1:] @ self._rows / max(self._rows.sum(), 1e-9)
        basis[0] = -np.tensordot(centre, basis[1:], axes=1)
        basis[0, :, : self._free] = between
        self._basis = basis.reshape(size * states, -1)
        self._shape = _kron(prior_shape, np.eye(self._outputs))
        self._fit()

    def posterior(self) -> tuple[Floats, Floats]:
        """The coefficients, indexed `[term, state]`, and their covariance."""
        shape, basis = (len(self._design), len(self._seen)), self._basis
        covariance = basis @ self._covariance @ basis.T
        return (basis @ self._mode).reshape(shape), covariance.reshape(*shape, *shape)

    def loss_without(self, terms: slice) -> float:
        """The nats by which the log-likelihood falls when it is fitted without these terms."""
        start, stop = (self._free + (end - 1) * self._outputs for end in (terms.start, terms.stop))
        kept, own = np.r_[:start, stop : len(self._mode)], slice(start, stop)
        # The normal approximation foresees where the other parameters will go.
        shift = np.linalg.solve(self._covariance[own, own], self._mode[own])
        theta = self._mode - self._covariance[:, own] @ shift
        for _ in range(_MOST_STEPS):
            slope = self._slope(theta)
            step, foreseen = self._step(theta, slope, kept)
            if foreseen < max(_CLOSE, (self._value - slope.value) / 50):
                break
            theta[kept] += step
        return max(self._value - slope.value - float(step @ slope.gradient[kept]) / 2, 0.0)

    def _fit(self) -> None:
        free, everything = self._free, np.arange(self._basis.shape[1])
        theta, precision = np.zeros(len(everything)), 1 / _USUAL_VARIANCE
        theta[:free] = np.log(self._seen.sum(axis=1) + 0.5) @ _contrasts(free + 1)
        self._prior = _INTERCEPT_PRECISION * np.eye(len(theta))
        for _ in range(_MOST_STEPS):
            self._prior[free:, free:] = precision * self._shape
            slope = self._slope(theta)
            step, foreseen = self._step(theta, slope, everything)
            theta += step
            self._covariance = np.linalg.inv(slope.information + self._prior)
            if foreseen < _CLOSE:
                break
            # How many slopes the rows determine, against how large those are.
            left = precision * (self._covariance[free:, free:] * self._shape).sum()
            size = theta[free:] @ self._shape @ theta[free:] + _USUAL_WORTH * _USUAL_VARIANCE
            precision = (len(self._shape) - left + _USUAL_WORTH) / size
        self._mode, self._value = theta, slope.value + float(step @ slope.gradient)

    def _step(self, theta: Floats, slope: _Slope, moving: Ints) -> tuple[Floats, float]:
        """Newton's step in some of the parameters, and the gain that it foresees."""
        gradient = (slope.gradient - self._prior @ theta)[moving]
        step = np.linalg.solve((slope.information + self._prior)[moving][:, moving], gradient)
        return step / max(np.abs(step).max() / _LONGEST_STEP, 1.0), float(step @ gradient) / 2

    def _slope(self, theta: Floats) -> _Slope:
        design, basis, (size, states) = (
            self._design,
            self._basis,
            (len(self._design), len(self._seen)),
        )
        logits = (basis @ theta).reshape(size, states).T @ design
        logits -= logits.max(axis=0)
        chances = np.exp(logits)
        chances /= (totals := chances.sum(axis=0))
        expected, information = chances * self._rows, np.empty((size, states, size, states))
        # A state's information with itself is what balances its information with the others.
        for state in range(states):
            information[:, state, :, state] = 0.0
            for other in range(state):
                block = design * (expected[state] * chances[other]) @ design.T
                information[:, state, :, other] = information[:, other, :, state] = -block
                information[:, state, :, state] += block
                information[:, other, :, other] += block
        return _Slope(
            float((self._seen * logits).sum() - self._rows @ np.log(totals)),
            (design @ (self._seen - expected).T).ravel() @ basis,
            basis.T @ information.reshape(len(basis), -1) @ basis,
        )


@cache
def _contrasts(states: int) -> Floats:
    """Orthonormal ways for the states' log odds to differ, indexed `[state, contrast]`."""
    return np.asarray(np.linalg.qr(np.eye(states) - 1 / states)[0][:, :-1], np.float64)


def _kron(first: Floats, second: Floats) -> Floats:
    """The Kronecker product. numpy's own is slow for small matrices."""
    product = first[:, None, :, None] * second[:, None]
    return product.reshape(len(first) * len(second), first.shape[1] * second.shape[1])
