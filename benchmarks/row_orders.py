"""Whether the order of the rows disturbs the result."""

from collections.abc import Callable, Sequence

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from benchmarks import cases, judge
from benchmarks.chunks import CHUNK
from benchmarks.printing import print_header, print_row


def measure_row_orders(names: Sequence[str], seed: int) -> None:
    title = f"`lattice` with `--in-order`, in chunks of {CHUNK}: BIC"
    print_header(title, "Data", "Shuffled", "Similar first", "Dissimilar first", "Spread")
    for name in names:
        is_real = name in cases.REAL_TABLES
        table = (cases.real(name) if is_real else cases.sampled(name, cases.ROWS, seed)).table
        orders = [
            np.random.default_rng(seed).permutation(len(table.block)),
            _chain(table, np.argmin),
            _chain(table, np.argmax),
        ]
        settings = Settings(score="bic", chunk=CHUNK, in_order=True)
        scores = [
            judge.bic(table, Study(cases.some_rows(table, order), settings).run().network.arcs)
            for order in orders
        ]
        spread = (max(scores) - min(scores)) / -max(scores)
        print_row(name, *(f"{score:,.0f}" for score in scores), f"{spread:.4%}")


def _chain(table: Table, pick: Callable[[np.ndarray], np.intp]) -> np.ndarray:
    """Each row is followed by the nearest, or farthest, of those left, by differing cells."""
    left, codes = np.arange(len(table.block)), table.block.codes.copy()
    order, place = [], 0
    for last in range(len(left) - 1, -1, -1):
        order.append(left[place])
        row = codes[:, place].copy()
        left[place], codes[:, place] = left[last], codes[:, last]
        if last:
            place = pick((codes[:, :last] != row[:, None]).sum(axis=0, dtype=np.uint16))
    return np.array(order)
