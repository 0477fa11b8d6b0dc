"""Whether arcs are true as often as their confidence says."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bandoler_gui import Study
from benchmarks import cases
from benchmarks.printing import print_header, print_row, share

_SIZES = (1000, 5000, 20_000)
_EDGES = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.99, 1.01)
_FEWEST_IN_A_BIN = 8
# Each shown arc's confidence, and whether it was right.
_Outcomes = list[tuple[float, bool]]


def measure_confidence(names: Sequence[str], seeds: Sequence[int], plot: Path | None) -> None:
    columns = ("Links that are true", "True links covered", "Directions that are right")
    print_header("Confidence above 0.9", "Rows", *columns)
    presence: dict[int, _Outcomes] = {rows: [] for rows in _SIZES}
    direction: dict[int, _Outcomes] = {rows: [] for rows in _SIZES}
    for rows in _SIZES:
        true_links = 0
        for case in (cases.sampled(name, rows, seed) for name in names for seed in seeds):
            true_links += len(case.true_arcs)
            for arc in Study(case.table).run().arcs:
                is_right = (arc.parent, arc.child) in case.true_arcs
                is_linked = is_right or (arc.child, arc.parent) in case.true_arcs
                presence[rows].append((arc.presence, is_linked))
                direction[rows] += [(arc.direction, is_right)] * is_linked
        links, ways = ([ok for c, ok in each[rows] if c > 0.9] for each in (presence, direction))
        print_row(f"{rows:,}", share(links), f"{sum(links) / true_links:.1%}", share(ways))
    if plot is not None:
        _draw({"Presence": presence, "Direction, of true links": direction}, plot)


def _draw(panels: dict[str, dict[int, _Outcomes]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.8), layout="constrained")
    for axes, (title, series) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        axes.plot([0, 1], [0, 1], ":", color="grey")
        for (rows, outcomes), marker in zip(series.items(), "os^", strict=True):
            pairs = np.array(outcomes)
            bins = (pairs[np.digitize(pairs[:, 0], _EDGES) == i] for i in range(1, len(_EDGES)))
            means = np.array([each.mean(axis=0) for each in bins if len(each) >= _FEWEST_IN_A_BIN])
            axes.plot(*means.T, marker=marker, label=f"{rows:,} rows")
        axes.set(title=title, xlabel="Confidence shown", ylabel="Share that is true")
        axes.legend(frameon=False)
    figure.savefig(path, dpi=100)
