"""Each tool's learner, with BIC and otherwise its defaults. Loading the rows is never timed."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter

import pandas as pd

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.writing import write_rows
from bandoler_gui.support.workers import thread_count


@dataclass(frozen=True)
class Result:
    seconds: float
    arcs: tuple[tuple[str, str], ...]


Learn = Callable[[Table], Result]

_BNLEARN = """
arguments <- commandArgs(TRUE)
library(bnlearn)
rows <- read.csv(arguments[1], colClasses = "factor", check.names = FALSE, na.strings = "")
seconds <- system.time(network <- CALL)[["elapsed"]]
writeLines(c(seconds, paste(network$arcs[, 1], network$arcs[, 2])))
"""


def ours(learner: str, table: Table) -> Result:
    study = Study(table, Settings(learner, "bic", chunk="all"))
    arcs = study.run().network.arcs
    return Result(study.seconds["learn"], arcs)


def available_peers() -> dict[str, Learn]:
    peers: dict[str, Learn] = {}
    if find_spec("pybnesian"):
        peers["PyBNesian hc"] = _pybnesian
    if find_spec("pyagrum"):
        peers["pyAgrum hc"] = partial(_pyagrum, "useGreedyHillClimbing")
        peers["pyAgrum MIIC"] = partial(_pyagrum, "useMIIC")
    if find_spec("pgmpy"):
        # Loaded before the fork, since that takes seconds of each run's time limit.
        import_module("pgmpy.causal_discovery")
        peers["pgmpy hc"] = _pgmpy
    if has_bnlearn():
        peers["bnlearn hc"] = partial(_bnlearn, "hc")
        peers["bnlearn tabu"] = partial(_bnlearn, "tabu")
    return peers


def has_bnlearn() -> bool:
    return bool(shutil.which("Rscript")) and not _rscript("library(bnlearn)").returncode


def run_bnlearn(path: Path, call: str) -> Result:
    """Time an R expression that learns from `rows`, in which a blank is a gap."""
    done = _rscript(_BNLEARN.replace("CALL", call), str(path))
    if done.returncode:
        raise RuntimeError(f"bnlearn failed: {done.stderr}")
    seconds, *lines = done.stdout.splitlines()
    return Result(float(seconds), tuple((a, b) for a, b in map(str.split, lines)))


def within(limit: float, learn: Learn, table: Table) -> Result | str:
    """Run a peer in a process of its own. Return its result, or why there is none."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(learn, table, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit) else f"over {limit:g} s"
    except EOFError:
        return "failed"
    finally:
        if process.is_alive():
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


def _run(learn: Learn, table: Table, sender: Connection) -> None:
    # A group of its own, so that R is stopped with it.
    os.setpgrp()
    sys.stdout = sys.stderr
    sender.send(learn(table))


def _frame(table: Table) -> pd.DataFrame:
    columns = zip(table.schema.variables, table.block.codes, strict=True)
    return pd.DataFrame(
        {
            v.name: pd.Categorical.from_codes(codes, pd.Index(v.states, object))
            for v, codes in columns
        }
    )


def _pybnesian(table: Table) -> Result:
    import pyarrow as pa
    import pybnesian

    rows = pa.RecordBatch.from_pandas(_frame(table), preserve_index=False)
    started = perf_counter()
    network = pybnesian.hc(rows, pybnesian.DiscreteBNType(), score="bic", operators=["arcs"])
    return Result(perf_counter() - started, tuple(network.arcs()))


def _pyagrum(method: str, table: Table) -> Result:
    import pyagrum

    learner = pyagrum.BNLearner(_frame(table))
    learner.setNumberOfThreads(thread_count())
    getattr(learner, method)()
    learner.useScoreBIC()
    started = perf_counter()
    dag = learner.learnDAG()
    seconds = perf_counter() - started
    return Result(
        seconds, tuple((learner.nameFromId(a), learner.nameFromId(b)) for a, b in dag.arcs())
    )


def _pgmpy(table: Table) -> Result:
    from pgmpy.causal_discovery import HillClimbSearch

    rows = _frame(table)
    started = perf_counter()
    search = HillClimbSearch("bic-d", return_type="dag", show_progress=False).fit(rows)
    return Result(perf_counter() - started, tuple(search.causal_graph_.edges()))


def _bnlearn(method: str, table: Table) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        write_rows(path, table.schema.variables, [table.block.codes])
        return run_bnlearn(path, f'{method}(rows, score = "bic")')


def _rscript(code: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["Rscript", "-e", code.strip().replace("\n", "; "), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)
