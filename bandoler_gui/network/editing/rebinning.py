"""What a number's new bins are called, and how they share the probability in the old ones."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from statistics import NormalDist

import numpy as np

from bandoler_gui.network.editing.families import normalised
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.variable import bin_labels, cut_label
from bandoler_gui.support.arrays import Floats

_SLIVER = 1e-9
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def bin_names(
    states: Sequence[str], labels: Sequence[str], old: Sequence[float], new: Sequence[float]
) -> list[str]:
    """The names of the bins between the `new` cuts. The old bins are the first `states`.

    If there are as many as before, each keeps its name, unless that or its label tells of a bound
    that has moved, as "age31_50" does of 31 and 51.
    """
    names = _spelled_bins(new)
    if len(old) != len(new):
        return names
    ends = [*zip((-inf, *old, inf), (-inf, *new, inf), strict=True)]
    for place, (bounds, plain) in enumerate(zip(pairwise(ends), bin_labels(old), strict=True)):
        moved = [abs(was) for was, now in bounds if was != now]
        told = _NUMBER.findall(" ".join([states[place], *labels[place : place + 1]]))
        is_stale = any(abs(float(number) - bound) <= 1 for number in told for bound in moved)
        if states[place] != plain and not is_stale:
            names[place] = states[place]
    return names


def _spelled_bins(cuts: Sequence[float]) -> list[str]:
    """As `bin_labels`, but a bin that ends at 60, or starts just after it, says so."""
    names, edges = list(bin_labels(cuts)), ["", *map(cut_label, cuts), ""]
    for place, (low, high) in enumerate(pairwise(edges)):
        if ">" in low + high:
            start = f"({low[1:]}" if ">" in low else f"[{low}"
            end = f"{high[1:]}]" if ">" in high else f"{high})"
            names[place] = f"{start}, {end}" if low and high else low or f"<={high[1:]}"
    return names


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
