"""Runs a command, and finds its peak memory."""

import subprocess
import sys
from collections.abc import Sequence
from typing import IO

# A child's peak starts from its parent's size, so a small process stands between the two.
_MEASURED = (
    sys.executable,
    "-c",
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)",
)


def run_measured(command: Sequence[str], rows: IO[bytes] | None = None) -> tuple[bytes, float]:
    """The one line that it prints, and its peak in MB."""
    run = subprocess.run([*_MEASURED, *command], stdin=rows, stdout=subprocess.PIPE, check=True)
    printed, kilobytes = run.stdout.splitlines()
    return printed, int(kilobytes) / 1024
