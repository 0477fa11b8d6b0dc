"""Writes the newest snapshot to files, in the window's process so that a crash cannot stop it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.atomic import write_atomically
from bandoler_gui.formats.network_files import write_network
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.canvas.render import render_png
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.file_dialogs import ask_to_write
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.toolbar import progress_text

# Writes a snapshot, and returns notes on what it had to change.
Writer = Callable[[Snapshot, Path], Sequence[str]]


class Exporter:
    def __init__(
        self, window: QWidget, study: RemoteStudy, scene: NetworkScene, notice: Notice
    ) -> None:
        self._window = window
        self._study = study
        self._scene = scene
        self._notice = notice

    def export_network(self) -> None:
        self._export("network", ".bif", lambda shown, path: write_network(shown.network, path))

    def export_picture(self) -> None:
        self._export("picture", ".png", self._write_picture)

    def _write_picture(self, snapshot: Snapshot, path: Path) -> Sequence[str]:
        write_atomically(path, render_png(snapshot, self._scene.placement.positions))
        return ()

    def _export(self, what: str, suffix: str, write: Writer) -> None:
        ask_to_write(
            self._window,
            f"Export the {what}",
            what.capitalize(),
            suggested_path(self._study, suffix),
            lambda path: self._write(what, write, path),
        )

    def _write(self, what: str, write: Writer, path: Path) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        try:
            notes = list(write(snapshot, path))
        except BandolerError as error:
            self._notice.warn(error)
            return
        if snapshot.has_table and not snapshot.finished:
            notes.insert(0, f"It rests on {progress_text(snapshot)}.")
        self._notice.tell("\n".join([f"Exported the {what} to {path}", *notes]))


def suggested_path(study: RemoteStudy, suffix: str) -> Path:
    """Beside the table and named after it, but never the open file itself."""
    source = study.source.paths[0] if study.source.paths else Path.cwd() / "example"
    path = source.with_suffix(suffix)
    return path.with_stem(f"{path.stem}-copy") if path == source else path
