from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from bandoler_gui.dialogue.g_test import POOLED, g_test


def table_of(shape, *codes):
    table = np.zeros(shape)
    np.add.at(table, codes, 1)
    return table


def test_it_is_scipys_where_cells_are_full():
    table = np.random.default_rng(0).integers(4000, 5000, (2, 3, 4)).astype(float)
    plain = [chi2_contingency(stratum, False, "log-likelihood") for stratum in table]
    test = g_test(table, (0,))
    assert test.statistic == pytest.approx(sum(each.statistic for each in plain))
    assert test.dof == pytest.approx(sum(each.dof for each in plain), rel=1e-3)


def test_its_degrees_of_freedom_are_the_mean_over_all_permutations():
    first, second = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2]
    tables = [table_of((3, 3), first, order) for order in permutations(second)]
    mean = np.mean([chi2_contingency(each, False, "log-likelihood").statistic for each in tables])
    assert g_test(tables[0], ()).dof == pytest.approx(mean)


@pytest.mark.parametrize(
    ("shape", "rows"),
    [((1, 100, 100), 20_000), ((1, 100, 100), 300), ((40, 3, 3), 300), ((8, 2, 4), 30)],
)
def test_it_keeps_its_level_on_sparse_tables(shape, rows):
    random = np.random.default_rng(rows)
    draws = (table_of(shape, *(random.integers(0, n, rows) for n in shape)) for _ in range(150))
    p_values = np.array([g_test(table, (0,)).p_value for table in draws])
    assert (p_values < 0.05).mean() < 0.1
    assert p_values.min() > 1e-4


def test_many_small_strata_are_pooled_as_mantel_and_haenszel_did():
    random = np.random.default_rng(0)
    strata, first = random.integers(0, 25, 400), random.integers(0, 2, 400)
    table = table_of((25, 2, 2), strata, first, (random.random(400) < 0.35 + 0.25 * first) * 1)
    total, firsts, seconds = table.sum(axis=(1, 2)), table.sum(axis=2), table.sum(axis=1)
    surplus = (table[:, 0, 0] - firsts[:, 0] * seconds[:, 0] / total).sum()
    variance = (firsts.prod(axis=1) * seconds.prod(axis=1) / (total**2 * (total - 1))).sum()
    test = g_test(table, (0,))
    assert (test.method, test.dof) == (POOLED, 1)
    assert test.statistic == pytest.approx(surplus**2 / variance)


def test_a_pair_that_the_conditions_fix_says_nothing():
    test = g_test(
        table_of((2, 2, 2), [0, 0, 1, 1] * 9000, [0, 0, 1, 1] * 9000, [0, 1] * 18_000), ()
    )
    assert (test.dof, test.presence, test.below(0.01), test.informative) == (0, 0, 0, 0)
