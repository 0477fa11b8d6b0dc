"""A study's sources of rows, one after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bandoler_gui.counts.workers import Pulse
from bandoler_gui.data.block import Block
from bandoler_gui.data.feed import Feed
from bandoler_gui.data.joining import joined_blocks
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.schema import Schema
from bandoler_gui.data.table import Table, TableFeed
from bandoler_gui.errors import BandolerError
from bandoler_gui.network.arrays import Flags
from bandoler_gui.phrases import listed
from bandoler_gui.study.settings import DEFAULT_MEMORY_MB, Settings
from bandoler_gui.study.sources import Rows, feed_of

_SKIPPED_AT_ONCE = 50_000


@dataclass(frozen=True)
class Stream:
    """Where a stream's rows come from, so that it can be taken up again."""

    # Empty if they cannot be read twice.
    paths: tuple[str, ...]
    # Each file's size when it was opened.
    sizes: tuple[int, ...]
    follow: bool


@dataclass(frozen=True, eq=False)
class SupplyState:
    title: str
    notes: tuple[str, ...]
    choices: ImportOptions
    # The rows of the sources before the present one.
    earlier_rows: int
    # A table's rows to come, in their usual order, under `schema`.
    rest: Block
    schema: Schema
    stream: Stream | None


class Supply:
    """The rows' places run on from one source to the next."""

    def __init__(self, feed: Feed, stream: Stream | None) -> None:
        self.feed, self._stream = feed, stream
        self.title, self.choices = feed.title, feed.choices
        self._earlier_notes: tuple[str, ...] = ()
        self._earlier_rows = 0
        self.total_rows = feed.total_rows

    @classmethod
    def open(cls, rows: Rows, settings: Settings, pulse: Pulse, *, follow: bool) -> "Supply":
        feed = feed_of(rows, settings, pulse, follow=follow)
        return cls(feed, _stream_of(feed, rows, follow))

    @classmethod
    def resume(cls, state: SupplyState, rows: int, settings: Settings, pulse: Pulse) -> "Supply":
        """Go on after `rows` rows. A stream that is gone just has no more."""
        feed, notes = _reopened(state, rows - state.earlier_rows, settings, pulse)
        supply = cls(feed, None if isinstance(feed, TableFeed) else state.stream)
        supply.title, supply.choices = state.title, state.choices
        supply._earlier_notes, supply._earlier_rows = state.notes + notes, state.earlier_rows
        supply.total_rows = rows + len(state.rest) if isinstance(feed, TableFeed) else None
        return supply

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self._earlier_notes, *self.feed.notes)))

    @property
    def is_stream(self) -> bool:
        return self._stream is not None

    @property
    def source_rows(self) -> int | None:
        """The length of the present source, if it is a table."""
        return None if self.total_rows is None else self.total_rows - self._earlier_rows

    def extend(
        self, rows: Rows, schema: Schema, taken: int, settings: Settings, pulse: Pulse
    ) -> None:
        if isinstance(rows, Table) and rows.schema.variables != schema.variables:
            raise BandolerError(f"{rows.title} does not have this study's columns and states.")
        feed = feed_of(rows, settings, pulse, continuing=schema)
        self._earlier_notes, self._earlier_rows = self.notes, taken
        self.feed, self._stream = feed, _stream_of(feed, rows, follow=False)
        self.total_rows = None if feed.total_rows is None else taken + feed.total_rows

    def take(self, rows: int) -> Block:
        return self._placed(self.feed.take(rows))

    def peek(self, rows: int) -> tuple[Block, Schema]:
        block, schema = self.feed.peek(rows)
        return self._placed(block), schema

    def bring_forward(self, select: Callable[[Block], Flags]) -> None:
        self.feed.bring_forward(lambda block: select(self._placed(block)))

    def state(self, schema: Schema, *, finished: bool) -> SupplyState:
        rest, stream = joined_blocks([], schema), None if finished else self._stream
        if isinstance(self.feed, TableFeed) and not finished:
            rest, schema = self.feed.rest, self.feed.schema
        return SupplyState(
            self.title, self.notes, self.choices, self._earlier_rows, rest, schema, stream
        )

    def _placed(self, block: Block) -> Block:
        if block.places is None or not self._earlier_rows:
            return block
        return replace(block, places=block.places + self._earlier_rows)


def _stream_of(feed: Feed, rows: Rows, follow: bool) -> Stream | None:
    if isinstance(feed, TableFeed):
        return None
    given = (
        [rows] if isinstance(rows, str | Path) else rows if isinstance(rows, list | tuple) else []
    )
    paths = [Path(path).absolute() for path in given]
    if not all(path.is_file() for path in paths):
        paths = []
    return Stream(tuple(map(str, paths)), tuple(path.stat().st_size for path in paths), follow)


def _reopened(
    state: SupplyState, taken: int, settings: Settings, pulse: Pulse
) -> tuple[Feed, tuple[str, ...]]:
    held = TableFeed(Table(state.title, state.schema, state.rest), shuffle_seed=None)
    if (stream := state.stream) is None:
        return held, ()
    paths = [Path(path) for path in stream.paths]
    sizes = [path.stat().st_size if path.is_file() else -1 for path in paths]
    if stream.follow and sizes:
        sizes[-1] = min(sizes[-1], stream.sizes[-1])
    if paths and tuple(sizes) == stream.sizes:
        one_pass = replace(settings, memory=settings.memory or DEFAULT_MEMORY_MB)
        feed = feed_of(paths, one_pass, pulse, follow=stream.follow, continuing=state.schema)
        while taken and (skipped := len(feed.take(min(taken, _SKIPPED_AT_ONCE)))):
            pulse()
            taken -= skipped
        if not taken:
            return feed, ()
        feed.close()
    source = listed([path.name for path in paths]) or "The stream"
    return held, (f"{source} is gone or has changed. To learn more, add rows to this study.",)
