"""Turns a source's bytes into text, whatever its compression, encoding and line ends."""

import codecs
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain

from bandoler_gui.data.source import Source
from bandoler_gui.errors import BandolerError

_GZIP = b"\x1f\x8b"
# May follow the data where a file was filled up to a whole block. gzip itself skips it.
_PADDING = b"\0"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_KINDS = (
    (b"PK\x03\x04", "a workbook (xlsx or ods) or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (xls) or another Office file"),
    (b"PAR1\x15", "a Parquet file"),
    (b"%PDF-", "a PDF file"),
    (b"\x89PNG", "a picture"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}


def decoded(source: Source, notes: list[str], encoding: str | None = None) -> Generator[str]:
    """The text in pieces, with `\\n` for every line end. An empty piece means "none just now"."""
    with closing(source.pieces()) as raw:
        pieces = _with_long_head(raw)
        for head in pieces:
            if not head:
                yield ""
            elif head.startswith(_GZIP):
                inflated = _with_long_head(_inflated(chain([head], pieces), source))
                yield from _as_text(inflated, source, notes, encoding)
            else:
                yield from _as_text(chain([head], pieces), source, notes, encoding)


def _with_long_head(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, with enough of them in the first piece to recognise a signature."""
    head = b""
    for piece in pieces:
        head += piece
        if len(head) >= 4:
            break
        yield b""
    yield head
    yield from pieces


def _inflated(pieces: Iterator[bytes], source: Source) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wbits=31)
    try:
        for piece in pieces:
            if not piece:
                yield b""
            if inflater.eof:
                piece = piece.lstrip(_PADDING)
            while piece:
                if inflater.eof:
                    inflater = zlib.decompressobj(wbits=31)
                # The limit keeps a highly compressed piece from filling the memory.
                part = inflater.decompress(piece, source.piece_bytes)
                piece = inflater.unconsumed_tail
                if inflater.eof:
                    piece = inflater.unused_data.lstrip(_PADDING)
                source.bytes_waiting = len(piece)
                if part:
                    yield part
    except zlib.error:
        raise BandolerError(f"{source.name}: the gzip data are damaged.") from None
    if not inflater.eof:
        raise BandolerError(f"{source.name}: the gzip data are cut short.")


def _as_text(
    pieces: Iterator[bytes], source: Source, notes: list[str], chosen: str | None
) -> Iterator[str]:
    decoder, name, line = None, source.name, 1
    note = f"{name} is not UTF-8; its accented letters were read as Windows-1252."
    # None stands for the end, where the decoder gives up what it has held back.
    for piece in chain(pieces, [None]):
        if decoder is None:
            if not piece:
                yield ""
                continue
            source.encoding = chosen or _encoding_of(piece[:4096])
            decoder = _decoder_for(piece, name, source.encoding, strict=chosen is not None)
        try:
            text = decoder.decode(piece or b"", final=piece is None)
        except UnicodeError as error:
            if chosen:
                line += (piece or b"").count(b"\n", 0, getattr(error, "start", 0))
                raise BandolerError(
                    f"{name}, line {line}: the text is not {chosen}. Choose another encoding."
                ) from None
            raise BandolerError(f"{name}: the Unicode text is damaged or cut short.") from None
        if "\0" in text:
            raise _binary(name)
        if chosen:
            text = text.removeprefix("\ufeff") if line == 1 else text
            line += text.count("\n")
            # A few codecs let through halves of surrogate pairs, which are no text.
            text = text.encode(errors="replace").decode()
        # Mending byte by byte also reads a file whose first accent comes late.
        if not text.isascii() and _STRAY_BYTE.search(text):
            text = text.translate(_WINDOWS_1252)
            if note not in notes:
                source.encoding = None
                notes.append(note)
        yield text


def _decoder_for(
    head: bytes, name: str, encoding: str, *, strict: bool
) -> io.IncrementalNewlineDecoder:
    for signature, kind in _BINARY_KINDS:
        if head.startswith(signature):
            raise BandolerError(f"{name} is {kind}, not text.")
    head = head[:4096]
    if not strict and len(_CONTROL.findall(head.decode(encoding, "replace"))) > len(head) // 100:
        raise _binary(name)
    errors = "surrogateescape" if encoding == "utf-8-sig" and not strict else "strict"
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"


def _binary(name: str) -> BandolerError:
    return BandolerError(f"{name} is a binary file, not text.")
