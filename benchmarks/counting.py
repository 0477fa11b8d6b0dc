"""The AD-tree against the bit sets: the same learner on the same rows, counted by both."""

import os
from collections.abc import Callable, Sequence
from time import process_time
from typing import TypeVar
from unittest.mock import patch

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.tables import Tables
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.support.arrays import Ints
from benchmarks import cases, table_one
from benchmarks.printing import print_header, print_row

# A learner, and whether it takes the rows in chunks.
_JOBS = (
    ("lattice", False),
    ("hc", False),
    ("lattice", True),
    ("incremental-fg", True),
    ("b", True),
)
_MANY_ROWS = 1_000_000
_Found = TypeVar("_Found")


def compare_counts(names: Sequence[str]) -> None:
    columns = ("Bit sets, ms", "AD-tree, ms", "Ratio", "Counting's share", "Rows, MB", "Tree, MB")
    title = "Processor time in counting whole tables, on one thread"
    print_header(title, "Table", "Rows", "Learner", "Chunk", *columns)
    tables = {name: table_one.table_named(name) for name in names}
    with patch.dict(os.environ, BANDOLER_THREADS="1"):
        for job in _JOBS:
            _both(cases.some_rows(tables[names[0]], np.arange(300)), *job)
        for name, table in tables.items():
            shuffled = table_one.ordered(table, "Rnd", 0)
            for job in _JOBS:
                print_row(name, *_both(shuffled, *job))
            if name in cases.NETWORKS:
                print_row(name, *_both(cases.sampled(name, _MANY_ROWS, 1).table, *_JOBS[1]))


class _Twins(Counts):
    """Gives every request to both kinds of counts, so that the machine's load hits them alike."""

    def __init__(self, sizes: Sequence[int]) -> None:
        # Importing it compiles it, which the other benchmarks need not wait for.
        from benchmarks.ad_tree import AdTreeCounts

        super().__init__(sizes)
        self.tree = AdTreeCounts(sizes)
        # For the bit sets, and for the tree.
        self.seconds = np.zeros(2)

    def append(self, block: Block) -> None:
        super().append(block)
        self.tree.append(block)

    def tables(self, families: Families) -> Tables:
        return self._timed(super().tables, self.tree.tables, families)

    def expansions(self, *request: object) -> tuple[Tables, Ints, Ints]:
        return self._timed(super().expansions, self.tree.expansions, *request)

    def _timed(
        self, bits: Callable[..., _Found], tree: Callable[..., _Found], *request: object
    ) -> _Found:
        began, found = process_time(), bits(*request)
        between, again = process_time(), tree(*request)
        self.seconds += between - began, process_time() - between
        first, second = (each if isinstance(each, Tables) else each[0] for each in (found, again))
        if not np.array_equal(first.counts, second.counts):
            raise AssertionError("The two kinds of counts disagree.")
        return found


def _both(table: Table, learner: str, in_chunks: bool) -> list[str]:
    sizes, rows = [len(variable.states) for variable in table.schema.variables], len(table.block)
    counts, chunk = _Twins(sizes), table_one.CHUNK if in_chunks else rows
    whole = table_one.run(learner, table, counts=counts, chunk=chunk, closing=False).seconds
    (bits, tree), row_bytes = counts.seconds, len(sizes) + (sum(sizes) + len(sizes)) / 8
    return [
        f"{rows:,}",
        f"`{learner}`",
        f"{chunk:,}",
        f"{1000 * bits:,.0f}",
        f"{1000 * tree:,.0f}",
        f"{tree / bits:.2f}",
        f"{bits / (whole - tree):.0%}",
        f"{rows * row_bytes / 1e6:.1f}",
        f"{counts.tree.tree_bytes / 1e6:.1f}",
    ]
