"""Groups the rows that agree in every column."""

from collections.abc import Sequence

import numpy as np

from bandoler_gui.support.arrays import Codes, Ints


def distinct_patterns(columns: Codes | Sequence[np.ndarray]) -> tuple[Ints, Ints]:
    """The first row with each pattern of values, and each row's pattern, in sorted order."""
    keys, kinds = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if kinds * (values := int(column.max()) + 1) >= 2**62:
            keys, kinds = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, kinds = keys * values + column, kinds * values
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
