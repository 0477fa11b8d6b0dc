"""The bytes of a file, a growing file or a pipe, a piece at a time."""

import os
import queue
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from bandoler_gui.errors import BandolerError

STANDARD_INPUT = Path("-")
PIECE_BYTES = 1 << 20
# How long a live source is waited for before the caller is told that nothing is new.
PATIENCE_SECONDS = 0.02
_PIPE_BYTES = 1 << 16


def is_pipe(path: Path) -> bool:
    """Whether the source can be read only once, and may have to be waited for."""
    try:
        return path == STANDARD_INPUT or path.is_fifo() or path.is_char_device()
    except OSError as error:
        raise _unreadable(str(path), error) from None


class Source:
    """One source of bytes. With `follow`, a file is expected to grow and never ends.

    Its first `skipped` rows have been learned before, and are passed over.
    """

    def __init__(
        self, path: Path, *, follow: bool = False, piece_bytes: int = PIECE_BYTES, skipped: int = 0
    ) -> None:
        self.skipped = skipped
        self.rows_read = 0
        self.name = "standard input" if path == STANDARD_INPUT else path.name or str(path)
        self.piece_bytes = piece_bytes
        self.bytes_read = 0
        # Read from the file but still compressed, so not yet part of any row.
        self.bytes_waiting = 0
        # What the bytes were decoded as, once they have been.
        self.encoding: str | None = None
        self.path = path
        self._follow = follow
        self._is_pipe = is_pipe(path)
        self.is_live = follow or self._is_pipe
        if path.is_dir() and not self._is_pipe:
            raise BandolerError(f"{path} is a folder, not a file.")
        try:
            self.size = 0 if self._is_pipe else path.stat().st_size
        except OSError as error:
            raise _unreadable(str(path), error) from None

    @property
    def bytes_used(self) -> int:
        return self.bytes_read - self.bytes_waiting

    @property
    def is_spent(self) -> bool:
        """Whether this is a finite file whose last piece has been read."""
        return not self.is_live and self.bytes_used == self.size

    def head(self, size: int) -> bytes:
        """The first bytes of a finite file. A live source shows none, as they would be lost."""
        if self.is_live:
            return b""
        try:
            with self.path.open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def report_progress(self, done: int, total: int) -> None:
        """For a file that a library reads, so that `pieces` is not used."""
        self.bytes_read = self.size * done // max(total, 1)

    def pieces(self) -> Generator[bytes]:
        """The bytes in order. An empty piece says that a live source has no more just now."""
        try:
            yield from self._from_pipe() if self._is_pipe else self._from_file()
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def _from_file(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while (piece := file.read(self.piece_bytes)) or self._follow:
                self.bytes_read += len(piece)
                if not piece:
                    self._check_still_growing(file)
                    time.sleep(PATIENCE_SECONDS)
                yield piece

    def _check_still_growing(self, file: BinaryIO) -> None:
        now = self.path.stat()
        if now.st_size < self.bytes_read or not os.path.samestat(now, os.fstat(file.fileno())):
            raise BandolerError(
                f"{self.name} was truncated or replaced while it was being followed. "
                "Only a file that grows at its end can be followed."
            )

    def _from_pipe(self) -> Iterator[bytes]:
        pump = _Pump(self.path)
        pump.start()
        try:
            ended = False
            while not ended:
                piece, ended = pump.collect(self.piece_bytes)
                yield piece
                if piece and not ended and len(piece) < self.piece_bytes:
                    yield b""
        finally:
            pump.stop()


class _Pump(threading.Thread):
    """Reads a pipe on a thread, since not every system can poll one."""

    def __init__(self, path: Path) -> None:
        super().__init__(name="pipe reader", daemon=True)
        self._path = path
        self._arrived: queue.Queue[bytes | OSError] = queue.Queue(PIECE_BYTES // _PIPE_BYTES)
        self._unwanted = False

    def run(self) -> None:
        try:
            if self._path == STANDARD_INPUT:
                # A thread that waits inside the buffered reader would abort Python's exit.
                self._drain(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
            else:
                with self._path.open("rb", buffering=0) as pipe:
                    self._drain(pipe)
        except OSError as error:
            self._arrived.put(error)

    def _drain(self, pipe: BinaryIO) -> None:
        while not self._unwanted:
            part = pipe.read(_PIPE_BYTES)
            self._arrived.put(part)
            if not part:
                return

    def collect(self, wanted: int) -> tuple[bytes, bool]:
        """What arrives in a short wait, up to about `wanted` bytes, and whether the pipe ended."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        piece = bytearray()
        with suppress(queue.Empty):
            while len(piece) < wanted:
                part = self._arrived.get(timeout=max(0, deadline - time.monotonic()))
                if isinstance(part, OSError):
                    raise part
                if not part:
                    return bytes(piece), True
                piece += part
        return bytes(piece), False

    def stop(self) -> None:
        self._unwanted = True
        # Making room lets a thread that waits to deliver see that it is no longer wanted.
        with suppress(queue.Empty):
            while True:
                self._arrived.get_nowait()


def _unreadable(name: str, error: OSError) -> BandolerError:
    if isinstance(error, FileNotFoundError):
        return BandolerError(f"{name}: there is no such file.")
    return BandolerError(f"{name} cannot be read: {error.strerror or error}.")
