"""A block of count tables, as handed to a score."""

from typing import NamedTuple

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.support.arrays import Floats, Ints


class Tables(NamedTuple):
    """A batch of count tables in one flat array.

    Table i is `counts[starts[i]:starts[i + 1]]`, a row for each configuration of its parents.
    """

    counts: Floats
    starts: Ints
    configurations: Ints
    # The child's number of states, which is the length of a row.
    states: Ints
    # The number of parents.
    arity: Ints


def empty_tables(families: Families, sizes: Ints) -> Tables:
    """A table of zeros for each family."""
    configurations = families.configurations(sizes).astype(np.int64)
    states = sizes[families.children]
    starts = np.zeros(len(families) + 1, np.int64)
    np.cumsum(configurations * states, out=starts[1:])
    return Tables(np.zeros(starts[-1]), starts, configurations, states, families.arity)
