"""What keeps the whole run quick."""

import gc
import multiprocessing
import os

import pytest

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each core has a worker already. The tests about threads choose their own number.
    for threads in ("BANDOLER_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keeps the garbage collector from walking through the libraries again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()


def pytest_collection_modifyitems(items):
    """The window's long tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "ui")


@pytest.fixture(autouse=True)
def warm_processes(request, monkeypatch):
    """Forks the product's processes from a warm server, unless the test is marked `spawns`."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    if can_fork and not request.node.get_closest_marker("spawns"):
        from tests.forking import WarmProcess

        monkeypatch.setattr(multiprocessing.get_context("spawn"), "Process", WarmProcess)
