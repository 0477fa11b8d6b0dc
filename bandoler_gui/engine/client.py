"""The window's handle on the engine's process, and on any other that works for it."""

import multiprocessing
import signal
import threading
from itertools import count
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from bandoler_gui.engine.messages import Crashed, Event, Request

_Request = TypeVar("_Request")
_Event = TypeVar("_Event")


class WorkerProcess(Generic[_Request, _Event]):
    """Another process, which takes requests through a pipe and sends back events.

    Neither `send` nor `poll` blocks. After a crash, the next request starts a new process.
    """

    def __init__(self, server: str) -> None:
        """Start the process. `server` is the "module:function" that is called with its pipe.

        It is a name so that the window never loads that module, with its compiler or parser.
        """
        self._server = server
        self._events: SimpleQueue[_Event | Crashed] = SimpleQueue()
        self._ids = count(1)
        self._link = _Link(server, self._events)

    @property
    def pid(self) -> int | None:
        return self._link.process.pid

    def send(self, request: _Request) -> int:
        """Queue a request, and return the id that its answer will carry."""
        if self._link.ended.is_set() and not self._link.closing:
            self._link.close()
            self._link = _Link(self._server, self._events)
        self._link.requests.put((request_id := next(self._ids), request))
        return request_id

    def poll(self) -> list[_Event | Crashed]:
        """The events since the last call, oldest first."""
        return [self._events.get() for _ in range(self._events.qsize())]

    def close(self) -> None:
        """Kill the process for good. A later request, from a timer say, gets no answer."""
        self._link.close()


class Engine(WorkerProcess[Request, Event]):
    """The process that runs the study. It warms up while the expert chooses a table."""

    def __init__(self) -> None:
        super().__init__("bandoler_gui.engine.server:serve")


class _Link:
    """One process, with a thread for each direction so that a full pipe stalls no caller."""

    def __init__(self, server: str, events: SimpleQueue[Any]) -> None:
        self.requests: SimpleQueue[tuple[int, object] | None] = SimpleQueue()
        self.ended = threading.Event()
        self._events = events
        self.closing = False
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(server, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._send, self._receive)
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self.closing = True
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
            if not self.closing:
                self._events.put(Crashed("The engine's process ended unexpectedly."))


def _serve(server: str, pipe: Connection) -> None:
    # Ctrl+C in a terminal reaches every process, and is the window's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resolve_name(server)(pipe)
