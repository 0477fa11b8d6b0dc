"""How the probability in a number's old bins is shared among new ones."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from bandoler_gui.network.editing.families import normalised
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.support.arrays import Floats

_SLIVER = 1e-9


def bin_shares(old: Sequence[float], new: Sequence[float], scale: NormalScores | None) -> Floats:
    """The share of each old bin that falls in each new one, `[old, new]`.

    A `scale` knows how the numbers lie. Without one they are taken to be even within a bin, and
    to thin out exponentially in the two open ones, over the width of an average bin.
    """
    edges = np.union1d(old, new)
    # The edges cut the line into pieces, each of which lies in one old bin and one new bin.
    starts = np.r_[-np.inf, edges]
    if scale is None:
        known = np.array(old) if len(old) > 1 else edges
        width = float(np.diff(known).mean()) if len(known) > 1 else 1.0
        inside = edges.clip(old[0], old[-1])
        beyond = (edges - inside) / width
        tails = np.sign(beyond) * -np.expm1(-np.abs(beyond))
        below = np.r_[-1, (inside - old[0]) / width + tails, (old[-1] - old[0]) / width + 1]
    else:
        below = np.r_[0, [NormalDist().cdf(scale.edge(edge)) for edge in edges], 1]
    shares = np.zeros((len(old) + 1, len(new) + 1))
    bins = tuple(np.searchsorted(cuts, starts, "right") for cuts in (old, new))
    np.add.at(shares, bins, np.maximum(np.diff(below), _SLIVER))
    return normalised(shares)
