"""Notices when a variable starts to behave differently, in rows that come in time order."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, lgamma, log

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.limits import MAX_CELLS, cells
from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.tables import Tables
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import kernel

# The nats by which "it has changed" must predict the latest rows better than "it has not". Where
# nothing changes, one test passes this with a chance below e to the minus so many.
THRESHOLD = 12.0
# How many of the latest rows are tested, and at most how many before them they are compared with.
_WINDOWS = (125, 250, 500, 750, 1000, 2000, 4000, 8000, 16_000, 32_000)
_FEWEST_BEFORE, _MOST_BEFORE = 250, 20_000
# "It has changed" is a mix of new tables that keep so many rows' likeness to the old one.
_LIKENESS = np.array([1.0, 8.0, 64.0])
_SPLITS = 16


@dataclass(frozen=True)
class Drift:
    """A change point: the row from which some variables' CPTs differ, and the evidence."""

    # The counts' number of the first row that behaves in the new way.
    row: int
    # The variables whose tables have shifted, most surely first, and the evidence for the first.
    variables: tuple[int, ...]
    nats: float
    # That variable's counts before and since, with an axis for each parent and one for itself.
    before: Floats
    since: Floats


def find_drift(counts: Counts, families: Families, start: int, fresh: int) -> Drift | None:
    """The drift, if any, in the rows from `start` on, of which the last `fresh` are unexamined."""
    start, stop = max(start, counts.first), counts.stop
    # A window is tested each time a tenth of it is new.
    due = [
        w
        for w in _WINDOWS
        if stop // (w // 10) > (stop - fresh) // (w // 10) and w <= max(4 * fresh, 2000)
    ]
    splits = [stop - window for window in due if stop - window >= start + _FEWEST_BEFORE]
    families = families[families.cells(counts.sizes) <= MAX_CELLS]
    if not splits or not len(families):
        return None
    start = max(start, splits[-1] - _MOST_BEFORE)
    whole = counts.tables(families, start)
    evidence = np.array([_evidence(counts, families, whole, split) for split in splits])
    if evidence.max() < THRESHOLD:
        return None
    best = families[int(evidence.max(axis=0).argmax()) :][:1]
    reach = 2 * (stop - splits[int(evidence.max(axis=1).argmax())])
    row = _locate(counts, best, start, max(stop - reach, start + _FEWEST_BEFORE // 2))
    nats = np.maximum(_evidence(counts, families, whole, row), 0.0)
    shifted = [i for i in np.argsort(-nats).tolist() if nats[i] >= min(THRESHOLD, nats.max())]
    # Behind an arc that is shown backwards, the true change may have left only a faint trace.
    causes = np.isin(families.children, families.parents[shifted[0]])
    shifted += [i for i in np.flatnonzero(causes).tolist() if i not in shifted]
    ways = dict(zip(shifted, _each_way(counts, families, shifted, start, row), strict=True))
    # A changed table holds the whole of the change, and any other table only a part of it.
    first, *rest = sorted(shifted, key=lambda index: -ways[index].max())
    ranked = [first, *(index for index in rest if ways[index].min() >= THRESHOLD)]
    child, parents = families[first:][:1].as_tuples()[0]
    since = counts.tables(families[first:][:1], row).counts
    before = whole.counts[whole.starts[first] : whole.starts[first + 1]] - since
    shape = counts.sizes[[*parents, child]]
    variables = tuple(families.children[ranked].tolist())
    return Drift(
        row, variables, float(ways[first].max()), before.reshape(shape), since.reshape(shape)
    )


def _each_way(
    counts: Counts, families: Families, chosen: list[int], start: int, row: int
) -> Iterator[Floats]:
    """The evidence for each table as it is shown, and with each of its tied arcs turned."""
    listed = families.as_tuples()
    dag = Dag.from_arcs(len(counts.sizes), [(p, child) for child, some in listed for p in some])
    tied = set(dag.arcs) - compelled_arcs(dag)
    for child, parents in (listed[index] for index in chosen):
        others = [a + b - child for a, b in sorted(tied) if child in (a, b)]
        sets = [parents, *(tuple(sorted(set(parents) ^ {other})) for other in others)]
        small = [s for s in sets if s == parents or cells((child, s), counts.sizes) <= MAX_CELLS]
        rivals = Families.of([(child, s) for s in small])
        yield _evidence(counts, rivals, counts.tables(rivals, start), row)


def _evidence(counts: Counts, families: Families, whole: Tables, split: int) -> Floats:
    late = counts.tables(families, split).counts
    return _log_bayes_factors(whole.counts - late, late, whole.starts, whole.states, _LIKENESS)


def _locate(counts: Counts, family: Families, start: int, earliest: int) -> int:
    """The split with the most evidence, on ever finer grids."""
    whole, low, high = counts.tables(family, start), earliest, counts.stop - 1
    while True:
        grid = np.unique(np.linspace(low, high, _SPLITS).astype(np.int64)).tolist()
        best = int(np.argmax([_evidence(counts, family, whole, split)[0] for split in grid]))
        if len(grid) > high - low:
            return int(grid[best])
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]


@kernel
def _log_bayes_factors(
    early: Floats, late: Floats, starts: Ints, states: Ints, likeness: Floats
) -> Floats:
    """Each table's evidence of a change. A line may have changed by much, little or not at all."""
    result, changed = np.zeros(len(states)), np.empty(len(likeness))
    for table in range(len(states)):
        size = states[table]
        for line in range(starts[table], starts[table + 1], size):
            before, since = size / 2, 0.0
            for cell in range(line, line + size):
                before, since = before + max(early[cell], 0.0), since + late[cell]
            if since <= 0:
                continue
            # Each is taken against "it has not changed".
            changed[:] = lgamma(before + since) - lgamma(before)
            for index, rows in enumerate(likeness):
                weight = min(rows + size / 4, before)
                changed[index] += lgamma(weight) - lgamma(weight + since)
                for cell in range(line, line + size):
                    if late[cell] > 0:
                        old = max(early[cell], 0.0) + 0.5
                        new = weight * (rows * old / before + 0.25) / (rows + size / 4)
                        changed[index] += lgamma(new + late[cell]) - lgamma(new)
                        changed[index] -= lgamma(old + late[cell]) - lgamma(old)
            peak = max(changed.max(), 0.0)
            mixed = exp(-peak) / 2
            for index in range(len(likeness)):
                mixed += exp(changed[index] - peak) / (2 * len(likeness))
            result[table] += peak + log(mixed)
    return result
