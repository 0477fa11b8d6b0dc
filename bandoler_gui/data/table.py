"""A finite table held in memory, and the feed that plays it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandoler_gui.data.block import Block
from bandoler_gui.data.schema import Column, Schema
from bandoler_gui.network.arrays import Codes
from bandoler_gui.network.variable import Variable


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    schema: Schema
    block: Block
    notes: tuple[str, ...] = ()

    @classmethod
    def from_codes(cls, variables: Sequence[Variable], codes: Codes, title: str = "table") -> Self:
        """A table of rows that are already encoded, such as a sample from a network."""
        schema = Schema(tuple(Column(variable) for variable in variables))
        return cls(title, schema, Block(np.ascontiguousarray(codes, np.uint8)))


class TableFeed:
    """Hands out a table's rows in order, or in a shuffle fixed by the seed and the row count."""

    def __init__(self, table: Table, *, shuffle_seed: int | None) -> None:
        self.title = table.title
        self.schema = table.schema
        self.notes = table.notes
        self.total_rows = len(table.block)
        # Shuffling once, here, leaves `take` with nothing to do but slice.
        self._block = table.block if shuffle_seed is None else _shuffled(table.block, shuffle_seed)
        self._taken = 0

    @property
    def exhausted(self) -> bool:
        return self._taken == self.total_rows

    def take(self, rows: int) -> Block:
        start = self._taken
        self._taken = min(start + rows, self.total_rows)
        return self._block.rows(start, self._taken)

    def close(self) -> None:
        """There is no open file to release."""


def _shuffled(block: Block, seed: int) -> Block:
    order = np.random.default_rng(seed).permutation(len(block))
    return Block(
        block.codes.take(order, axis=1),
        None if block.gaps is None else block.gaps.take(order, axis=1),
        None if block.uncounted is None else block.uncounted.take(order, axis=1),
        block.weight,
    )
