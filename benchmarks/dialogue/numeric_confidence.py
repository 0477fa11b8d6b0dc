"""Whether arcs of the synthetic worlds are true as often as their confidence says."""

from collections import defaultdict
from collections.abc import Sequence

from bandoler_gui import Settings, Study
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import KINDS, OTHER_KINDS, world

_SURE = 0.95
_COLUMNS = ("Links that are true", "Directions of true links", "Directions from shape, at 80%")


def measure_numeric_confidence(seeds: Sequence[int], sizes: Sequence[int] = (300, 5000)) -> None:
    print_header("Confidence of 95% or more", "Rows", "World", *_COLUMNS)
    for rows in sizes:
        right: dict[tuple[str, int], list[bool]] = defaultdict(list)
        for kind in (*KINDS, *OTHER_KINDS):
            for made in (world(kind, rows, seed) for seed in seeds):
                for arc in Study(made.frame, Settings(chunk="all")).run().arcs:
                    is_right = (arc.parent, arc.child) in made.arcs
                    is_linked = is_right or (arc.child, arc.parent) in made.arcs
                    for group in (kind, "the five" if kind in KINDS else "the others"):
                        right[group, 0] += [is_linked] * (arc.presence >= _SURE)
                        right[group, 1] += [is_right] * (is_linked and arc.direction >= _SURE)
                        right[group, 2] += [is_right] * (is_linked and arc.from_shape)
        for group in (*KINDS, "the five", *OTHER_KINDS, "the others"):
            print_row(f"{rows:,}", group, *(share(right[group, each]) for each in range(3)))
