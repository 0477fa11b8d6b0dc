"""Opens bytes as text: the one place where a file is inflated and its encoding is found."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import cast

from bandoler_gui.support.errors import BandolerError

# Any other has to be chosen: a few accents cannot tell code pages apart.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32"]
_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 1 << 16
# A file's first accent is looked for in this many blocks, which make 256 MB.
_SAMPLED_BLOCKS = 4096

_Bytes = io.BufferedReader | gzip.GzipFile


@contextmanager
def open_text(
    file: io.BufferedReader, name: str, encoding: str | None = None
) -> Iterator[io.TextIOWrapper]:
    """The text of an open file or pipe, plain or gzip, with `\\n` for every line end.

    Bytes that are not such text raise a `BandolerError` that calls the file `name`.
    """
    data = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
    try:
        encoding = encoding or _encoding_of(_sample(data, can_seek=file.seekable()), name)
        codec = codecs.lookup(encoding).name
        with io.TextIOWrapper(data, "utf-8-sig" if codec == "utf-8" else codec) as text:
            try:
                yield text
            except UnicodeError as error:
                place = f"{name}, line {_line_of(error, data)}" if file.seekable() else name
                raise BandolerError(
                    f"{place}: the text is not {codec}. Choose another encoding (--encoding)."
                ) from None
    except EOFError:
        raise BandolerError(f"{name}: the gzip data are cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise BandolerError(f"{name}: the gzip data are damaged.") from None


def as_it_comes(text: io.TextIOWrapper) -> Iterator[str]:
    """An unread text in parts, each as soon as it has come. `read` would wait for a full part."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(text.encoding)(), True)
    while block := cast("_Bytes", text.buffer).read1(_BLOCK_BYTES):
        yield decoder.decode(block)
    yield decoder.decode(b"", final=True)


def _encoding_of(sample: bytes, name: str) -> str:
    # Imported late, since it takes a while to load.
    from charset_normalizer import from_bytes

    # The library scores text as prose, and takes a table's symbols for noise. With a `chunk_size`
    # of 0 it scores nothing: a byte-order mark decides, then valid UTF-8, then whatever decodes.
    match = from_bytes(sample, steps=1, chunk_size=0, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise BandolerError(f"{name} is a binary file, or needs its encoding chosen (--encoding).")
    return match.encoding


def _sample(data: _Bytes, *, can_seek: bool) -> bytes:
    """Bytes that show the encoding: a file's first that are not ASCII, or else its start."""
    sample = b""
    if can_seek:
        # Damage is reported when the reading comes to it.
        with suppress(EOFError, gzip.BadGzipFile, zlib.error):
            blocks = islice(iter(partial(data.read, _BLOCK_BYTES), b""), _SAMPLED_BLOCKS)
            sample = next((block for block in blocks if not block.isascii()), b"")
            sample += next(blocks, b"")
        data.seek(0)
    sample = sample or data.peek(_BLOCK_BYTES)
    # The sample may stop inside a character. UTF-16 and UTF-32 are cut back by whole units.
    whole = sample if b"\0" in sample else sample.rstrip(bytes(range(128, 256)))
    while b"\0" in whole and not whole[-2:].isascii():
        whole = whole[:-4]
    return sample if whole.isascii() else whole


def _line_of(error: UnicodeError, data: _Bytes) -> int:
    """The number of the line in which the decoding has just failed."""
    left, line = data.tell(), 1
    if isinstance(error, UnicodeDecodeError):
        left -= len(error.object) - error.start
    data.seek(0)
    while left > 0 and (block := data.read1(min(left, _BLOCK_BYTES))):
        left, line = left - len(block), line + block.count(b"\n")
    return line
