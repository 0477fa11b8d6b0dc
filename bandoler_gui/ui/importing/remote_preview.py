"""Asks another process for previews, so that no file can freeze or crash the window."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.ui.importing.preview import TablePreview
from bandoler_gui.ui.importing.worker import Worker

_POLL_MS = 20
_STOPPED = "The reader stopped on this file. It may be damaged or too large."


class RemotePreview(QObject):
    """One request is under way at a time, and only the answer to the newest is passed on."""

    # With the Preview.
    arrived = Signal(object)

    def __init__(self, parent: QObject, paths: tuple[Path, ...]) -> None:
        super().__init__(parent)
        self._paths = paths
        self._worker: Worker | None = None
        self._waiting: ImportOptions | None = None
        self._sheets: tuple[str, ...] = ()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, options: ImportOptions) -> None:
        if self.is_busy:
            self._waiting = options
            return
        self._worker = self._worker or Worker(self._paths)
        self._worker.send(options)
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        if self._worker:
            self._worker.close()
            self._worker = None

    def _poll(self) -> None:
        try:
            preview = self._worker.answer() if self._worker else None
        except (EOFError, OSError):
            self.close()
            # Another sheet may still be readable.
            preview = TablePreview(sheets=self._sheets, error=_STOPPED)
        if preview is None:
            return
        self._timer.stop()
        self._sheets = preview.sheets
        waiting, self._waiting = self._waiting, None
        if waiting is None:
            self.arrived.emit(preview)
        else:
            self.ask(waiting)
