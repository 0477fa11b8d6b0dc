"""Writes the picture of a network, with or without a display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.output_files import write_atomically
from bandoler_gui.ui.canvas.render import Picture


def write_picture(snapshot: Snapshot, path: Path) -> None:
    """Write the whole network and its legend as PNG, SVG or PDF, by the path's ending."""
    if QApplication.instance() is None:
        # The offscreen platform finds no fonts on Windows, where there is always a display.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        QApplication(["bandoler", "-platform", platform])
    write_atomically(path, Picture(snapshot).as_file(path))
