"""Reads finite delimited files whole, as one table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bandoler_gui.data.cells import Cells
from bandoler_gui.data.delimited import batches
from bandoler_gui.data.encoding import Encoder
from bandoler_gui.data.joining import joined_blocks
from bandoler_gui.data.source import Source
from bandoler_gui.data.table import Table
from bandoler_gui.data.wording import listed
from bandoler_gui.errors import BandolerError

# Large pieces let pyarrow use every core.
SCAN_PIECE_BYTES = 8 << 20


def read_table(paths: Sequence[Path]) -> Table:
    """The files' rows in order, matched by column name, with every guess told in the notes."""
    sources = [Source(path, piece_bytes=SCAN_PIECE_BYTES) for path in paths]
    title = title_of(sources)
    return encode_whole(title, batches(sources), Encoder(title))


def title_of(sources: Sequence[Source]) -> str:
    if not sources:
        raise BandolerError("No table was given.")
    return listed([source.name for source in sources])


def encode_whole(title: str, parts: Iterable[Cells], encoder: Encoder) -> Table:
    """One table whose new columns are decided on from all of its rows."""
    cells = Cells.joined([part for part in parts if len(part)])
    known = set(encoder.names)
    encoder.admit(cells, [name for name in cells.columns if name not in known], more_to_come=False)
    runs = encoder.encode(cells)
    block = joined_blocks([run.block for run in runs], encoder.schema)
    return Table(title, encoder.schema, block, tuple(note for run in runs for note in run.notes))
