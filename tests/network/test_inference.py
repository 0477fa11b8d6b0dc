"""Posteriors against pyAgrum and brute force, and interventions against a truncated product."""

import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pyagrum
import pytest

from bandoler_gui import BandolerError, read_network
from bandoler_gui.network.inference import prediction
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.inference.junction_tree import junction_tree
from bandoler_gui.network.inference.marginals import (
    Effort,
    ImpossibleEvidenceError,
    infer,
)
from tests.enumeration import marginals_of, whole_joint
from tests.shared_data import shared_path
from tests.worlds import network_of, random_network

SHARED = "asia cancer earthquake survey sachs child insurance alarm hailfinder hepar2 win95pts"


def findings(network, count, random):
    """Possible evidence: some cells of a sampled case."""
    case = sample(network, 1, random)[:, 0]
    return {int(v): int(case[v]) for v in random.permutation(len(case))[:count]}


def named(network, states):
    return {network.names[v]: network.variables[v].states[s] for v, s in states.items()}


def assert_close(beliefs, expected, tolerance):
    for found, wanted in zip(beliefs.marginals.values(), expected, strict=True):
        np.testing.assert_allclose(list(found.values()), wanted, rtol=0, atol=tolerance)


@pytest.mark.parametrize("name", [*SHARED.split(), "andes", "pigs", "munin"])
def test_posteriors_match_pyagrum(name):
    path = shared_path("networks", f"{name}.bif" + ".gz" * (name == "munin"))
    network, random = read_network(path), np.random.default_rng(1)
    # Built in memory, since pyAgrum cannot open every file, and reads only single precision.
    theirs = network.to_pyagrum()
    for share in (0.3,) if name == "munin" else (0, 0.1, 0.3, 0.7):
        observed = findings(network, round(share * len(network.names)), random)
        engine = pyagrum.LazyPropagation(theirs)
        engine.setEvidence(observed)
        expected = [engine.posterior(v).toarray() for v in range(len(network.names))]
        beliefs = infer(network, named(network, observed))
        assert beliefs.exact
        assert_close(beliefs, expected, 1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_evidence_and_interventions_match_enumeration(seed):
    random = np.random.default_rng(seed)
    network = random_network(7, seed, density=[0.15, 0.5, 0.9][seed % 3])
    chosen = list(findings(network, seed % 6, random).items())
    settings, observed = dict(chosen[: seed % 4]), dict(chosen[seed % 4 :])
    expected, evidence = marginals_of(whole_joint(network, settings), observed)
    given, do = named(network, observed), named(network, settings)
    beliefs = infer(network, given, do)
    assert_close(beliefs, expected, 1e-12)
    assert beliefs.evidence_probability == pytest.approx(evidence)
    assert_close(infer(network, given, do, targets=["v3"]), [expected[3]], 1e-12)
    guess = infer(network, given, do, effort=Effort(0, 20_000))
    assert not guess.exact
    assert "estimated from 20,000 sampled cases" in guess.note
    assert_close(guess, expected, 2 * guess.margin)
    assert guess.margin < 0.02
    assert guess.evidence_probability == pytest.approx(evidence, rel=0.05)


def test_sampling_copes_with_unlikely_evidence():
    network = read_network(shared_path("networks", "andes.bif"))
    case = sample(network, 1, 3)[:, 0]
    given = named(network, {v: case[v] for v in range(100, 223, 2)})
    exact, guess = infer(network, given), infer(network, given, effort=Effort(0, 20_000))
    assert exact.evidence_probability < 1e-8
    assert guess.margin < 0.05
    assert_close(guess, [list(m.values()) for m in exact.marginals.values()], 2 * guess.margin)


def test_a_tree_past_the_limit_is_never_built():
    side = 30
    arcs = [(v, v + 1) for v in range(side**2) if (v + 1) % side]
    grid = network_of([2] * side**2, arcs + [(v, v + side) for v in range(side**2 - side)])
    effort = Effort(1_000_000, 2000)
    assert "more than the limit of 1,000,000" in infer(grid, effort=effort).note
    assert infer(grid, targets=["v31"], effort=effort).exact
    rows = {f"v{v}": "s0" for v in range(side**2) if v // side % 4 == 0}
    assert infer(grid, rows, effort=effort).exact


def test_impossible_evidence_names_the_findings_to_blame():
    asia = read_network(shared_path("networks", "asia.bif"))
    given = {"smoke": "yes", "tub": "yes", "xray": "no", "either": "no"}
    with pytest.raises(ImpossibleEvidenceError, match="tub = yes and either = no never") as caught:
        infer(asia, given)
    assert pickle.loads(pickle.dumps(caught.value)).variables == ("tub", "either")
    with pytest.raises(ImpossibleEvidenceError, match="None of 500 sampled cases"):
        infer(asia, given, effort=Effort(0, 500))
    with pytest.raises(ImpossibleEvidenceError, match="either = no never happens under the inter"):
        infer(asia, {"either": "no"}, {"lung": "yes"})
    assert infer(asia, {"tub": "yes"}, {"either": "no"}).marginals["xray"]["no"] == 0.95


def test_thousands_of_findings_do_not_underflow():
    star = network_of([2] * 2001, [(0, leaf) for leaf in range(1, 2001)])
    tables = (np.array([0.3, 0.7]), *[np.array([[0.1, 0.9], [0.1001, 0.8999]])] * 2000)
    beliefs = infer(replace(star, tables=tables), dict.fromkeys(star.names[1:], "s0"))
    assert beliefs.marginals["v0"]["s0"] == pytest.approx(0.3 / (0.3 + 0.7 * 1.001**2000))


def test_variables_with_one_state():
    network = network_of([1, 2, 1, 3], [(0, 1), (1, 2), (2, 3), (1, 3)])
    expected, _ = marginals_of(whole_joint(network), {2: 0, 3: 1})
    assert_close(infer(network, {"v2": "s0", "v3": "s1"}), expected, 1e-12)
    assert infer(network, do={"v1": "s1"}, targets=["v1"]).marginals == {"v1": {"s0": 0, "s1": 1}}


def test_the_tree_is_planned_once_for_a_structure():
    arcs = [(0, 1), (1, 2), (0, 3), (2, 3)]
    junction_tree.cache_clear()
    for seed in range(4):
        infer(network_of([2] * 4, arcs, seed), {f"v{seed}": "s0"})
    assert junction_tree.cache_info().misses == 1


def test_an_intervention_does_not_act_through_a_hidden_cause():
    """The front door: U -> X -> M -> Y <- U with U unseen, so that X -> Y stands for it."""
    truth = network_of([2] * 4, [(3, 0), (0, 1), (1, 2), (3, 2)], seed=4)
    joint = whole_joint(truth).sum(axis=3)
    x_m = joint.sum(axis=2)
    tables = (x_m.sum(axis=1), x_m / x_m.sum(axis=1, keepdims=True), joint / x_m[..., None])
    seen = replace(network_of([2] * 3, [(0, 1), (0, 2), (1, 2)]), tables=tables)
    expected = marginals_of(whole_joint(truth, {0: 1}), {})[0][:3]
    assert_close(infer(seen, do={"v0": "s1"}, not_causal=[("v0", "v2")]), expected, 1e-12)


@pytest.mark.parametrize(
    ("given", "do", "message"),
    [
        ({"V1": "s0"}, {}, 'no variable "V1". Did you mean "v1"'),
        ({}, {"v1": "many"}, '"v1" has no state "many". Its states are "s0" and "s1"'),
        ({"v1": "s0"}, {"v1": "s1"}, "set to one state and observed in another"),
    ],
)
def test_bad_questions(given, do, message):
    with pytest.raises(BandolerError, match=message):
        infer(network_of([2, 2], []), given, do)


@pytest.mark.parametrize(("gaps", "cells"), list(product([0, 0.3, 1], [0, 12, 200_000])))
def test_predictions_match_enumeration(gaps, cells, monkeypatch):
    monkeypatch.setattr(prediction, "_SHARED_CELLS", cells)
    network, random = random_network(7, 5, density=0.7), np.random.default_rng(0)
    codes = sample(network, 12, 1)
    unknown, was_set = random.random(codes.shape) < gaps, random.random(codes.shape) < 0.1
    unknown[6] = True
    for target in range(7):
        found = prediction.predict(network, target, codes, unknown, was_set).probabilities
        for row in range(12):
            known = {v: codes[v, row] for v in range(7) if v != target and not unknown[v, row]}
            joint = whole_joint(network, {v: s for v, s in known.items() if was_set[v, row]})
            np.testing.assert_allclose(found[row], marginals_of(joint, known)[0][target])
