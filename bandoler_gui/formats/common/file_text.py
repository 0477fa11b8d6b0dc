"""Reads the text of a network or knowledge file, and says which encoding to ask for."""

import codecs
import re
from contextlib import closing, suppress
from pathlib import Path

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.readers.decoding import text_pieces
from bandoler_gui.data.readers.source import Source, is_pipe
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.text_files import open_text

_XML_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""", re.IGNORECASE)


def read_text(path: Path, longest: int, notes: list[str], encoding: str | None) -> str:
    """The file's whole text, or a start of it that is longer than `longest`."""
    source, text = Source(path), ""
    # `ImportOptions` refuses a name that is no text encoding.
    chosen = ImportOptions(encoding=encoding or _xml_encoding(source)).encoding
    with closing(text_pieces(source, notes, chosen)) as pieces:
        for piece in pieces:
            text += piece
            if len(text) > longest:
                break
    return text


def unless_unicode(path: Path, encoding: str | None) -> str | None:
    """An encoding that was chosen for other files too, or None where it must not apply to this one.

    A Unicode file stays Unicode, a Unicode encoding needs no choosing, and a pipe allows no look.
    """
    if not encoding or codecs.lookup(encoding).name.startswith("utf") or is_pipe(path):
        return None
    with suppress(BandolerError), Source(path).open() as file, open_text(file, path.name) as text:
        if text.encoding.startswith("utf"):
            return None
    return encoding


def _xml_encoding(source: Source) -> str | None:
    """The encoding that an XML file declares. Tools put ASCII or Latin-1 there by habit."""
    if found := _XML_ENCODING.match(source.head(200)):
        with suppress(LookupError):
            if (declared := codecs.lookup(found[1].decode()).name) not in ("ascii", "iso8859-1"):
                return unless_unicode(source.path, declared)
    return None
