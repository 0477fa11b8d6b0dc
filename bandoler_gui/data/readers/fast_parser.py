"""Parses regular delimited text quickly, with pyarrow."""

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bandoler_gui.data.cells.cells import ColumnCells
from bandoler_gui.data.readers.records import SPACES
from bandoler_gui.data.readers.sniffing import TextLayout

_QUOTE = ord('"')
_TEXT = pa.dictionary(pa.int32(), pa.string())
# Text of more than two blocks is parsed on several threads.
_BLOCK_BYTES = 1 << 20


def parse_regular(text: str, layout: TextLayout) -> list[ColumnCells] | None:
    """The columns of some whole lines, or None if they need the care of `records`."""
    has_quotes = '"' in text
    if layout.separator == SPACES and not has_quotes:
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    data = text.encode()
    if has_quotes and not _quotes_are_regular(data, layout.separator):
        return None
    names = [str(place) for place in range(layout.width)]
    threaded = len(data) > 2 * _BLOCK_BYTES
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                column_names=names,
                use_threads=threaded,
                block_size=_BLOCK_BYTES if threaded else len(data) + 1,
            ),
            csv.ParseOptions(delimiter=layout.separator, newlines_in_values=has_quotes),
            csv.ConvertOptions(column_types=dict.fromkeys(names, _TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    columns = [ColumnCells.of(column.combine_chunks()) for column in table.columns]
    named = len(layout.names)
    if any(cell.strip() for extra in columns[named:] for cell in extra.texts.to_pylist()):
        return None
    return columns[:named]


def _quotes_are_regular(data: bytes, separator: str) -> bool:
    """Whether every quote opens a cell, closes one or is doubled. pyarrow lets others pass."""
    if separator == SPACES and any(run in data for run in (b"  ", b"\t", b" \n", b"\n ")):
        return False
    octets = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(octets == _QUOTE)
    is_edge = np.zeros(256, np.bool_)
    is_edge[[_QUOTE, ord(separator), ord("\n")]] = True
    # Before the first byte, index -1 finds the last line end, which serves as well.
    before, after = octets[quotes[0::2] - 1], octets[quotes[1::2] + 1]
    return len(quotes) % 2 == 0 and bool(is_edge[before].all() and is_edge[after].all())
