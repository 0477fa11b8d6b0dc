from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import chi2

from bandoler_gui import Settings, Study
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.dialogue.measured_rows import whitening


def context_of(knowledge="", **columns):
    study = Study(pa.table(columns), Settings(chunk="all", dialogue=False), knowledge)
    study.run()
    context = study._loop.context()
    return context, [context.schema.names.index(name) for name in columns]


def test_whitening_makes_terms_orthonormal_and_drops_a_repeated_one():
    terms = np.random.default_rng(0).normal(size=(4, 50))
    terms[2] = terms[0] - terms[1]
    lines, kept = whitening(terms @ terms.T)
    assert kept.tolist() == [True, True, False, True]
    assert (lines @ terms) @ (lines @ terms).T == pytest.approx(np.eye(3))


@pytest.mark.parametrize("seed", range(4))
def test_the_statistic_is_the_smaller_of_the_plain_likelihood_ratio_and_hc3_wald(seed):
    z, e, f = np.random.default_rng(seed).normal(size=(3, 400))
    context, (x, y, given) = context_of(x=z + e, y=z + 0.4 * e + f * (1 + seed * abs(e)) / 2, z=z)
    test = context.independence_test
    designs = test.designs(np.ones(400, bool), (x, y), (given,))
    result = test.test((x, y), (given,))
    full, outputs = designs.terms[: designs.null + result.dof].T, designs.outputs[0]
    hat = np.linalg.pinv(full)
    errors = outputs - full @ hat @ outputs
    without = np.linalg.lstsq(full[:, : designs.null], outputs)[1][0]
    ratio = (400 - designs.null - result.dof / 2 - 1) * np.log(without / (errors @ errors))
    sandwich = hat * (errors / (1 - np.diag(full @ hat))) ** 2 @ hat.T
    added = slice(designs.null, None)
    wald = (hat @ outputs)[added] @ np.linalg.solve(sandwich[added, added], (hat @ outputs)[added])
    assert result.statistic == pytest.approx(min(ratio, wald), rel=1e-6)


@pytest.mark.parametrize("rows", [25, 300])
def test_it_keeps_its_level_under_heavy_tails_and_an_uneven_spread(rows):
    random = np.random.default_rng(rows)
    z, (e, f) = random.normal(size=rows * 100), random.standard_t(3, (2, rows * 100))
    spread = 0.3 + abs(z)
    context, (x, y, given) = context_of(x=z + spread * e, y=z * z + spread * f, z=z)
    parts = np.arange(rows * 100) // rows
    results = [context.independence_test.on(parts == i, (x, y), (given,)) for i in range(100)]
    assert sum(chi2.sf(each.statistic, each.dof) < 0.05 for each in results) <= 9
    assert max(each.presence for each in results) < 4


def test_it_finds_a_link_that_has_no_slope():
    x, e = np.random.default_rng(0).normal(size=(2, 300))
    context, pair = context_of(x=x, y=x * x + e)
    assert context.independence_test.test(tuple(pair), ()).presence > 5


def test_the_screen_is_the_same_likelihood_ratio_from_the_moments():
    z, e, f = np.random.default_rng(1).normal(size=(3, 500))
    context, (x, y, given) = context_of(x=z + e, y=z * z + f, z=z)
    test = context.independence_test
    assert test.moments is not None
    quick, thorough = test.screen((x, y), (given,)), test.test((x, y), (given,))
    assert (quick.statistic, quick.dof) == pytest.approx((thorough.statistic, thorough.dof))


def test_only_observed_cells_count():
    random = np.random.default_rng(0)
    x, e = random.normal(size=(2, 600))
    blank = random.random(600) < 0.3
    context, pair = context_of(x=pa.array(x, mask=blank), y=x + e)
    assert context.independence_test.test(tuple(pair), ()).rows == (~blank).sum()


def test_a_trace_below_the_floor_is_no_link_and_luck_on_few_rows_shows_no_absence():
    trace = CiTestResult((0,), 1e6, 8000.0, 4)
    assert replace(trace, floor=0.005).presence < 1 < 40 < trace.presence
    assert CiTestResult((), 12.0, 1e-9, 1).below(0.001) < 1
