"""The command line's peak memory and time, on long streams and on a wide table."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from benchmarks import cases, judge
from benchmarks.peak import run_measured
from benchmarks.printing import print_header, print_row

_BANDOLER = (sys.executable, "-m", "bandoler_gui")


def measure_memory(seed: int) -> None:
    print_header("Memory", "Run", "Rows", "Peak, MB", "Reading, s", "Learning, s", "SHD")
    for rows in (1_000, 2_000_000, 20_000_000):
        with subprocess.Popen(sampler("alarm", rows, seed, "-"), stdout=subprocess.PIPE) as source:
            _learn("alarm", ["-", "--memory", "64"], source.stdout)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "munin.csv")
        subprocess.run(sampler("munin", cases.ROWS, seed, path), check=True)
        _learn("munin", [path], None)


def sampler(name: str, rows: int, seed: int, output: str) -> list[str]:
    options = ["--rows", str(rows), "--seed", str(seed), "-o", output]
    return [*_BANDOLER, "sample", str(cases.network_path(name)), *options]


def _learn(name: str, arguments: list[str], rows: IO[bytes] | None) -> None:
    command = [*_BANDOLER, "learn", *arguments, "--score", "bic", "--json"]
    printed, peak = run_measured(command, rows)
    result = json.loads(printed)
    arcs = map(tuple, result["arcs"])
    print_row(
        f"{name} {' '.join(arguments[1:])}".strip(),
        f"{result['rows']:,}",
        f"{peak:.0f}",
        *(f"{result['seconds'][part]:.1f}" for part in ("read", "learn")),
        judge.structural_hamming_distance(arcs, cases.network_named(name).arcs),
    )
