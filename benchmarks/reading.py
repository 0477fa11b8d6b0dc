"""Time and peak memory to read a table, with no learning."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from benchmarks import cases
from benchmarks.gaps import MISSING
from benchmarks.memory import sampler
from benchmarks.peak import run_measured
from benchmarks.printing import print_header, print_row

_MILLION = 1_000_000
_WHOLE, _STREAM = "Whole, shuffled", "Stream"
# In a process of its own, so that loading the readers is timed too.
_READER = """
from time import perf_counter
started = perf_counter()
import sys
from pathlib import Path
from bandoler_gui.data.opening import open_feed
path, stream = Path(sys.argv[1]), sys.argv[2] == "True"
feed = open_feed([path], shuffle_seed=0, row_budget_bytes=2**30, stream=stream)
while not feed.exhausted:
    feed.take(1000)
print(perf_counter() - started)
"""


def measure_reading(seed: int) -> None:
    print_header("Reading", "Source", "Read as", "Seconds", "Peak memory")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def written(network: str, rows: int) -> Path:
            path = folder / f"{network}-{rows}.csv"
            subprocess.run(sampler(network, rows, seed, str(path)), check=True)
            return path

        _read("Alarm, 100 rows of 37 columns", written("alarm", 100))
        long = written("alarm", _MILLION)
        _read(f"Alarm, 1,000,000 rows ({long.stat().st_size / 1e6:.0f} MB)", long)
        frame = pd.read_csv(long, dtype=str)
        blank = np.random.default_rng(seed).random(frame.shape) < MISSING
        frame.mask(blank).to_csv(folder / "gaps.csv", index=False)
        _read(f"The same with {MISSING:.0%} of the cells blank", folder / "gaps.csv")
        frame.to_parquet(folder / "alarm.parquet")
        _read("Alarm, 1,000,000 rows in Parquet", folder / "alarm.parquet")
        frame[: cases.ROWS].to_excel(folder / "alarm.xlsx", index=False)
        _read("Alarm, 20,000 rows in xlsx", folder / "alarm.xlsx")
        for rows in (2 * _MILLION, 20 * _MILLION):
            with subprocess.Popen(
                sampler("alarm", rows, seed, "-"), stdout=subprocess.PIPE
            ) as pipe:
                _read(f"Alarm, {rows:,} rows on standard input", Path("-"), _STREAM, pipe.stdout)
        wide = written("munin", cases.ROWS)
        for way in (_WHOLE, _STREAM):
            _read("Munin, 20,000 rows of 1,041 columns", wide, way)


def _read(title: str, path: Path, way: str = _WHOLE, rows: IO[bytes] | None = None) -> None:
    command = [sys.executable, "-c", _READER, str(path), str(way == _STREAM)]
    seconds, peak = run_measured(command, rows)
    print_row(title, way, f"{float(seconds):.1f}", f"{peak:.0f} MB")
