"""The confidence interval of a share."""

from math import sqrt
from statistics import NormalDist

_Z_95 = NormalDist().inv_cdf(0.975)


def share_interval(share: float, rows: float) -> tuple[float, float]:
    """Wilson's 95% interval of a share that was seen among so many rows."""
    pull = _Z_95**2 / rows
    margin = sqrt(pull * max(share * (1 - share), 0.0) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return low if share > 0 else 0.0, high if share < 1 else 1.0
