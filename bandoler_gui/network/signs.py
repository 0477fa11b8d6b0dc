"""Whether a parent raises or lowers its child: the sign of an arc."""

import numpy as np

from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.support.arrays import Floats

# A trend has a sign only if it is so many standard errors from none.
_CLEAR = 2.0
# A relation does both if it moves against its trend by more than this share of its move with it.
_AGAINST = 0.15
# The normal scores at which a curve is looked at, which span nine tenths of the rows.
_SCORES = np.linspace(-1.65, 1.65, 12)


def has_order(terms: Terms) -> bool:
    """Whether a variable can rise. One with two states rises from its first to its second."""
    return terms.scale is not None or terms.states == 2


def regression_sign(regression: Regression, place: int) -> int:
    """1 if the parent at this place clearly raises the child, -1 if it lowers it, and else 0."""
    child, parent, span = regression.child, regression.parents[place], regression.spans[place]
    if not (has_order(child) and has_order(parent)):
        return 0
    values = parent.state_values
    if parent.is_number and parent.scale is not None:
        values = _SCORES.clip(parent.scale.scores[0], parent.scale.scores[-1])
    steps = np.diff(parent.of(values, curved=regression.curved[place]))
    # For states, a rise tilts the log odds towards the later ones.
    tilt = np.ones(1) if child.is_number else child.state_values - (child.states - 1) / 2
    moves, whole = regression.coefficients[span] @ tilt @ steps, np.outer(steps.sum(axis=1), tilt)
    variance = np.einsum("ta,taub,ub", whole, regression.covariance[span, :, span], whole)
    sign = int(np.sign(trend := moves.sum()))
    against = np.maximum(-sign * moves, 0.0).sum()
    is_monotone = against <= _AGAINST * (abs(trend) + against)
    return sign if is_monotone and trend**2 > _CLEAR**2 * variance else 0


def table_signs(counts: Floats, axes: list[int]) -> list[int]:
    """The signs of the parents on these axes of a table of counts, whose child has an order.

    Each step up in a parent moves the child's mean state, at each setting of the other parents.
    A sign needs a clear trend in those moves, and no clear moves against it.
    """
    ranks = np.arange(counts.shape[-1])
    rows, sums = counts.sum(axis=-1) + 1e-9, counts @ ranks
    means = sums / rows
    # One imagined row's worth keeps a child that its parents determine from having no noise.
    noise = ((counts @ ranks**2 - sums * means).sum() + 1) / (rows.sum() + 1)
    signs = []
    for axis in axes:
        own, sizes = means.swapaxes(0, axis), rows.swapaxes(0, axis)
        weights = (sizes[1:] * sizes[:-1] / (sizes[1:] + sizes[:-1])).ravel()
        moves = (own[1:] - own[:-1]).ravel()
        sign = 1 if (trend := weights @ moves) > 0 else -1
        against = np.minimum(sign * moves, 0.0)
        # By chance alone, each move that has rows adds up to a half to this chi-squared.
        steps = np.count_nonzero(weights > 0.1)
        is_contrary = weights @ against**2 / noise > steps / 2 + _CLEAR * (1.25 * steps) ** 0.5
        is_monotone = not is_contrary and -(weights @ against) <= abs(trend) / 2
        signs.append(sign if is_monotone and trend**2 > _CLEAR**2 * noise * weights.sum() else 0)
    return signs
