"""The AD-tree against the bit sets: the same learner on the same rows, with each as its counts."""

import os
from collections.abc import Sequence
from time import process_time
from unittest.mock import patch

import numpy as np

from bandoler_gui.counts.store import Counts
from bandoler_gui.data.table import Table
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


def compare_counts(names: Sequence[str]) -> None:
    columns = ("Learner", "Chunk", "Bit sets, s", "AD-tree, s", "Ratio", "Bit sets, MB", "Tree, MB")
    print_header("Processor time on one thread", "Table", "Rows", *columns)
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


def _both(table: Table, learner: str, in_chunks: bool) -> list[str]:
    # Importing it compiles it, which the other benchmarks need not wait for.
    from benchmarks.ad_tree import AdTreeCounts

    sizes, rows = [len(variable.states) for variable in table.schema.variables], len(table.block)
    bits, tree, seconds, arcs = Counts(sizes), AdTreeCounts(sizes), [], set()
    chunk = table_one.CHUNK if in_chunks else rows
    for counts in (bits, tree):
        began = process_time()
        arcs.add(table_one.run(learner, table, counts=counts, chunk=chunk, closing=False).arcs)
        seconds.append(process_time() - began)
    if len(arcs) > 1:
        raise AssertionError("The two kinds of counts led to different networks.")
    megabytes = (rows * (len(sizes) + (sum(sizes) + len(sizes)) / 8) / 1e6, tree.tree_bytes / 1e6)
    figures = (*seconds, seconds[1] / seconds[0], *megabytes)
    return [f"{rows:,}", f"`{learner}`", f"{chunk:,}", *(f"{figure:.2f}" for figure in figures)]
