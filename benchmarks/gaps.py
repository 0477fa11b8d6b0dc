"""Learning with a fifth of the cells missing at random, beside bnlearn's structural EM."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.data.options import ImportOptions
from benchmarks import cases, judge
from benchmarks.printing import print_header, print_row
from benchmarks.tools import Result, has_bnlearn, run_bnlearn

MISSING = 0.2
_OURS = {
    "`lattice`": Settings(score="bic"),
    "`--chunk all`": Settings(score="bic", chunk="all"),
    "`--gaps state`": Settings(score="bic", importing=ImportOptions(gaps="state")),
}
# With its default of maximum-likelihood tables, it stops with an error on Alarm.
_PEER = 'structural.em(rows, maximize.args = list(score = "bic"), fit = "bayes")'


def compare_filling(names: Sequence[str], seeds: Sequence[int]) -> None:
    peers = ["bnlearn `structural.em`"] * has_bnlearn()
    print_header(f"{MISSING:.0%} of cells missing: seconds · SHD", "Data", *_OURS, *peers)
    for name in names:
        means = np.mean([_trial(name, seed, bool(peers)) for seed in seeds], axis=0)
        print_row(name, *(f"{seconds:.3g} · {distance:.0f}" for seconds, distance in means))


def _trial(name: str, seed: int, with_peer: bool) -> list[tuple[float, int]]:
    case = cases.as_every_tool_sees(cases.sampled(name, cases.ROWS, seed))
    cells = np.char.add("s", case.table.block.codes.astype("U2"))
    cells[np.random.default_rng([seed, 1]).random(cells.shape) < MISSING] = ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "gaps.csv"
        np.savetxt(path, cells.T, "%s", ",", header=",".join(case.table.schema.names), comments="")
        results = [_ours(path, settings) for settings in _OURS.values()]
        results += [run_bnlearn(path, _PEER)] if with_peer else []
    return [(r.seconds, judge.structural_hamming_distance(r.arcs, case.true_arcs)) for r in results]


def _ours(path: Path, settings: Settings) -> Result:
    study = Study(path, settings)
    arcs = study.run().network.arcs
    return Result(study.seconds["learn"], arcs)
