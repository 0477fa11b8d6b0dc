"""Has the engine write the HTML report, with a way to cancel it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from bandoler_gui.study.report.writing import WriteReport
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.queries.query_widgets import as_of
from bandoler_gui.ui.state.outputs import refusal_to_write
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.file_dialogs import ask_to_write_as
from bandoler_gui.ui.widgets.notice import Notice


class ReportWriter:
    """The Export report action: it asks for a name, and tells of progress in the notice."""

    def __init__(
        self, window: QWidget, study: RemoteStudy, scene: NetworkScene, notice: Notice
    ) -> None:
        self._window, self._study, self._scene, self._notice = window, study, scene, notice

    def choose_and_write(self) -> None:
        stem = self._study.home.with_name(f"{self._study.home.stem}-report")
        ask_to_write_as(self._window, "Export the report", {".html": "Web page"}, stem, self.write)

    def write(self, path: Path) -> None:
        study = self._study
        if refusal := refusal_to_write(study, path):
            self._notice.warn(refusal)
        elif study.editable:
            inquiry = WriteReport(path, study.source.paths, dict(self._scene.placement.positions))
            sent = study.inquire(inquiry, self._written, self._notice.warn)
            self._notice.ask("Writing the report…", offer=("Cancel", partial(self._cancel, sent)))

    def _cancel(self, request_id: int) -> None:
        self._study.withdraw(request_id)
        self._notice.hide()

    def _written(self, path: Path) -> None:
        text = f"Exported the report to {path}\n{as_of(self._study.snapshot)}".strip()
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.absolute()))
        self._notice.ask(text, offer=("Open it", show))
