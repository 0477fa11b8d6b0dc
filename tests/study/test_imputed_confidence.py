"""Imputed cells make neither an interval narrower nor an arc surer."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import beta

from bandoler_gui import Settings, Study
from bandoler_gui.study.inquiries.tables import TableOf


def test_an_interval_is_about_as_wide_as_that_of_the_observed_cells_alone():
    random = np.random.default_rng(0)
    a = random.integers(2, size=2000)
    y, blank = random.random(2000) < 0.3 + 0.4 * a, random.random(2000) < 0.7
    states = np.array(["no", "yes"])
    columns = {"A": states[a], "Y": pa.array(states[y * 1], mask=blank)}
    study = Study(pa.table(columns), Settings(chunk="all"), "require A -> Y")
    study.run()
    table, seen = TableOf("Y")(study), y[~blank & (a == 0)]
    low, high = beta.interval(0.95, seen.sum(), (~seen).sum())
    assert table.high[0, 1] - table.low[0, 1] == pytest.approx(high - low, rel=0.2)


def test_a_direction_is_less_sure_when_few_rows_have_both_its_ends():
    random = np.random.default_rng(0)
    a, b, e = random.normal(size=(3, 3000))

    def surest(share):
        columns = {"a": a, "b": b, "c": pa.array(a + b + e, mask=random.random(3000) < share)}
        return max(
            arc.direction for arc in Study(pa.table(columns), Settings(chunk="all")).run().arcs
        )

    assert surest(0.7) < 0.8 < 0.95 < surest(0.0)
