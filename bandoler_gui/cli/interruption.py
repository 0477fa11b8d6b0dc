"""Ctrl+C while learning: the first asks for a stop that keeps the results, and a second quits."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bandoler_gui.support.errors import CancelledError

# The status by which shells know that Ctrl+C cut a command short.
INTERRUPTED = 130
_STOPPING = b"\nStopping, and keeping what has been learned. Press Ctrl+C again to quit at once.\n"


class Interruption:
    """Whether Ctrl+C has been pressed, and a study's `poll_cancel` that cancels its work if so."""

    def __init__(self) -> None:
        self.requested = False
        self._may_cancel = False

    def poll_cancel(self) -> None:
        """Cancels the work in hand, if that is allowed and Ctrl+C has been pressed."""
        if self.requested and self._may_cancel:
            raise CancelledError("Stopped by Ctrl+C.")

    @contextmanager
    def cancelling(self) -> Iterator[None]:
        """A block that Ctrl+C ends early, when the study next calls `poll_cancel`."""
        self._may_cancel = True
        try:
            with suppress(CancelledError):
                yield
        finally:
            self._may_cancel = False

    @contextmanager
    def listening(self, *, is_stream: bool) -> Iterator[None]:
        """A block in which the first Ctrl+C only sets `requested`."""
        previous = signal.getsignal(signal.SIGINT)
        # A script's background job ignores Ctrl+C, but a stream may have no other end.
        is_ignored = previous == signal.SIG_IGN and not is_stream
        if is_ignored or threading.current_thread() is not threading.main_thread():
            yield
            return

        def note(*_: object) -> None:
            self.requested = True
            signal.signal(signal.SIGINT, previous)
            # Not `print`, which this signal may have interrupted.
            with suppress(OSError):
                os.write(2, _STOPPING)

        signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
