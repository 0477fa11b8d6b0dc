"""Turns an unexpected error into a report that can be copied, and lets the work go on."""

import platform
import sys
import traceback
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from types import TracebackType

from PySide6.QtCore import QTimer, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bandoler_gui.ui.widgets.controls import button, configure, label
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import column, row
from bandoler_gui.ui.widgets.notice import Notice

_MESSAGE = "Something went wrong in the window. Your work is still here, and can be saved."


def versions() -> str:
    """One line with the versions of BANDOLER, Python, Qt and the system."""
    own = "from source"
    with suppress(PackageNotFoundError):
        own = version("bandoler-gui")
    python, system = platform.python_version(), platform.platform()
    return f"BANDOLER {own}, Python {python}, Qt {qVersion()}, {system}"


class ErrorReporter:
    """The window's `sys.excepthook`, which offers a report once for each distinct error."""

    def __init__(self, window: QWidget, notice: Notice) -> None:
        self._window = window
        self._notice = notice
        self._seen: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        report = "".join(traceback.format_exception(kind, error, trace))
        # A fault in painting comes again with each frame, and with the notice about it.
        if report in self._seen:
            return
        self._seen.add(report)
        if sys.stderr:
            sys.stderr.write(report)
        offer = ("Show the report", lambda: ReportDialog(self._window, report).open())
        QTimer.singleShot(0, self._notice, lambda: self._notice.warn(_MESSAGE, offer))


class ReportDialog(Dialog):
    """The dialog that shows a traceback, to be copied."""

    def __init__(self, parent: QWidget, report: str) -> None:
        super().__init__(parent, "Error report")
        self.text = configure(QPlainTextEdit(readOnly=True), "Error report")
        self.text.setPlainText(f"{versions()}\n\n{report}")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("Copy the report", self._copy, "primary")
        advice = label(
            "Nothing is sent anywhere. If you report the fault, include this text. "
            "It may hold the names of your files and variables.",
            "muted",
        )
        self.setLayout(
            column(advice, self.text, row(None, self.copy, button("Close", self.accept)), margin=16)
        )
        self.resize(760, 440)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self.copy.setText("Copied")
