"""Reads and writes networks, in the format that a file's extension names."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bandoler_gui.data.decoding import decoded
from bandoler_gui.data.source import Source
from bandoler_gui.data.wording import listed
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.atomic import write_atomically
from bandoler_gui.formats.bif_reader import parse_bif
from bandoler_gui.formats.bif_writer import format_bif
from bandoler_gui.network.network import Network

_LONGEST_TEXT = 1 << 28


@dataclass(frozen=True)
class NetworkFormat:
    # From the text and the file's name, which is for messages.
    parse: Callable[[str, str], Network]
    # To the text and notes on what had to change.
    format: Callable[[Network], tuple[str, tuple[str, ...]]]


FORMATS = {".bif": NetworkFormat(parse_bif, format_bif)}


def is_network_file(path: Path) -> bool:
    return _extension(path) in FORMATS


def read_network(path: Path) -> Network:
    source = Source(path)
    parse = _format_of(path).parse
    text = ""
    for piece in decoded(source, notes=[]):
        text += piece
        if len(text) > _LONGEST_TEXT:
            raise BandolerError(f"{source.name} is larger than {_LONGEST_TEXT >> 20} MB.")
    if not text.strip():
        raise BandolerError(f"{source.name} is empty.")
    return parse(text, source.name)


def write_network(network: Network, path: Path) -> tuple[str, ...]:
    """Writes the file whole or not at all, and returns notes on what had to change."""
    check_writable(path)
    text, notes = _format_of(path).format(network)
    data = text.encode()
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
    return notes


def check_writable(path: Path) -> None:
    """Raises `BandolerError` now if `write_network` is sure to refuse the path later."""
    _format_of(path)
    try:
        if not path.parent.is_dir():
            raise BandolerError(f"{path} cannot be written: there is no folder {path.parent}.")
        if path.is_dir():
            raise BandolerError(f"{path} cannot be written: it is a folder.")
    except OSError as error:
        raise BandolerError(f"{path} cannot be written: {error.strerror or error}.") from None


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _format_of(path: Path) -> NetworkFormat:
    if not is_network_file(path):
        raise BandolerError(
            f"{path}: the extension names no network format. Use {listed(list(FORMATS))}."
        )
    return FORMATS[_extension(path)]
