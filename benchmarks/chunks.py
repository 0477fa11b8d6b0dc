"""What learning in chunks costs, and how much the network flickers from one to the next."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from benchmarks import cases, judge
from benchmarks.printing import print_header, print_row

LEARNERS = ("lattice", "hc")
CHUNK = 100


def measure_chunks(seeds: Sequence[int]) -> None:
    print_header(
        f"Alarm in chunks of {CHUNK}",
        "Learner",
        "One chunk, s",
        "200 chunks, s",
        "Ratio",
        "1,000,000 rows: second tenth, s",
        "Last tenth, s",
        "Arc changes a chunk, last 10,000 rows",
        "Changes within a class",
    )
    tables = [cases.sampled("alarm", cases.ROWS, seed).table for seed in seeds]
    long_tables = [cases.sampled("alarm", 1_000_000, seed).table for seed in seeds]
    for learner in LEARNERS:
        whole, chunked = (
            fmean(median(_seconds(table, learner, chunk) for _ in range(3)) for table in tables)
            for chunk in ("all", CHUNK)
        )
        tenths = np.mean([_tenths(table, learner) for table in long_tables], axis=0)
        changes, idle = zip(*(_flicker(table, learner) for table in tables), strict=True)
        times = (whole, chunked, chunked / whole, tenths[1], tenths[9], fmean(changes))
        print_row(learner, *(f"{value:.3g}" for value in times), sum(idle))


def _seconds(table: Table, learner: str, chunk: int | str) -> float:
    study = Study(table, Settings(learner, "bic", chunk))
    study.run()
    return study.seconds["learn"]


def _tenths(table: Table, learner: str) -> np.ndarray:
    """The seconds for each tenth of the rows. One chunk more keeps the closing search out."""
    rows = len(table.block)
    longer = cases.some_rows(table, np.arange(rows + CHUNK) % rows)
    study, marks = Study(longer, Settings(learner, "bic", CHUNK, in_order=True)), [0.0]
    for tenth in range(1, 11):
        while study.rows < tenth * rows // 10:
            study.step()
        marks.append(study.seconds["learn"])
    return np.diff(marks)


def _flicker(table: Table, learner: str) -> tuple[float, int]:
    """Arcs added, dropped or turned a chunk in the second half; changes that kept the class."""
    study, shown = Study(table, Settings(learner, "bic", CHUNK)), []
    while not study.finished:
        study.step()
        shown.append(set(study.snapshot().network.arcs))
    late = pairwise(shown[len(shown) // 2 - 1 :])
    changes = fmean(len({frozenset(arc) for arc in before ^ after}) for before, after in late)
    idle = sum(
        before != after and judge.equivalence_class(before) == judge.equivalence_class(after)
        for before, after in pairwise(shown)
    )
    return changes, idle
