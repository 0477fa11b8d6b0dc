"""How soon the engine's process obeys a pause or a cancel in the middle of a search."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from bandoler_gui import Settings
from bandoler_gui.data.writing import write_rows
from bandoler_gui.engine.client import Engine
from bandoler_gui.engine.messages import Activity, Event, Open, Opened, Transport
from benchmarks import cases
from benchmarks.printing import print_header, print_row

_TRIALS = 8


def measure_interruptions(seed: int) -> None:
    title = f"Pause and cancel on pigs, {_TRIALS} times each at random moments"
    print_header(title, "Learner", "Chunk", "Request", "Median, ms", "Slowest, ms")
    table, random = cases.sampled("pigs", cases.ROWS, seed).table, np.random.default_rng(seed)
    engine = Engine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pigs.csv"
        write_rows(path, table.schema.variables, [table.block.codes])
        try:
            for learner, chunk in (("lattice", "all"), ("lattice", None), ("hc", "all")):
                opening = Open((path,), Settings(learner, "bic", chunk))
                whole = _delay(engine, opening, None, 0)
                for request in (Transport.PAUSE, Transport.CLOSE):
                    moments = random.uniform(0, 0.7 * whole, _TRIALS)
                    delays = [1000 * _delay(engine, opening, request, after) for after in moments]
                    figures = (f"{figure(delays):.0f}" for figure in (median, max))
                    print_row(learner, chunk or "default", request.name.lower(), *figures)
        finally:
            engine.close()


def _delay(engine: Engine, opening: Open, request: Transport | None, after: float) -> float:
    """Seconds from the request, or from the start if there is none, until the engine stops."""
    engine.send(opening)
    _wait(engine, lambda event: isinstance(event, Opened))
    engine.send(Transport.TO_END)
    _wait(engine, lambda event: event == Activity(running=True))
    time.sleep(after)
    started = time.perf_counter()
    if request is not None:
        engine.send(request)
    _wait(engine, lambda event: event == Activity(running=False))
    seconds = time.perf_counter() - started
    engine.send(Transport.CLOSE)
    return seconds


def _wait(engine: Engine, wanted: Callable[[Event], bool]) -> None:
    deadline = time.monotonic() + 300
    while not any(map(wanted, engine.poll())):
        if time.monotonic() > deadline:
            raise TimeoutError("The engine did not answer.")
        time.sleep(0.0005)
