"""Decides what a column becomes: states, bins, or nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bandoler_gui.data.binning import bin_labels, equal_count_cuts
from bandoler_gui.data.cells import ColumnCells
from bandoler_gui.data.numbers import number_label, parse_measurements, parse_numbers
from bandoler_gui.data.schema import GAP_STATE, Column, SetAside
from bandoler_gui.network.arrays import Floats, Ints
from bandoler_gui.network.variable import MAX_STATES, Variable

# A numeric column with more distinct values than this is binned.
FEW_VALUES = 10
# Text is free text if it has more distinct values than this, and few of them repeat.
_MANY_TEXTS = 30
# Numbers stay numbers beside a few words such as "unknown", or a small share of slips.
_STRAY_WORDS = 3
_STRAY_SHARE = 0.05
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|key|uuid)$|^id[\W_])|[a-z](Id|ID)$")
_ALL_DIFFERENT = "every row has a different value"


def plan_column(
    name: str, cells: ColumnCells, *, more_to_come: bool, needs_gap: bool
) -> Column | SetAside:
    """What to make of `cells`, which hold no text twice. The order of the rows plays no part."""
    counts = cells.counts()
    is_gap = cells.gap_texts()
    needs_gap |= bool(counts[is_gap].any())
    counts[is_gap] = 0
    rows = int(counts.sum())
    if not rows:
        return SetAside(name, "it is empty")

    values, value_counts, words = _tally(parse_measurements(cells.texts), counts)
    mostly_numbers = len(words) <= _STRAY_WORDS or counts[words].sum() <= _STRAY_SHARE * rows
    if mostly_numbers and _is_measurement(values, value_counts, more_to_come):
        if reason := _why_identifier(name, values, value_counts):
            return SetAside(name, reason)
        cuts = equal_count_cuts(values, value_counts)
        return _column(name, bin_labels(cuts), cuts, needs_gap or len(words) > 0)

    values, _, words = _tally(parse_numbers(cells.texts), counts)
    distinct = len(values) + len(words)
    if distinct == rows > FEW_VALUES:
        return SetAside(name, _ALL_DIFFERENT)
    if distinct > max(_MANY_TEXTS, rows / 2):
        return SetAside(name, f"{distinct:,} different values in {rows:,} rows look like free text")
    if distinct + (needs_gap or more_to_come) > MAX_STATES:
        return SetAside(name, f"its {distinct:,} different values are too many to be states")
    texts = sorted(cells.texts_at(words), key=_natural_order)
    return _column(name, [*map(number_label, values), *texts], None, needs_gap)


def lookalikes(states: Sequence[str]) -> list[list[str]]:
    """Groups of states that differ only in case, spacing or a final full stop."""
    groups = defaultdict(list)
    for state in states:
        groups["".join(state.casefold().split()).rstrip(".")].append(state)
    return [group for group in groups.values() if len(group) > 1]


def _tally(numbers: Floats, counts: Ints) -> tuple[Floats, Ints, Ints]:
    """The distinct numbers that occur, how often each does, and where the other texts are."""
    is_number = ~np.isnan(numbers) & (counts > 0)
    values, inverse = np.unique(numbers[is_number], return_inverse=True)
    value_counts = np.bincount(inverse, counts[is_number]).astype(np.int64)
    return values, value_counts, np.flatnonzero(~is_number & (counts > 0))


def _is_measurement(values: Floats, counts: Ints, more_to_come: bool) -> bool:
    if len(values) > FEW_VALUES:
        return True
    # A stream's first few rows cannot show many values, but fractions that never repeat tell.
    return more_to_come and 1 < len(values) == counts.sum() and bool((values % 1).any())


def _why_identifier(name: str, values: Floats, counts: Ints) -> str | None:
    if (values % 1).any():
        return None
    all_different = len(values) == counts.sum()
    # Measurements that never repeat are spread thinly; row numbers leave few holes.
    counts_rows = all_different and values[-1] - values[0] < 1.25 * len(values)
    if counts_rows or _IDENTIFIER_NAME.search(name):
        return _ALL_DIFFERENT if all_different else "its name and values are an identifier's"
    return None


def _column(name: str, states: Sequence[str], cuts: tuple[float, ...] | None, gap: bool) -> Column:
    if gap:
        return Column(Variable(name, (*states, GAP_STATE)), cuts, len(states))
    return Column(Variable(name, tuple(states)), cuts)


def _natural_order(text: str) -> tuple[str, str]:
    """Alphabetical, but with "grade 2" before "grade 10"."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.casefold()), text
