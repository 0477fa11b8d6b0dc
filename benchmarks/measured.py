"""The default score on measured numbers, and beside `qnml` on categories."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from time import perf_counter

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bandoler_gui import Settings, Study
from bandoler_gui.formats.network_files import read_graph
from bandoler_gui.network.graph import Graph
from bandoler_gui.network.structural_difference import difference
from bandoler_gui.study.online.sources import Rows
from benchmarks import cases, judge
from benchmarks.peak import run_measured
from benchmarks.printing import print_header, print_row
from benchmarks.tools import Result
from benchmarks.worlds import KINDS, OTHER_KINDS, World, gaussian, world

_SIZES = (500, 5_000, 50_000)
_STREAMED_AT_ONCE = 100_000


def compare_on_worlds(kinds: Sequence[str], seeds: Sequence[int]) -> None:
    """SHD on each kind of world, for `adaptive`, `qnml` and causal-learn's BOSS."""
    title = "SHD summed over the seeds: adaptive · qnml · BOSS"
    print_header(title, "World", "True arcs", *(f"{rows:,} rows" for rows in _SIZES))
    found = {}
    for kind in kinds or (*KINDS, *OTHER_KINDS):
        by_size = [[world(kind, rows, seed) for seed in seeds] for rows in _SIZES]
        found[kind] = np.array([np.sum(list(map(_distances, each)), axis=0) for each in by_size])
        print_row(kind, sum(len(each.arcs) for each in by_size[0]), *map(_cell, found[kind]))
    if set(KINDS) <= set(found):
        print_row("**First five**", "", *map(_cell, sum(found[kind] for kind in KINDS)))


def measure_public(seeds: Sequence[int]) -> None:
    """SHD on the public Gaussian networks, and on the measured Sachs table."""
    print_header("SHD: mean (least to most)", "Data", "adaptive", "qnml", "BOSS")
    for name in ("ecoli70", "magic-niab"):
        by_tool = np.array([_distances(gaussian(name, 2_000, seed)) for seed in seeds]).T
        print_row(name, *(f"{fmean(each):.1f} ({min(each)} to {max(each)})" for each in by_tool))
    table = cases.DATA / "tables" / "sachs" / "sachs.2005.continuous.txt"
    truth = read_graph(cases.DATA / "formats" / "tetrad-graph" / "sachs.graph.txt")
    learned = (Study(table, Settings(score=score)).run().network for score in ("adaptive", "qnml"))
    print_row("Sachs", *(difference(Graph.of(n), truth).class_distance for n in learned), "–")


def compare_on_categories(names: Sequence[str], seeds: Sequence[int]) -> None:
    """What the default costs where tables were right all along."""
    print_header("Mean SHD · median seconds, in default chunks", "Network", "adaptive", "qnml")
    totals = np.zeros((2, 2))
    for name in names:
        samples = [cases.sampled(name, cases.ROWS, seed) for seed in seeds]
        runs = [[_ours(case.table, score) for score in ("adaptive", "qnml")] for case in samples]
        truths = [case.true_arcs or () for case in samples]
        row = np.array([_summary(results, truths) for results in zip(*runs, strict=True)])
        totals += row
        print_row(name, *(f"{distance:.1f} · {seconds:.3f}" for distance, seconds in row))
    print_row("**Sum**", *(f"{distance:.1f} · {seconds:.3f}" for distance, seconds in totals))


def measure_scale(seeds: Sequence[int]) -> None:
    """Speed on 100 numbers beside PyBNesian, and memory on long streams of 15."""
    print_header("100 numbers, 2,000 rows", "Tool", "Mean SHD", "Median seconds")
    worlds = [world("linear", 2_000, seed, variables=100) for seed in seeds]
    runs = [(_ours(w.frame), _ours(w.frame, chunk="all"), _pybnesian(w)) for w in worlds]
    tools = ("default chunks", "--chunk all", "PyBNesian hc")
    for tool, results in zip(tools, zip(*runs, strict=True), strict=True):
        distance, seconds = _summary(results, [each.arcs for each in worlds])
        print_row(tool, f"{distance:.1f}", f"{seconds:.2f}")
    print_header("15 numbers on standard input", "Rows", "--memory", "Peak, MB", "Seconds", "SHD")
    for rows, memory in ((2_000_000, 64), (20_000_000, 64)):
        writer = f"from benchmarks.measured import write_stream; write_stream({rows}, {seeds[0]})"
        learn = [sys.executable, "-m", "bandoler_gui", "learn", "-", "--memory", str(memory)]
        with subprocess.Popen([sys.executable, "-c", writer], stdout=subprocess.PIPE) as source:
            started = perf_counter()
            printed, peak = run_measured([*learn, "--json"], source.stdout)
        arcs, truth = map(tuple, json.loads(printed)["arcs"]), world("linear", 9, seeds[0]).arcs
        distance = judge.structural_hamming_distance(arcs, truth)
        print_row(f"{rows:,}", memory, f"{peak:.0f}", f"{perf_counter() - started:.0f}", distance)


def write_stream(rows: int, seed: int) -> None:
    """Write a linear world's rows as CSV. Its pieces differ in length, and so in their noise."""
    for piece in range(rows // _STREAMED_AT_ONCE):
        columns = world("linear", _STREAMED_AT_ONCE + piece, seed).columns
        table = pa.table(
            {name: line[:_STREAMED_AT_ONCE].round(3) for name, line in columns.items()}
        )
        csv.write_csv(table, sys.stdout.buffer, csv.WriteOptions(include_header=not piece))


def _ours(rows: Rows, score: str = "adaptive", chunk: str | None = None) -> Result:
    study = Study(rows, Settings(score=score, chunk=chunk, dialogue=False))
    arcs = study.run().network.arcs
    return Result(study.seconds["learn"], arcs)


def _distances(truth: World) -> list[int]:
    found = [_ours(truth.frame, score).arcs for score in ("adaptive", "qnml")]
    ours = [judge.structural_hamming_distance(arcs, truth.arcs) for arcs in found]
    differences = _boss(truth).items() ^ judge.equivalence_class(truth.arcs).items()
    return [*ours, len({link for link, _ in differences})]


def _boss(truth: World) -> judge.EquivalenceClass:
    """causal-learn's BOSS with its defaults. It takes states as their numbers."""
    import random

    from causallearn.search.PermutationBased.BOSS import boss

    def numbers(column: np.ndarray) -> np.ndarray:
        return np.unique(column, return_inverse=True)[1] if column.dtype.kind == "U" else column

    names = list(truth.columns)
    random.seed(0)
    rows = np.column_stack(list(map(numbers, truth.columns.values()))).astype(float)
    # `ends[a, b]` is the mark at a's end of the link: -1 for a tail and 1 for a head.
    ends = boss(rows, verbose=False).graph
    return {
        frozenset((names[a], names[b])): names[b] if ends[b, a] == 1 else None
        for a, b in np.argwhere(ends == -1)
    }


def _pybnesian(truth: World) -> Result:
    import pybnesian

    rows, started = truth.frame.to_batches()[0], perf_counter()
    network = pybnesian.hc(rows, pybnesian.GaussianNetworkType(), score="bic", operators=["arcs"])
    return Result(perf_counter() - started, tuple(network.arcs()))


def _summary(results: Sequence[Result], truths: Sequence[judge.Arcs]) -> tuple[float, float]:
    pairs = zip(results, truths, strict=True)
    distances = [judge.structural_hamming_distance(found.arcs, truth) for found, truth in pairs]
    return fmean(distances), median(found.seconds for found in results)


def _cell(distances: Iterable[int]) -> str:
    return " · ".join(map(str, distances))
