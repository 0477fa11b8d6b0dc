"""Writes the newest snapshot to files, in the window's process so that a crash cannot stop it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from bandoler_gui.formats.catalogue import FILE_FORMATS
from bandoler_gui.formats.network_files import write_network
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import write_atomically
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.canvas.render import PICTURE_KINDS, Picture
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.shell.toolbar import progress_text
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.outputs import refusal_to_write
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.file_dialogs import ask_to_write_as, suggested_stem
from bandoler_gui.ui.widgets.notice import Notice

# Writes a snapshot, and returns notes on what it had to change.
Writer = Callable[[Snapshot, Path], Sequence[str]]
_NETWORK_KINDS = {
    found.extensions[0]: found.title + " (arcs only)" * found.structure_only
    for found in FILE_FORMATS
}


class Exporter:
    def __init__(
        self, window: QWidget, study: RemoteStudy, scene: NetworkScene, focus: Focus, notice: Notice
    ) -> None:
        self._window = window
        self._study = study
        self._scene = scene
        self._focus = focus
        self._notice = notice

    def export_network(self) -> None:
        self.export("network", _NETWORK_KINDS, self._write_network)

    def export_picture(self) -> None:
        self.export("picture", PICTURE_KINDS, self._write_picture)

    def copy_picture(self) -> None:
        if snapshot := self._study.snapshot:
            png = Picture(snapshot, (self._scene, self._focus)).png()
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._notice.tell("Copied the picture. You can paste it into a document or a slide.")

    def export(self, what: str, kinds: Mapping[str, str], write: Writer) -> None:
        ask_to_write_as(
            self._window,
            f"Export the {what}",
            kinds,
            suggested_stem(self._study.home, kinds),
            lambda path: self._write(what, write, path),
        )

    def _write_network(self, snapshot: Snapshot, path: Path) -> Sequence[str]:
        network, placed = snapshot.network, self._scene.placement.positions
        positions = {name: placed[name] for name in network.names}
        notes = list(write_network(replace(network, positions=positions), path))
        if hidden := [f"{parent} → {child}" for parent, child in snapshot.not_causal]:
            notes.append(f"The file has an ordinary arc for each hidden cause: {listed(hidden)}.")
        return notes

    def _write_picture(self, snapshot: Snapshot, path: Path) -> Sequence[str]:
        write_atomically(path, Picture(snapshot, (self._scene, self._focus)).as_file(path))
        return ()

    def _write(self, what: str, write: Writer, path: Path) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        if refusal := refusal_to_write(self._study, path):
            self._notice.warn(refusal)
            return
        try:
            notes = list(write(snapshot, path))
        except BandolerError as error:
            self._notice.warn(error)
            return
        text = f"Exported the {what} to {path}"
        if snapshot.has_table and not snapshot.finished:
            text += f"\nIt rests on {progress_text(snapshot)}."
        self._notice.tell(text, notes)
