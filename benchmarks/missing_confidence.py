"""Synthetic tables with blank cells: whether intervals and arcs' confidence are honest."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from bandoler_gui import Study
from bandoler_gui.study.inquiries.tables import TableOf
from benchmarks.missing_values import blanked
from benchmarks.printing import print_header, print_row
from benchmarks.worlds import KINDS, world

# The chance of Y = yes, indexed by the states of its two parents.
_TRUTH = np.array([[0.15, 0.45], [0.5, 0.85]])
BLANKINGS = ("none", "child", "parents", "all", "child, by a parent")


def measure_honesty(seeds: Sequence[int]) -> None:
    """The coverage of intervals, and the share of sure arcs that are wrong."""
    interval_coverage(500, seeds)
    sure_arcs(KINDS, 500, 0.3, seeds[:3])


def covered(blanking: str, rows: int, seed: int) -> float:
    """The share of Y's 95% intervals that hold the truth, when half of some cells are blank."""
    random = np.random.default_rng(seed)
    a, b = random.integers(2, size=(2, rows))
    y = (random.random(rows) < _TRUTH[a, b]).astype(np.int64)
    shares = {
        "none": (0, 0, 0),
        "child": (0, 0, 0.5),
        "parents": (0.5, 0.5, 0),
        "all": (0.5, 0.5, 0.5),
        "child, by a parent": (0, 0, 0.1 + 0.7 * a),
    }[blanking]
    columns = {
        name: pa.array(np.array(["no", "yes"])[codes], mask=random.random(rows) < share)
        for name, codes, share in zip("ABY", (a, b, y), shares, strict=True)
    }
    study = Study(pa.table(columns), knowledge="structure exactly A -> Y, B -> Y")
    study.run()
    table, truth = TableOf("Y")(study), _TRUTH.ravel()
    return float(np.mean((table.low[:, 1] <= truth) & (truth <= table.high[:, 1])))


def interval_coverage(rows: int, seeds: Sequence[int]) -> None:
    """Two required parents of a two-state child."""
    print_header(f"{rows:,} rows", "Half blank", "95% intervals that hold the truth")
    for blanking in BLANKINGS:
        print_row(blanking, f"{np.mean([covered(blanking, rows, seed) for seed in seeds]):.0%}")


def sure_arcs(kinds: Sequence[str], rows: int, share: float, seeds: Sequence[int]) -> None:
    """The links and directions that are shown as at least 95% sure, and how many are wrong."""
    print_header(f"{rows:,} rows, {share:.0%} blank: wrong of sure", "World", "Links", "Directions")
    for kind in kinds:
        links, directions = [], []
        for seed in seeds:
            truth = world(kind, rows, seed)
            for arc in Study(blanked(truth.columns, share, seed)).run().arcs:
                is_turned = (arc.child, arc.parent) in truth.arcs
                is_link = is_turned or (arc.parent, arc.child) in truth.arcs
                links += [not is_link] * (arc.presence >= 0.95)
                directions += [is_turned] * (is_link and arc.direction >= 0.95)
        print_row(kind, *(f"{sum(wrong)} of {len(wrong)}" for wrong in (links, directions)))
