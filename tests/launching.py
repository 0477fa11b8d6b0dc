"""Starts programs as a shell would, on a display of the test's own or on none."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

PATIENCE = 240
needs_xvfb = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="It needs Xvfb and xdotool."
)


def environment(**changes):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if name not in hidden} | changes


def run(command, cwd=None, **changes):
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run(command, cwd=cwd, env=environment(**changes), **options)


@contextmanager
def running(command, stop, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            stop(process)


@contextmanager
def virtual_display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with running(command, subprocess.Popen.terminate, stdout=subprocess.PIPE) as server:
        yield f":{server.stdout.readline().strip()}"


def wait_for(program, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert program.poll() is None, program.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.1)


def press(program, display, title, *keys):
    """Wait for the window that has this in its title, and press the keys in it."""
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    wait_for(program, lambda: not run(search, DISPLAY=display).returncode)
    run([*search, "windowfocus", "--sync"], DISPLAY=display)
    for key in keys:
        run(["xdotool", "sleep", "0.5", "key", key], DISPLAY=display)
