"""Each way of binning does what its plain definition says."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import entropy
from scipy.stats.contingency import crosstab

from bandoler_gui.data.columns.binning import equal_count_cuts, equal_width_cuts
from bandoler_gui.data.columns.hartemink import FineBins, hartemink_cuts
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import ColumnOptions
from tests.data.decoded import cells_of, csv_of, said


def test_equal_widths(read):
    table = read(csv_of(x=[*range(11), 90]), binning="width", bins=3)
    assert table.schema.columns[0].cuts == (30, 60)
    assert said(table, "bins of equal width")


def test_cuts_by_hand_merge_ties_and_leave_the_outer_bins_open(read):
    table = read(csv_of(x=[-9e9, 1, 2, 9e9]), columns={"x": ColumnOptions(cuts=(2, 1, 2.0))})
    assert cells_of(table, "x") == ["<1", "1 to <2", ">=2", ">=2"]


@pytest.mark.parametrize("binning", ["count", "hartemink"])
@pytest.mark.parametrize("spike", [0, 50, 100])
def test_a_spike_gets_a_bin_of_its_own(read, binning, spike):
    draw = np.random.default_rng(0)
    x = np.where(draw.random(2000) < 0.3, spike, draw.uniform(0.01, 99.99, 2000).round(2))
    codes = read(csv_of(x=x, y=draw.integers(0, 2, 2000)), binning=binning).block.codes[0]
    assert set(x[codes == codes[x == spike][0]]) == {spike}
    assert len(set(codes)) == 4


def test_cuts_are_sound_on_any_numbers():
    draw = np.random.default_rng(0)
    for _ in range(400):
        size, bins = draw.integers(2, 30), int(draw.integers(2, 9))
        scale = 10.0 ** draw.choice([-320, -9, 0, 2, 17, 307])
        values = np.unique(draw.permutation(60)[:size] / 4 - 7) * scale
        counts = draw.choice([1, 1, 2, 300], size)
        cuts = equal_count_cuts(values, counts, bins)
        assert 0 < len(cuts) < bins
        assert len(set(np.searchsorted(cuts, values, side="right"))) == len(cuts) + 1
        even = equal_width_cuts(float(values[0]), float(values[-1]), bins)
        assert values[0] < even[0] <= even[-1] <= values[-1]


def information(a, b):
    counts = crosstab(a, b).count
    return entropy(counts.sum(0)) + entropy(counts.sum(1)) - entropy(counts.ravel())


def test_hartemink_matches_its_definition():
    draw = np.random.default_rng(1)
    hidden = draw.normal(size=600)
    noisy = [hidden + draw.normal(size=600), hidden**2 + draw.normal(size=600), hidden]
    edges = np.linspace(-1.5, 1.5, 7).tolist()
    cuts = [list(edges), list(edges), [0.3]]
    codes = np.array([np.digitize(x, c) for x, c in zip(noisy, cuts, strict=True)], np.uint8)

    def kept_without(column, cut):
        own = np.digitize(noisy[column], [each for each in cuts[column] if each != cut])
        others = (np.digitize(noisy[at], cuts[at]) for at in range(3) if at != column)
        return sum(information(own, other) for other in others)

    for column in [0, 1] * 5:
        cuts[column].remove(max(cuts[column], key=lambda cut, at=column: kept_without(at, cut)))
    found = hartemink_cuts(codes, [8, 8, 2], dict.fromkeys([0, 1], FineBins(tuple(edges), 3)))
    assert [list(found[0]), list(found[1])] == cuts[:2]


def test_hartemink_finds_the_threshold_that_matters(read):
    x = np.random.default_rng(0).uniform(0, 100, 3000).round(2)
    table = read(csv_of(x=x, ill=x > 83), binning="hartemink", bins=2)
    assert table.schema.columns[0].cuts == pytest.approx([83], abs=2.5)
    alone = read(csv_of(x=x), binning="hartemink").schema.columns[0].cuts
    assert [high - low for low, high in pairwise(alone)] == pytest.approx([25, 25], abs=3)


def test_measurements_count_against_the_budget(files):
    def is_streamed(cells):
        paths = files(csv_of(a=cells, b=cells, c=cells))
        return open_feed(paths, shuffle_seed=0, row_budget_bytes=100_000).total_rows is None

    assert not is_streamed([f"s{row % 20}" for row in range(5000)])
    assert is_streamed([row % 20 for row in range(5000)])
