"""Hartemink's discretisation: merges fine bins so as to keep the columns' mutual information."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bandoler_gui.support.arrays import Codes, Floats

# Rows are thinned until counting every pair of columns takes about this many steps.
_WORK = 200_000_000
_FEWEST_ROWS = 2_000


@dataclass(frozen=True)
class FineBins:
    """A column's initial fine bins, which Hartemink's method merges."""

    cuts: tuple[float, ...]
    # How many bins are to be left.
    wanted: int
    # The cuts around spikes, which go last.
    protected: tuple[float, ...] = ()


def fine_bin_count(bins: int) -> int:
    """How many fine bins to start from, to end with `bins`."""
    return min(max(24, 3 * bins), 200)


def hartemink_cuts(
    codes: Codes, sizes: Sequence[int], fine: Mapping[int, FineBins]
) -> dict[int, tuple[float, ...]]:
    """The cuts that are left in each `fine` column. A code past a column's size is a gap.

    The columns take turns to join the two neighbouring bins whose joining loses the least mutual
    information, summed over all other columns as they then stand.
    """
    rows = max(_FEWEST_ROWS, _WORK // (len(fine) * len(codes)))
    if codes.shape[1] > rows:
        codes = codes[:, np.random.default_rng(0).choice(codes.shape[1], rows, replace=False)]
    codes = np.minimum(codes, np.array(sizes, np.uint8)[:, None])
    starts = np.cumsum([0, *(size + 1 for size in sizes)]).tolist()
    joint = {column: _joint_counts(codes, sizes, column) for column in fine}
    cuts = {column: list(bins.cuts) for column, bins in fine.items()}
    while unfinished := [column for column in fine if len(cuts[column]) >= fine[column].wanted]:
        for column in unfinished:
            losses = _losses(joint[column], others=len(codes) - 1)
            losses[np.isin(cuts[column], fine[column].protected)] = np.inf
            place = int(losses.argmin())
            # A joined bin is counted in the place of its first fine bin.
            kept, gone = (
                starts[column] + _first_fine_bin(fine[column], cuts[column], each)
                for each in (place, place + 1)
            )
            for counts in joint.values():
                counts[:, kept] += counts[:, gone]
                counts[:, gone] = 0
            joint[column][place] += joint[column][place + 1]
            joint[column] = np.delete(joint[column], place + 1, axis=0)
            del cuts[column][place]
    return {column: tuple(left) for column, left in cuts.items()}


def _first_fine_bin(fine: FineBins, cuts: Sequence[float], place: int) -> int:
    return fine.cuts.index(cuts[place - 1]) + 1 if place else 0


def _joint_counts(codes: Codes, sizes: Sequence[int], column: int) -> Floats:
    """The column's bins against the states and gaps of each column in turn; zero for its own."""
    own, height = codes[column].astype(np.int64), sizes[column] + 1
    tables = [
        np.bincount(own * (size + 1) + other, minlength=height * (size + 1)).reshape(height, -1)
        for other, size in zip(codes, sizes, strict=True)
    ]
    tables[column][:] = 0
    return np.hstack(tables)[:-1].astype(np.float64)


def _losses(counts: Floats, others: int) -> Floats:
    """For each pair of neighbouring bins, the information that joining them loses, times rows."""
    totals = counts.sum(axis=1, keepdims=True) / others
    losses: Floats = others * _merge_entropy(totals) - _merge_entropy(counts)
    return losses


def _merge_entropy(counts: Floats) -> Floats:
    apart = _n_log_n(counts)
    gained: Floats = _n_log_n(counts[:-1] + counts[1:]) - apart[:-1] - apart[1:]
    return gained


def _n_log_n(counts: Floats) -> Floats:
    sums: Floats = (counts * np.log(np.maximum(counts, 1))).sum(axis=1)
    return sums
