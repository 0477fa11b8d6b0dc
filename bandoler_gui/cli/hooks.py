"""What the command line borrows from the window, which it may not import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bandoler_gui.study.snapshot import Snapshot


@dataclass(frozen=True)
class WindowHooks:
    open_window: Callable[[Path | None], int]
    write_picture: Callable[[Snapshot, Path], None]
