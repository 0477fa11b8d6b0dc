"""A source's text, a piece at a time."""

import io
import re
import threading
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from bandoler_gui.data.readers.source import PATIENCE_SECONDS, Source
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.text_files import as_it_comes, open_text

_BINARY_KINDS = (
    (b"PK\x03\x04", "a workbook (xlsx or ods) or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (xls) or another Office file"),
    (b"PAR1\x15", "a Parquet file"),
    (b"%PDF-", "a PDF file"),
    (b"\x89PNG", "a picture"),
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
# Text is read in small parts, since damage costs the part that it is in.
_PART_CHARACTERS = 1 << 15

_Opening = AbstractContextManager[io.TextIOWrapper]


def text_pieces(source: Source, notes: list[str], encoding: str | None = None) -> Generator[str]:
    """A source's text in pieces. An empty piece says that a live source has no more just now."""
    opening = _open_as_text(source, notes, encoding)
    pieces = _ReaderThread(source, opening).pieces() if source.is_live else _pieces(source, opening)
    with closing(pieces):
        for piece in pieces:
            if "\0" in piece or (not encoding and len(_CONTROL.findall(piece, 0, 4096)) > 40):
                raise BandolerError(
                    f"{source.name} is a binary file, not text. If it is UTF-16 without a "
                    "byte-order mark, choose its encoding (--encoding utf-16-le)."
                )
            if encoding:
                # Some codecs let through a byte-order mark, or halves of surrogate pairs.
                piece = piece.removeprefix("\ufeff").encode(errors="replace").decode()
            yield piece


@contextmanager
def _open_as_text(
    source: Source, notes: list[str], chosen: str | None
) -> Iterator[io.TextIOWrapper]:
    with source.open() as file:
        for signature, kind in _BINARY_KINDS:
            if file.peek().startswith(signature):
                raise BandolerError(f"{source.name} is {kind}, not text.")
        with open_text(file, source.name, chosen) as text:
            if text.encoding == "cp1252" and not chosen:
                # It is not kept as a choice, under which a later file in UTF-8 would be misread.
                notes.append(
                    f"{source.name} is not UTF-8; its accented letters were read as Windows-1252. "
                    "If they look wrong, choose another encoding (--encoding)."
                )
            else:
                source.encoding = chosen or text.encoding
            source.waits_at_end = source.is_followed
            yield text


def _pieces(source: Source, opening: _Opening) -> Generator[str]:
    """The text of a finite file. The source is marked `is_at_end` before its last piece."""
    parts: list[str] = []
    size = min(_PART_CHARACTERS, source.piece_bytes)
    try:
        with opening as text:
            while part := text.read(size):
                if len(parts) * size >= source.piece_bytes:
                    yield _take_text(parts)
                parts.append(part)
    except BandolerError:
        if parts:
            yield _take_text(parts)
        raise
    source.is_at_end = True
    yield _take_text(parts)


class _ReaderThread(threading.Thread):
    """Reads a live source's text on a thread, since not every system can poll a pipe."""

    def __init__(self, source: Source, opening: _Opening) -> None:
        super().__init__(name="text reader", daemon=True)
        self._source, self._opening = source, opening
        self._parts: list[str] = []
        # Released when a piece is full or the text has ended, and when that piece has been taken.
        self._full, self._room = threading.Semaphore(0), threading.Semaphore(0)
        self._ended = False
        self._failure: Exception | None = None

    def run(self) -> None:
        """Collect text, and pause whenever a whole piece is waiting to be taken."""
        size = 0
        try:
            with self._opening as text:
                for part in as_it_comes(text):
                    self._parts.append(part)
                    size += len(part)
                    if size >= self._source.piece_bytes and not self._source.is_closed:
                        size = 0
                        self._full.release()
                        self._room.acquire()
        except Exception as error:
            self._failure = error
        self._ended = True
        self._full.release()

    def pieces(self) -> Generator[str]:
        """The text as it comes, with an empty piece after each short wait for more."""
        self.start()
        try:
            while not self._ended:
                if self._full.acquire(timeout=PATIENCE_SECONDS):
                    piece = _take_text(self._parts)
                    self._room.release()
                    yield piece
                elif self._source.is_caught_up:
                    yield from (_take_text(self._parts), "")
            yield _take_text(self._parts)
            if self._failure:
                raise self._failure
        finally:
            self._source.is_closed = True
            self._room.release()
            if self._source.is_followed:
                # Windows cannot remove a file that is open. A pipe's reader may never wake.
                self.join(10 * PATIENCE_SECONDS)


def _take_text(parts: list[str]) -> str:
    """Removes and joins the parts, but none that another thread appends meanwhile."""
    taken = parts[:]
    del parts[: len(taken)]
    return "".join(taken)
