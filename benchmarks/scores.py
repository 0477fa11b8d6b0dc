"""Which score should be the default: held-out log-loss and SHD at three sizes."""

from collections.abc import Sequence

import numpy as np

from bandoler_gui import Settings, Study
from benchmarks import cases, judge
from benchmarks.cases import Case
from benchmarks.printing import print_header, print_row

# The default, and those that score equivalent networks equally.
CANDIDATES = ("bic", "mdl", "aic", "bdeu", "qnml", "adaptive")
SIZES = (300, 2_000, 20_000)
DATA_SETS = (*cases.NETWORKS[:6], *cases.REAL_TABLES)
_TEST_ROWS = 4_000


def compare_scores(names: Sequence[str], seeds: Sequence[int]) -> None:
    title = "Held-out nats a row above the best score's · SHD · seconds"
    print_header(title, "Data", "Rows", *CANDIDATES)
    for rows in SIZES:
        results = []
        for name in names:
            means = np.mean([_trial(name, rows, seed) for seed in seeds], axis=0)
            means[:, 0] -= means[:, 0].min()
            results.append(means)
            print_row(name, f"{rows:,}", *map(_cell, means))
        print_row("**Mean**", f"{rows:,}", *map(_cell, np.nanmean(results, axis=0)))


def _trial(name: str, rows: int, seed: int) -> list[tuple[float, float, float]]:
    """A real table with too few rows trains on all but the test rows."""
    if name in cases.REAL_TABLES:
        table = cases.real(name).table
        case = Case(
            cases.some_rows(table, np.random.default_rng(seed).permutation(len(table.block)))
        )
    else:
        case = cases.sampled(name, rows + _TEST_ROWS, seed)
    test = cases.some_rows(case.table, slice(_TEST_ROWS))
    train = cases.some_rows(case.table, slice(_TEST_ROWS, _TEST_ROWS + rows))
    results = []
    for score in CANDIDATES:
        study = Study(train, Settings(score=score, chunk="all"))
        network = study.run().network
        arcs, codes = network.arcs, test.block.codes
        lines = (network.tables[v][*codes[[*parents, v]]] for v, parents in network.dag.families)
        loss = -sum(float(np.log(chances).mean()) for chances in lines)
        distance = (
            judge.structural_hamming_distance(arcs, case.true_arcs) if case.true_arcs else np.nan
        )
        results.append((loss, distance, study.seconds["learn"]))
    return results


def _cell(means: np.ndarray) -> str:
    loss, distance, seconds = means
    return f"{loss:.3f} · {'–' if np.isnan(distance) else round(distance)} · {seconds:.2f}"
