"""Regressions and their tables, against simulation and scikit-learn. All rows are synthetic."""

import numpy as np
import pytest

from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.logistic_fit import LogisticModel
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.tabulation import all_lines, table_of
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.signs import table_signs


def number(sample, cuts):
    return Terms(
        len(cuts) + 1, NormalScores.of_sample(*np.unique(sample, return_counts=True)), cuts
    )


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize("form", [Form.LINEAR, Form.LOGISTIC])
def test_a_line_averages_the_regression_over_the_numbers_in_its_bins(form, zeros):
    samples, cuts = np.random.default_rng(1).normal(size=(2, 100_000)), (-0.67, 0.0, 0.67)
    child = number(samples[0], cuts) if form is Form.LINEAR else Terms(3)
    if zeros:
        samples, cuts = samples.clip(0), (0.001, 0.5, 1.0)
    parents = tuple(number(sample, cuts) for sample in samples)
    slopes = [[0.1], [0.7], [-0.5]] if child.is_number else [[0, 0.2, 0], [0, 2, -1], [0, 1, 1]]
    slopes = np.array(slopes, float)
    fitted = Regression(form, child, parents, (False,) * 2, slopes, np.zeros(slopes.shape * 2), 0.5)
    chances = fitted.chances([own.scale.of(x) for own, x in zip(parents, samples, strict=True)])
    bins, table = np.searchsorted(cuts, samples, "right"), table_of(fitted)
    for first, second in np.ndindex(4, 4):
        simulated = chances[(bins[0] == first) & (bins[1] == second)].mean(axis=0)
        assert table[first, second] == pytest.approx(simulated, abs=0.025)


def test_a_cut_beside_a_spike_has_the_spikes_whole_share_on_one_side():
    from statistics import NormalDist

    sample = np.r_[np.zeros(600), np.arange(1, 301), np.full(100, 500)]
    edges = number(sample, (0.5, 500.0)).edges
    assert list(map(NormalDist().cdf, edges)) == pytest.approx([0.6, 0.9])


def test_a_lines_variance_is_that_of_drawn_coefficients():
    random = np.random.default_rng(2)
    mean, root = random.normal(size=(3, 3)), random.normal(0, 0.03, (9, 9))
    covariance = (root @ root.T).reshape(3, 3, 3, 3)

    def fitted(coefficients):
        return Regression(Form.LOGISTIC, Terms(3), (Terms(3),), (False,), coefficients, covariance)

    draws = [
        table_of(fitted(mean + (root @ z).reshape(3, 3))) for z in random.normal(size=(800, 9))
    ]
    assert all_lines(fitted(mean)).variances == pytest.approx(np.var(draws, axis=0), rel=0.2)


def test_a_logistic_fit_to_many_rows_is_the_maximum_likelihood_one():
    linear_model = pytest.importorskip("sklearn.linear_model")
    random = np.random.default_rng(3)
    terms = random.normal(1, 1, (3, 5000))
    states = (random.normal(size=(3, 3)) @ (terms - 1) + random.gumbel(size=(3, 5000))).argmax(0)
    design = np.vstack([np.ones(5000), terms])
    model = LogisticModel(design, np.eye(3)[:, states], np.eye(3))

    def oracle(rows):
        fitted = linear_model.LogisticRegression(C=1e6, tol=1e-8).fit(rows.T, states)
        return fitted, fitted.predict_log_proba(rows.T)[range(5000), states].sum()

    (whole, full), (_, less) = oracle(terms), oracle(terms[1:])
    assert model.posterior()[0][1:] == pytest.approx(whole.coef_.T, abs=0.01)
    assert model.loss_without(slice(1, 2)) == pytest.approx(full - less, rel=0.01)


@pytest.mark.parametrize(
    ("chances", "signs"),
    [
        ([[0.1, 0.05], [0.5, 0.2], [0.9, 0.4]], [1, -1]),
        ([[0.1, 0.1], [0.9, 0.9], [0.5, 0.5]], [0, 0]),
        ([[0.1, 0.7], [0.9, 0.4]], [0, 0]),
        ([[0.0, 1.0], [1.0, 1.0]], [1, 1]),
        ([[0.5, 0.5], [0.52, 0.52]], [0, 0]),
    ],
)
def test_a_table_has_a_sign_only_if_it_is_clearly_monotone(chances, signs):
    counts = 100 * np.stack([1 - np.array(chances), chances], axis=-1)
    assert table_signs(counts, [0, 1]) == signs
