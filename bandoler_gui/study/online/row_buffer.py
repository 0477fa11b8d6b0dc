"""Passes rows through the data filter into the counts, and again when the filter changes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import inf

import numpy as np

from bandoler_gui.biases.data_filter import DataFilter
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.joining import joined_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.workers import PollCancel

# Weights fall in this many steps a half-life, since rows of one weight are counted together.
_FADES_A_HALF_LIFE = 4
# After so many half-lives a row counts for too little to be worth keeping.
_HALF_LIVES_KEPT = 8
_REPLAYED_AT_ONCE = 50_000
# What a block costs beside its arrays.
_BLOCK_BYTES = 600


class RowBuffer:
    """Keeps the rows as they came, with their columns in the table's order."""

    def __init__(self, counts: Counts, half_life: int | None) -> None:
        self._counts, self._half_life = counts, half_life
        self.filter = DataFilter()
        # A table's rows are in memory anyway; a stream's are kept within this.
        self.budget_bytes = inf
        self._blocks: deque[Block] = deque()
        self._bytes = 0
        # The kept rows run from `first` to `stop`, numbered from the first that ever came.
        self.first = self.stop = 0
        self.excluded = 0

    @property
    def batches(self) -> tuple[int, ...]:
        """The lengths of the kept blocks, which leave one at a time."""
        return tuple(map(len, self._blocks))

    @property
    def can_replay(self) -> bool:
        """Whether every row that still matters is kept."""
        return not self.first or self._half_life is not None

    def hold(self, blocks: Iterable[Block], stop: int) -> None:
        """Keep these rows instead, as the last of `stop`. The counts follow at the next replay."""
        self._blocks = deque(blocks)
        self._bytes = sum(block.nbytes + _BLOCK_BYTES for block in self._blocks)
        self.first, self.stop = stop - sum(self.batches), stop

    def add(self, block: Block, columns: list[int], count: Callable[[Block], None]) -> None:
        """Take new rows. `count` must append each block that it is given to the counts."""
        if block.row_ids is None:
            block = replace(block, row_ids=np.arange(self.stop, self.stop + len(block)))
        self._pass(block.columns(columns), self.stop, count)
        self.stop += len(block)
        self._blocks.append(block)
        self._bytes += block.nbytes + _BLOCK_BYTES
        useful = _HALF_LIVES_KEPT * self._half_life if self._half_life else inf
        while self._blocks and (
            self._bytes > self.budget_bytes
            or self.stop - self.first - len(self._blocks[0]) > useful
        ):
            oldest = self._blocks.popleft()
            self.first += len(oldest)
            self._bytes -= oldest.nbytes + _BLOCK_BYTES

    def reaches_back(self, data: DataFilter) -> bool:
        """Whether that filter would have treated the rows so far differently."""
        return data.effect_before(self.stop) != self.filter.effect_before(self.stop)

    def check(self, data: DataFilter) -> None:
        if not (self.can_replay or data.drops_all_before(self.first)) and self.reaches_back(data):
            raise BandolerError(
                f"The first {self.first:,} rows are no longer in memory, so what is said of them "
                f'cannot change. Let a new statement hold "from {self.stop}", or end an old one '
                f'with "until {self.stop}".'
            )

    def replay(
        self, schema: Schema, columns: list[int], poll_cancel: PollCancel = lambda: None
    ) -> None:
        """Count the kept rows afresh. A cancel leaves the counts incomplete."""
        with self._counts.recounting():
            self.excluded = 0
            for start, block in self.kept(schema):
                poll_cancel()
                self._pass(block.columns(columns), start, self._counts.append)

    def kept(self, schema: Schema) -> Iterator[tuple[int, Block]]:
        """The kept rows in large blocks, each with the number of rows that came before it."""
        start, batch, rows = self.first, [], 0
        for block in self._blocks:
            batch.append(block)
            rows += len(block)
            if rows >= _REPLAYED_AT_ONCE or start + rows == self.stop:
                yield start, joined_blocks(batch, schema)
                start, batch, rows = start + rows, [], 0

    def _pass(self, block: Block, start: int, count: Callable[[Block], None]) -> None:
        if self._half_life is None:
            self._filter(block, start, count)
            return
        era = self._half_life // _FADES_A_HALF_LIFE
        while len(block):
            if start % era == 0 and self._counts.retained:
                self._counts.fade(0.5 ** (era / self._half_life))
            part = block.rows(0, era - start % era)
            self._filter(part, start, count)
            block, start = block.rows(len(part), len(block)), start + len(part)

    def _filter(self, block: Block, start: int, count: Callable[[Block], None]) -> None:
        self.excluded += len(block)
        for part in self.filter.applied(block, start):
            self.excluded -= len(part)
            count(part)
