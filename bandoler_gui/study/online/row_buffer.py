"""The raw rows of a study, kept so that they can be counted again."""

from collections import deque
from collections.abc import Iterable, Iterator
from math import inf

from bandoler_gui.data.encoded.block import Block, join_blocks
from bandoler_gui.data.encoded.schema import Schema

# After so many half-lives a row counts for too little to be worth keeping.
_HALF_LIVES_KEPT = 8
_REPLAYED_AT_ONCE = 50_000
# What a block costs beside its arrays.
_BLOCK_BYTES = 600


class RowBuffer:
    """The latest rows as they came, with their columns in the table's order."""

    def __init__(self, half_life: int | None) -> None:
        self._useful_rows = _HALF_LIVES_KEPT * half_life if half_life else inf
        # A table's rows are in memory anyway; a stream's are kept within this.
        self.budget_bytes = inf
        self.replace((), 0)

    @property
    def batches(self) -> tuple[int, ...]:
        """The lengths of the kept blocks, which leave one at a time."""
        return tuple(map(len, self._blocks))

    @property
    def can_replay(self) -> bool:
        """Whether every row that still matters is kept."""
        return not self.first or self._useful_rows < inf

    def replace(self, blocks: Iterable[Block], stop: int) -> None:
        """Keep these rows instead, as the last of `stop`."""
        self._blocks = deque(blocks)
        self._bytes = sum(block.nbytes + _BLOCK_BYTES for block in self._blocks)
        # The kept rows run from `first` to `stop`, numbered from the first that ever came.
        self.first, self.stop = stop - sum(self.batches), stop

    def rewrite(self, blocks: Iterable[Block]) -> None:
        """Keep new versions of what `blocks` gave. They will still leave as they came."""
        lengths, parts = iter(self.batches), []
        for block in blocks:
            start = 0
            while start < len(block):
                parts.append(block.rows(start, start := start + next(lengths)))
        self.replace(parts, self.stop)

    def add(self, block: Block) -> None:
        """Keep new rows, and let the oldest go if they are over the budget or forgotten."""
        self.stop += len(block)
        self._blocks.append(block)
        self._bytes += block.nbytes + _BLOCK_BYTES
        while self._blocks and (
            self._bytes > self.budget_bytes
            or self.stop - self.first - len(self._blocks[0]) > self._useful_rows
        ):
            oldest = self._blocks.popleft()
            self.first += len(oldest)
            self._bytes -= oldest.nbytes + _BLOCK_BYTES

    def blocks(self, schema: Schema) -> Iterator[tuple[int, Block]]:
        """The kept rows in large blocks, each with the number of rows that came before it."""
        start, batch, rows = self.first, [], 0
        for block in self._blocks:
            batch.append(block)
            rows += len(block)
            if rows >= _REPLAYED_AT_ONCE or start + rows == self.stop:
                yield start, join_blocks(batch, schema)
                start, batch, rows = start + rows, [], 0
