"""Runs kernels on every core, with results that do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError

_Result = TypeVar("_Result")
# Called between pieces of long work. It may block to pause the work, or raise `CancelledError`.
PollCancel = Callable[[], None]

# Costs are in rough nanoseconds. A shorter job would not repay its hand-over to a thread, and a
# longer one would delay a pause.
_SHORTEST_JOB = 4e5
_LONGEST_JOB = 1e7
_MOST_THREADS = 8


def thread_count() -> int:
    """How many threads kernels run on: `BANDOLER_THREADS`, or else one a core, up to eight."""
    chosen = os.environ.get("BANDOLER_THREADS")
    if chosen is None:
        return _cores()
    if not (chosen.isdecimal() and int(chosen) > 0):
        raise BandolerError(f'BANDOLER_THREADS must be a number above 0, not "{chosen}".')
    return int(chosen)


def in_slices(
    job: Callable[[slice], _Result], costs: Floats, poll_cancel: PollCancel
) -> Iterator[_Result]:
    """Run `job` on consecutive slices of the items that have these costs, yielding in order."""
    threads = thread_count()
    slices = _slices(costs, threads)
    if threads == 1 or len(slices) == 1:
        for part in slices:
            poll_cancel()
            yield job(part)
        return
    running: deque[Future[_Result]] = deque()
    try:
        for part in slices:
            poll_cancel()
            running.append(_pool(threads, os.getpid()).submit(job, part))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        wait(running)


def side_by_side(jobs: Sequence[Callable[[], None]]) -> None:
    """Run a few short jobs at once, the first on the calling thread."""
    threads = thread_count()
    handed = [_pool(threads, os.getpid()).submit(job) for job in jobs[1:threads]]
    for job in (*jobs[:1], *jobs[threads:]):
        job()
    for future in handed:
        future.result()


def _slices(costs: Floats, threads: int) -> list[slice]:
    total = float(costs.sum())
    if total < 2 * _SHORTEST_JOB:
        return [slice(0, len(costs))]
    size = min(max(total / (4 * threads), _SHORTEST_JOB), _LONGEST_JOB)
    cuts = np.flatnonzero(np.diff((costs.cumsum() - costs) // size)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(costs)])]


@cache
def _cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(available or 1, _MOST_THREADS)


@cache
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child inherits its parent's pool without the threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="bandoler")
