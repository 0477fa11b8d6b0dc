"""What keeps the whole run quick."""

import multiprocessing

import pytest


@pytest.fixture(autouse=True)
def warm_processes(request, monkeypatch):
    """Forks the product's processes from a warm server, unless the test is marked `spawns`."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    if can_fork and not request.node.get_closest_marker("spawns"):
        from tests.forking import WarmProcess

        monkeypatch.setattr(multiprocessing.get_context("spawn"), "Process", WarmProcess)
