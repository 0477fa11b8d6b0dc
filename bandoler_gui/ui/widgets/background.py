"""Works something out on another thread, so that a large network cannot stall a frame."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from bandoler_gui.support.errors import BandolerError

THREAD_NAME = "background"
_POLL_MS = 15
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class _Job:
    work: Callable[[], Any]
    then: Callable[[Any], object]
    refused: Callable[[BandolerError], object]
    future: Future[Any] = field(default_factory=Future)

    def run(self) -> None:
        try:
            self.future.set_result(self.work())
        except Exception as error:
            self.future.set_exception(error)


class Background(QObject):
    """A worker thread that runs one job at a time, and answers only the newest."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: _Job | None = None
        self._running: _Job | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    def run(
        self,
        work: Callable[[], _Result],
        then: Callable[[_Result], object],
        refused: Callable[[BandolerError], object],
    ) -> None:
        """Do `work` off the window's thread, and call back on it.

        `work` must touch only immutable values.
        """
        self._wanted = _Job(work, then, refused)
        self._timer.start()

    def cancel(self) -> None:
        self._wanted = None

    def _poll(self) -> None:
        if self._running and not self._running.future.done():
            return
        job = self._wanted
        if job and job is not self._running:
            self._running = job
            # A daemon, so that quitting never waits for it.
            threading.Thread(target=job.run, name=THREAD_NAME, daemon=True).start()
            return
        self._timer.stop()
        self._wanted = self._running = None
        if job and isinstance(error := job.future.exception(), BandolerError):
            job.refused(error)
        elif job:
            job.then(job.future.result())
