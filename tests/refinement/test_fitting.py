"""Inference on rows with gaps, and the tables that are fitted by it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from bandoler_gui.dialogue.refinement import posterior
from bandoler_gui.dialogue.refinement.fitting import CERTAIN, fit_tables
from bandoler_gui.dialogue.refinement.worth import TableEvidence
from tests.refinement.models import cases_of, clinic, joint_of, random_network, with_table


@pytest.mark.parametrize("seed", range(8))
def test_likelihoods_and_counts_are_those_of_the_joint_table(seed):
    network = random_network(seed)
    cases = cases_of(network, 30, seed, gaps=0.5)
    was_set = (np.random.default_rng(seed).random(cases.codes.shape) < 0.1) & ~cases.missing
    cases = replace(cases, masked=was_set, weights=np.linspace(0.5, 2, 30))
    found, size = posterior.expectation(network, cases), len(network.variables)
    counted = ~posterior.completed(network, cases, 0).masked
    counts = [np.zeros(table.shape) for table in network.tables]
    for row in range(30):
        joint = joint_of(network, without=np.flatnonzero(was_set[:, row]))
        for v in np.flatnonzero(~cases.missing[:, row]):
            joint = joint * (np.indices(joint.shape)[v] == cases.codes[v, row])
        assert found.log_likelihoods[row] == pytest.approx(np.log(joint.sum()), abs=1e-9)
        for child, parents in network.dag.families:
            family = np.einsum(joint / joint.sum(), range(size), [*parents, child])
            counts[child] += cases.weights[row] * counted[child, row] * family
    for own, expected in zip(found.counts, counts, strict=True):
        assert own == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_completed_rows_follow_the_model(seed):
    network, rows = random_network(seed, size=5), 40_000
    drawn = posterior.completed(network, cases_of(network, rows, seed, gaps=0.5), seed)
    expected = rows * joint_of(network).ravel()
    seen = np.bincount(drawn.cells(range(5)), minlength=expected.size)
    assert np.abs((seen - expected) / np.sqrt(expected + 1)).max() < 4.5


def test_an_impossible_row_has_no_likelihood_even_through_a_gap():
    model = with_table(with_table(clinic(), "Disease", [[1, 0]] * 2), "Test", [[1, 0], [0, 1]])
    cases = cases_of(clinic(), 200, 1, latent=["Disease"])
    is_positive = cases.codes[model.index("Test")] == 1
    assert (np.isneginf(posterior.log_likelihoods(model, cases)) == is_positive).all()


def test_a_stated_worth_is_an_equivalent_sample_size():
    model = clinic()
    cases = cases_of(with_table(model, "Disease", [[0.5, 0.5], [0.2, 0.8]]), 300, 1)
    fit = fit_tables(model, cases, {None: 100, "Test": CERTAIN, "Cough": 0})
    smoking, disease, test, cough = map(model.index, ("Smoking", "Disease", "Test", "Cough"))
    total = 100 * model.tables[smoking][:, None] * model.tables[disease]
    total += cases.table((smoking, disease))
    assert fit.network.tables[disease] == pytest.approx(total / total.sum(axis=1, keepdims=True))
    assert (fit.network.tables[test] == model.tables[test]).all()
    seen = cases.table((*model.dag.parents[cough], cough))
    assert fit.network.tables[cough] == pytest.approx(seen / seen.sum(axis=-1, keepdims=True))


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_with_no_worth_right_tables_stay_and_a_wrong_one_follows_the_rows(gaps):
    model = clinic()
    world = with_table(model, "Test", [[0.6, 0.4], [0.5, 0.5]])
    cases, test = cases_of(world, 700, 1, gaps=gaps), model.index("Test")
    refined, plain = (fit_tables(model, cases, worths).network for worths in ({}, {None: 0}))
    assert refined.tables[test] == pytest.approx(world.tables[test], abs=0.09)

    def moved(network):
        pairs = enumerate(zip(network.tables, model.tables, strict=True))
        return sum(np.abs(own - old).sum() for v, (own, old) in pairs if v != test)

    assert moved(refined) < moved(plain) / 4


def test_em_finds_the_table_of_a_latent_variable():
    model = clinic()
    world = with_table(model, "Disease", [[0.6, 0.4], [0.2, 0.8]])
    refined = fit_tables(model, cases_of(world, 5000, 1, latent=["Disease"]), {}).network
    for own, true in zip(refined.tables, world.tables, strict=True):
        assert own == pytest.approx(true, abs=0.05)


def test_a_zero_stays_until_a_row_falls_on_it():
    model = with_table(clinic(), "Test", [[1, 0], [0.1, 0.9]])
    test = model.index("Test")
    assert fit_tables(model, cases_of(model, 300, 1), {}).network.tables[test][0, 1] == 0
    assert fit_tables(model, cases_of(clinic(), 300, 1), {}).network.tables[test][0, 1] > 0.02


def test_the_bayes_factor_has_a_mean_of_one_under_a_right_table():
    # This is what bounds the chance of disputing a right table.
    table, mean = np.array([[0.7, 0.3], [0.2, 0.8]]), 0.0
    for first, second in np.ndindex(7, 4):
        nats = TableEvidence(table, np.array([[6.0 - first, first], [3 - second, second]])).nats
        mean += binom.pmf(first, 6, 0.3) * binom.pmf(second, 3, 0.8) * np.exp(nats)
    assert mean == pytest.approx(1.0)


def test_rows_too_costly_to_solve_count_for_their_whole_families():
    network = random_network(0, size=90, parents=4, states=(3, 4))
    latent = [name for name, own in zip(network.names, network.dag.children, strict=True) if own]
    cases = cases_of(network, 3, 0, latent=latent[1:])
    fit = fit_tables(network, cases, {None: 10})
    assert "Too much is unobserved in 3 rows" in fit.notes[0]
    root = network.index(latent[0])
    assert fit.cpts[root].counts.sum() == 3 * (not network.dag.parents[root])
