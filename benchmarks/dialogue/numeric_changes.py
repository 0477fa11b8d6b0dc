"""Change alerts on the synthetic worlds of numbers and scales."""

from collections.abc import Sequence
from statistics import median

import numpy as np
import pyarrow as pa

from bandoler_gui import Settings, Study
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import world

_STEADY = ("linear", "skewed", "heavy tails", "mixed", "zeros")
_CHANGES = ("level", "spread", "slope")
_BEFORE, _AFTER = 3000, 1000


def measure_numeric_changes(seeds: Sequence[int], rows: int = 20_000) -> None:
    columns = ("Named within 1,000 rows", "Median rows", "Median error in the row")
    print_header("A change in one variable of a linear world, in chunks of 100", "In", *columns)
    for change in _CHANGES:
        trials = [_named_after(change, seed) for seed in seeds]
        found = [median(each) for each in zip(*filter(None, trials), strict=True)] or ["–", "–"]
        print_row(change, share([trial is not None for trial in trials]), *found)
    columns = ("Plain", "Half-life of 2,000", "A tenth of the cells blank")
    print_header(f"Alerts in {len(seeds)} × {rows:,} steady rows, chunks of 500", "World", *columns)
    for kind in _STEADY:
        cases = ((None, 0.0), (2000, 0.0), (None, 0.1))
        print_row(kind, *(sum(_alerts(kind, rows, s, *case) for s in seeds) for case in cases))


def _alerts(kind: str, rows: int, seed: int, half_life: int | None, blank: float) -> int:
    random, columns = np.random.default_rng(seed), world(kind, rows, seed).columns
    frame = pa.table({n: pa.array(c, mask=random.random(rows) < blank) for n, c in columns.items()})
    study = Study(frame, Settings(chunk=500, in_order=True, half_life=half_life))
    study.run()
    return len(study.raised)


def _named_after(change: str, seed: int) -> tuple[int, int] | None:
    """How many rows after the change its variable was named, and how far off the row was.

    The variable has causes and no effects. By half its noise's standard deviation, its level rises,
    or its spread, or its slope on one standardised cause.
    """
    made = world("linear", _BEFORE + _AFTER, seed)
    name = next(b for _, b in made.arcs if all(b != a for a, _ in made.arcs))
    parents = np.column_stack([made.columns[a] for a, b in made.arcs if b == name])
    values = made.columns[name]
    noise = values - parents @ np.linalg.lstsq(parents, values)[0]
    shifts = {"level": noise.std(), "spread": noise, "slope": noise.std() * parents[:, 0]}
    changed = values + shifts[change] / 2 * (np.arange(len(values)) >= _BEFORE)
    study = Study(pa.table({**made.columns, name: changed}), Settings(chunk=100, in_order=True))
    while not study.finished:
        for alert in study.step(briskly=True):
            if study.rows > _BEFORE and alert.variables[0] == name:
                return study.rows - _BEFORE, abs(alert.row - 1 - _BEFORE)
    return None
