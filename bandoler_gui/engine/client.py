"""The window's handle on the engine's process."""

import multiprocessing
import threading
from itertools import count
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue

from bandoler_gui.engine.messages import Crashed, Event, Request


class Engine:
    """Starts the process at once, so that it warms up while the expert chooses a table.

    Neither `send` nor `poll` blocks. After a crash, the next request starts a new process.
    """

    def __init__(self) -> None:
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._ids = count(1)
        self._link = _Link(self._events)

    @property
    def pid(self) -> int | None:
        return self._link.process.pid

    def send(self, request: Request) -> int:
        """Queue a request, and return the id that its answer will carry."""
        if self._link.ended.is_set():
            self._link.close()
            self._link = _Link(self._events)
        self._link.requests.put((request_id := next(self._ids), request))
        return request_id

    def poll(self) -> list[Event]:
        """The events since the last call, oldest first."""
        events = []
        try:
            while True:
                events.append(self._events.get_nowait())
        except Empty:
            return events

    def close(self) -> None:
        self._link.close()


class _Link:
    """One process, with a thread for each direction so that a full pipe stalls no caller."""

    def __init__(self, events: SimpleQueue[Event]) -> None:
        self.requests: SimpleQueue[tuple[int, Request] | None] = SimpleQueue()
        self.ended = threading.Event()
        self._events = events
        self._closing = False
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._send, self._receive)
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closing = True
        self.requests.put(None)
        # A file that it is writing replaces the old one whole or not at all.
        self.process.kill()
        self.process.join()
        for thread in self._threads:
            thread.join()
        self._pipe.close()

    def _send(self) -> None:
        try:
            while (request := self.requests.get()) is not None:
                self._pipe.send(request)
        except OSError:
            return  # The receiving thread reports the death.

    def _receive(self) -> None:
        try:
            while True:
                self._events.put(self._pipe.recv())
        except (EOFError, OSError):
            self.ended.set()
            if not self._closing:
                self._events.put(Crashed("The engine's process ended unexpectedly."))


def _serve(pipe: Connection) -> None:
    # Imported here so that the window's process never loads the compiler.
    from bandoler_gui.engine.server import serve

    serve(pipe)
