import numpy as np
import pytest

from bandoler_gui.counts.patterns import distinct_patterns


@pytest.mark.parametrize("columns", [1, 3, 30])
def test_rows_are_grouped_as_tuples_are_even_when_keys_would_overflow(columns):
    random = np.random.default_rng(0)
    codes = random.integers(0, 256, (columns, 40), np.uint8)[:, random.integers(0, 40, 200)]
    rows = [tuple(row) for row in codes.T.tolist()]
    kinds = sorted(set(rows))
    firsts, patterns = distinct_patterns(codes)
    assert firsts.tolist() == [rows.index(kind) for kind in kinds]
    assert patterns.tolist() == [kinds.index(row) for row in rows]
