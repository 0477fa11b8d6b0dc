"""The "not yet" buffer (section 2.3.2 of the 1999 paper): rows that fit badly wait."""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.graphs.dag import Family
from bandoler_gui.support.arrays import Flags, Floats

# A row fits badly if it is so many standard deviations more surprising than the rows learned.
_DEVIATIONS = 3
_ROUNDING = 1e-6


def fit_badly(block: Block, tables: Iterable[tuple[Family, Floats]], was_set: Flags) -> Flags:
    """`tables` has each family of the network with its counts, the imagined ones included."""
    counts_for = ~was_set if block.family_mask is None else ~(was_set | block.family_mask)
    excess, variance = np.zeros(len(block)), 0.0
    for (child, parents), counts in tables:
        surprise = np.log(counts.sum(axis=-1, keepdims=True) / counts)
        surprise -= np.average(surprise, weights=counts)
        variance += float(np.average(surprise**2, weights=counts))
        excess += surprise[tuple(block.codes[[*parents, child]])] * counts_for[child]
    return excess > _DEVIATIONS * sqrt(variance) + _ROUNDING


def split_ready(block: Block, waits: Flags, room: int) -> tuple[Block, Block]:
    """The rows to learn now, and those that wait. Where too many would, the oldest are learned."""
    waits = waits & (waits[::-1].cumsum()[::-1] <= room)
    return block.picked(np.flatnonzero(~waits)), block.picked(np.flatnonzero(waits))
