"""Asks another process to read a table, so that no file can freeze or crash the window."""

from PySide6.QtCore import QObject, QTimer, Signal

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.engine.client import WorkerProcess
from bandoler_gui.engine.messages import Crashed

_POLL_MS = 20
_STOPPED = "The reader stopped on this file. It may be damaged or too large."


class RemotePreview(QObject):
    """A dialog's source of previews. It sends one request at a time, and emits the newest."""

    # With the server's answer.
    arrived = Signal(object)
    # With a sentence, if the server's process died instead.
    stopped = Signal(str)

    def __init__(self, parent: QObject, server: str, subject: object) -> None:
        """`server` is as for a `WorkerProcess`. Each request is the `subject` and some options."""
        super().__init__(parent)
        self.is_busy = False
        self._subject = subject
        self._worker = WorkerProcess[tuple[object, ImportOptions], object](server)
        self._waiting: ImportOptions | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def ask(self, options: ImportOptions) -> None:
        """Ask for a preview under these options. After `close`, it does nothing."""
        if self.is_busy:
            self._waiting = options
        elif self._timer.isActive():
            self.is_busy = True
            self._worker.send((self._subject, options))

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    def _poll(self) -> None:
        for answer in self._worker.poll():
            self.is_busy = False
            waiting, self._waiting = self._waiting, None
            if waiting is not None:
                self.ask(waiting)
            elif isinstance(answer, Crashed):
                self.stopped.emit(_STOPPED)
            else:
                self.arrived.emit(answer)
