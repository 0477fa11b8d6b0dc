"""Inference over measured values, against the normal distribution's formulas and quadrature."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.edits import (
    AddArc,
    DeleteState,
    DeleteVariable,
    MergeStates,
    MoveCuts,
    edited,
)
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.inference.marginals import LIVE, infer
from bandoler_gui.network.inference.prediction import predict
from bandoler_gui.network.inference.value_prediction import Grid, predict_values
from bandoler_gui.network.inference.variable_elimination import joint_distribution
from bandoler_gui.network.network import Network
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.variable import Variable, bin_labels
from bandoler_gui.support.errors import BandolerError

CUTS = (-0.7, 0.0, 0.7)
LABELS = bin_labels(CUTS)
# Each number is its own normal score.
NUMBER = Terms(4, NormalScores((-4.0, 4.0), (-4.0, 4.0)), CUTS)


def regression(child, coefficients, spread=0.0):
    coefficients = np.array(coefficients, float).reshape(len(coefficients), -1)
    parents, covariance = len(coefficients) - 1, np.zeros(coefficients.shape * 2)
    form = Form.LINEAR if spread else Form.LOGISTIC
    return Regression(
        form, child, (NUMBER,) * parents, (False,) * parents, coefficients, covariance, spread
    )


def bins(mean, spread):
    return np.diff(norm.cdf([-np.inf, *CUTS, np.inf], mean, spread))


def gaussian(weights, spreads):
    """The network with `weights[child, parent]`, whose roots are tables, and its covariance."""
    parents = tuple(tuple(np.flatnonzero(line).tolist()) for line in weights)
    fitted = {
        child: regression(NUMBER, [0, *weights[child, list(own)]], spreads[child])
        for child, own in enumerate(parents)
        if own
    }
    tables = [bins(0, 1)] * len(parents)
    for child, each in fitted.items():
        grid = np.ix_(*[NUMBER.state_values] * len(each.parents))
        tables[child] = each.chances(grid) if len(grid) < 8 else None
    variables = tuple(Variable(f"x{v}", LABELS) for v in range(len(parents)))
    terms = (NUMBER,) * len(parents)
    network = Network(variables, Dag(parents), tuple(tables), terms=terms, regressions=fitted)
    mixing = np.linalg.inv(np.eye(len(parents)) - weights) * spreads
    return network, mixing @ mixing.T


def dozen(spread=0.3):
    weights = np.zeros((13, 13))
    weights[12, :12] = np.linspace(-0.45, 0.45, 12)
    return gaussian(weights, np.r_[np.ones(12), spread])


def tangle(seed, size=14):
    random = np.random.default_rng(seed)
    weights = np.tril(random.uniform(-1, 1, (size, size)) * (random.random((size, size)) < 0.3), -1)
    return gaussian(weights, np.where(weights.any(axis=1), random.uniform(0.1, 0.6, size), 1.0))


def conditional(covariance, target, seen):
    """The mean and standard deviation of a normal variable, given others' values."""
    known = list(seen)
    slopes = np.linalg.solve(covariance[np.ix_(known, known)], covariance[known, target])
    variance = covariance[target, target] - slopes @ covariance[known, target]
    return slopes @ np.array([*seen.values()]), variance**0.5


def check(network, covariance, seen):
    beliefs = infer(network, {f"x{v}": value for v, value in seen.items()}, effort=LIVE)
    assert not beliefs.exact
    assert beliefs.margin < 0.02
    assert "sampled cases, to within about" in beliefs.note
    for v in set(range(len(covariance))) - seen.keys():
        expected = bins(*conditional(covariance, v, seen))
        found = [*beliefs.marginals[f"x{v}"].values()]
        assert found == pytest.approx(expected, abs=2 * beliefs.margin)


@pytest.mark.parametrize(
    "seen", [{}, {12: 3.5}, dict(enumerate(np.linspace(-1, 1.5, 12) ** 2)), {0: 1.0, 12: -1.0}]
)
@pytest.mark.parametrize("spread", [0.3, 0.02])
def test_a_dozen_parents_are_queried_without_their_table(seen, spread):
    check(*dozen(spread), seen)


@pytest.mark.parametrize("seed", range(5))
def test_evidence_on_many_tight_effects_matches_the_normal_formula(seed):
    network, covariance = tangle(seed)
    case = np.random.default_rng(seed).multivariate_normal(np.zeros(14), covariance)
    check(network, covariance, {v: float(case[v].clip(-4, 4)) for v in range(8, 14)})


def test_a_bin_as_evidence_on_a_large_family_has_its_probability():
    network, covariance = dozen()
    beliefs = infer(network, {"x12": LABELS[3], "x0": LABELS[0]})
    cases = np.random.default_rng(0).multivariate_normal(np.zeros(13), covariance, 400_000)
    agrees = (cases[:, 12] >= 0.7) & (cases[:, 0] < -0.7)
    assert beliefs.evidence_probability == pytest.approx(agrees.mean(), rel=0.02)
    expected = (cases[agrees, 11] >= 0.7).mean()
    assert beliefs.marginals["x11"][LABELS[3]] == pytest.approx(expected, abs=0.01)
    # A number's probability is that of its bin.
    measured = infer(network, {"x12": 1.0, "x0": -2})
    assert measured.evidence_probability == pytest.approx(agrees.mean(), rel=0.05)


def test_setting_a_number_acts_on_effects_only_and_not_along_a_hidden_link():
    weights = np.array([[0, 0, 0], [0.8, 0, 0], [0.5, 0.4, 0]])
    network, _ = gaussian(weights, np.array([1, 0.6, 0.5]))
    found = infer(network, do={"x1": 2}).marginals
    assert [*found["x0"].values()] == pytest.approx(bins(0, 1), abs=0.005)
    assert [*found["x2"].values()] == pytest.approx(bins(0.8, 0.5**0.5), abs=0.005)
    spared = infer(network, do={"x1": 2}, not_causal=[("x1", "x2")]).marginals["x2"]
    spread = np.linalg.norm([0.5 + 0.4 * 0.8, 0.4 * 0.6, 0.5])
    assert [*spared.values()] == pytest.approx(bins(0, spread), abs=0.005)
    with pytest.raises(BandolerError, match="set to one state and observed in another"):
        infer(network, {"x1": 2.5}, {"x1": 2})


def test_setting_most_of_a_dozen_parents_leaves_a_family_that_answers():
    network, _ = dozen()
    weights = network.regressions[12].coefficients[1:, 0]
    found = infer(network, do={f"x{v}": 0.25 for v in range(10)}, targets=["x12"]).marginals
    expected = bins(0.25 * weights[:10].sum(), np.linalg.norm([*weights[10:], 0.3]))
    assert [*found["x12"].values()] == pytest.approx(expected, abs=0.005)


def test_a_number_is_its_bin_where_there_are_only_tables():
    network = replace(tangle(0)[0], regressions={})
    by_number, by_bin = (infer(network, {"x9": state}) for state in (0.3, LABELS[2]))
    assert by_number == by_bin
    assert by_number.exact
    assert "x9 = 12 is far outside the rows' range, -4 to 4" in infer(network, {"x9": 12}).note


def test_a_large_family_that_is_beside_the_point_costs_no_exactness():
    network, _ = dozen()
    assert infer(network, {"x0": 1.0}, targets=["x1"]).exact
    assert joint_distribution(network, [0, 1], 1000) is not None
    assert joint_distribution(network, [0, 12], 10**9) is None


def test_samples_follow_a_large_family():
    network, covariance = dozen()
    codes = sample(network, 40_000, seed=1)
    expected = bins(0, covariance[12, 12] ** 0.5)
    assert np.bincount(codes[12]) / 40_000 == pytest.approx(expected, abs=0.01)
    assert np.corrcoef(codes[11], codes[12])[0, 1] > 0.3


@pytest.mark.parametrize("seed", range(3))
def test_predictions_sum_out_the_missing_numbers(seed):
    (network, covariance), random, target = tangle(seed), np.random.default_rng(seed), 5
    cases = random.multivariate_normal(np.zeros(14), covariance, 60).T.clip(-4, 4)
    unknown = random.random(cases.shape) < np.linspace(-0.1, 0.6, 60)
    codes = np.searchsorted(CUTS, cases, "right").astype(np.uint8)
    findings = Findings.of_rows(
        network.terms, codes, dict(enumerate(cases)), unknown, np.zeros_like(unknown)
    )
    masses, worth = predict_values(network, target, findings)
    assert np.isinf(worth[:8]).all()
    assert np.isfinite(worth).any()
    grid, errors = Grid.of(network, target), []
    for row in range(60):
        seen = {v: cases[v, row] for v in range(14) if v != target and not unknown[v, row]}
        mean, spread = conditional(covariance, target, seen)
        found = [grid.quantiles(masses[[row]], share)[0] for share in (0.1, 0.5, 0.9)]
        errors.append(np.abs(found - norm.ppf([0.1, 0.5, 0.9], mean, spread)).max() / spread)
    assert max(errors[:8]) < 0.05
    assert np.mean(errors) < 0.1


def test_a_logistic_child_tells_about_its_parent_unless_it_was_set():
    logistic = regression(Terms(2), [[0, -1], [0, 2]])
    network = Network(
        (Variable("x", LABELS), Variable("y", ("no", "yes"))),
        Dag(((), (0,))),
        (bins(0, 1), logistic.chances([NUMBER.state_values])),
        terms=(NUMBER, Terms(2)),
        regressions={1: logistic},
    )
    assert infer(network, {"x": 1.5}).marginals["y"]["yes"] == pytest.approx(expit(2), abs=1e-3)
    codes, was_set = np.ones((2, 2), np.uint8), np.array([[False, False], [False, True]])
    findings = Findings.of_rows(network.terms, codes, {}, np.zeros_like(was_set), was_set)
    scores, (masses, _) = np.linspace(-8, 8, 4001), predict_values(network, 0, findings)
    posterior = norm.pdf(scores) * expit(2 * scores - 1)
    expected = [posterior @ scores / posterior.sum(), 0]
    assert masses @ Grid.of(network, 0).values == pytest.approx(expected, abs=1e-3)


def test_rows_of_bins_are_predicted_through_a_large_family():
    network, _ = dozen()
    codes = sample(network, 20, seed=2)
    found = predict(network, 12, codes, np.zeros(codes.shape, bool))
    expected = network.regressions[12].chances(NUMBER.state_values[codes[:12]])
    assert found.probabilities == pytest.approx(expected, abs=1e-3)


def test_edits_keep_a_regression_where_they_can():
    network, _ = gaussian(np.array([[0, 0, 0], [0.8, 0, 0], [0, 0, 0]]), np.array([1, 0.6, 1]))
    for edit in (
        AddArc("x2", "x1"),
        MoveCuts("x1", (-1, 0.5)),
        MergeStates("x0", LABELS[:2], "low"),
    ):
        network = edited(network, edit)
    found = infer(network, {"x0": 1.0}, effort=LIVE).marginals["x1"]
    expected = np.diff(norm.cdf([-np.inf, -1, 0.5, np.inf], 0.8, 0.6))
    assert list(found.values()) == pytest.approx(expected, abs=0.01)
    plain = edited(network, DeleteState("x0", "low"))
    assert not plain.regressions
    assert (plain.tables[1] == network.tables[1][1:]).all()


def test_a_parent_is_averaged_out_of_a_large_regression():
    network, covariance = dozen()
    found = infer(edited(network, DeleteVariable("x0")), effort=LIVE).marginals["x12"]
    assert list(found.values()) == pytest.approx(bins(0, covariance[12, 12] ** 0.5), abs=0.02)
