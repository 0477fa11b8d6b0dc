"""Asks another process for previews, so that no file can freeze or crash the window."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.engine.client import WorkerProcess
from bandoler_gui.engine.messages import Crashed
from bandoler_gui.ui.importing.preview import TablePreview

_SERVER = "bandoler_gui.ui.importing.previewing:serve"
_POLL_MS = 20
_STOPPED = "The reader stopped on this file. It may be damaged or too large."


class RemotePreview(QObject):
    """The dialog's source of previews. It sends one request at a time, and emits the newest."""

    # With the TablePreview.
    arrived = Signal(object)

    def __init__(self, parent: QObject, paths: tuple[Path, ...]) -> None:
        super().__init__(parent)
        self.is_busy = False
        self._paths = paths
        self._worker = WorkerProcess[tuple[tuple[Path, ...], ImportOptions], TablePreview](_SERVER)
        self._waiting: ImportOptions | None = None
        self._sheets: tuple[str, ...] = ()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def ask(self, options: ImportOptions) -> None:
        """Ask for a preview under these options. After `close`, it does nothing."""
        if self.is_busy:
            self._waiting = options
        elif self._timer.isActive():
            self.is_busy = True
            self._worker.send((self._paths, options))

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    def _poll(self) -> None:
        for preview in self._worker.poll():
            if isinstance(preview, Crashed):
                # Another sheet may still be readable.
                preview = TablePreview(sheets=self._sheets, error=_STOPPED)
            self.is_busy, self._sheets = False, preview.sheets
            waiting, self._waiting = self._waiting, None
            if waiting is None:
                self.arrived.emit(preview)
            else:
                self.ask(waiting)
