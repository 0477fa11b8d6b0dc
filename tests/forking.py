"""Processes that are forked from one warm server, in place of those that the product spawns.

Each test still has an engine process of its own, which it may kill, but does not wait seconds for
it to import its libraries and load its kernels.
"""

import multiprocessing
import os
from contextlib import chdir
from functools import cache
from multiprocessing import context, forkserver
from pathlib import Path


class WarmProcess(context.ForkServerProcess):
    """Like a spawned process, it has its parent's environment variables, and not the server's."""

    def start(self):
        _start_server()
        self._environment = dict(os.environ)
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self._environment)
        super().run()


@cache
def _start_server():
    multiprocessing.set_forkserver_preload(["tests.warm_engine", __name__])
    # The server looks for those modules in its working directory.
    with chdir(Path(__file__).parents[1]):
        forkserver.ensure_running()
