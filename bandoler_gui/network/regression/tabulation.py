"""A regression as a conditional probability table (CPT) over its variables' states and bins."""

from collections.abc import Sequence
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.support.arrays import Codes, Floats, Ints

# Lines are worked out in pieces of about this many numbers, which bounds the memory.
_NUMBERS_AT_ONCE = 1 << 20


class Lines(NamedTuple):
    """Some lines of a CPT, indexed `[line, state]`."""

    chances: Floats
    # The variance of each chance, from the uncertainty of the coefficients.
    variances: Floats


def table_of(regression: Regression) -> Floats:
    """The whole CPT, with an axis for each parent and then one for the child."""
    shape = [terms.states for terms in (*regression.parents, regression.child)]
    return all_lines(regression).chances.reshape(shape)


def all_lines(regression: Regression) -> Lines:
    """Every line of the CPT. The last parent's state changes fastest."""
    sizes = [terms.states for terms in regression.parents]
    lines, outputs = np.arange(np.prod(sizes, dtype=np.int64)), regression.coefficients.shape[1]
    step = max(_NUMBERS_AT_ONCE // (regression.coefficients.size * outputs), 1)
    pieces = [
        lines_at(regression, np.unravel_index(lines[start : start + step], sizes))
        for start in range(0, len(lines), step)
    ]
    return Lines(*map(np.concatenate, zip(*pieces, strict=True)))


def lines_at(regression: Regression, states: Sequence[Ints] | Codes) -> Lines:
    """The lines for these states of the parents, with an array of them for each parent.

    A bin stands for all the numbers in it, so their spread flattens the line.
    """
    coefficients, lines = regression.coefficients, len(states[0])
    size, outputs = coefficients.shape
    design, within = np.ones((lines, size)), np.zeros((lines, outputs, outputs))
    for terms, span, own in zip(regression.parents, regression.spans, states, strict=True):
        (means, covariances), slopes = terms.state_moments, coefficients[span]
        design[:, span] = means[own, : len(slopes)]
        if terms.is_number:
            within += (slopes.T @ covariances[:, : len(slopes), : len(slopes)] @ slopes)[own]
    half = (design @ regression.covariance.reshape(size, -1)).reshape(lines, outputs, size, outputs)
    doubt = np.einsum("latb,lt->lab", half, design)
    if regression.child.is_number:
        return _of_number(regression, design @ coefficients, within[:, 0], doubt[:, 0])
    return _of_states(design @ coefficients, within, doubt)


def _of_number(regression: Regression, means: Floats, within: Floats, doubt: Floats) -> Lines:
    from scipy.special import ndtr

    spread = np.sqrt(regression.spread**2 + within)
    deviates = (np.r_[-np.inf, regression.edges, np.inf] - means) / spread
    slopes = np.diff(np.exp(-(deviates**2) / 2)) / (sqrt(2 * pi) * spread)
    return Lines(_normalised(np.diff(ndtr(deviates))), slopes**2 * doubt)


def _of_states(logits: Floats, within: Floats, doubt: Floats) -> Lines:
    """The mean of a softmax of normal log odds, by the probit approximation for each pair."""
    own = np.einsum("laa->la", within)
    flattening = np.sqrt(1 + pi / 8 * (own[:, :, None] + own[:, None] - 2 * within))
    odds = np.exp(((logits[:, None] - logits[:, :, None]) / flattening).clip(max=200.0))
    chances = _normalised(1 / odds.sum(axis=2))
    # The delta method: a chance moves with its own log odds, less their mean.
    with_mean = np.einsum("lab,lb->la", doubt, chances)
    of_mean = (with_mean * chances).sum(axis=1, keepdims=True)
    return Lines(chances, chances**2 * (np.einsum("laa->la", doubt) - 2 * with_mean + of_mean))


def _normalised(chances: Floats) -> Floats:
    """No state is ever impossible."""
    chances = np.maximum(chances, 1e-9)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
