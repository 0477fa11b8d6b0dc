from itertools import chain, combinations, pairwise, permutations, product

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.questions.arc_posterior import TEMPERATURE, _keeps_paths
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.examples import CLINIC
from bandoler_gui.study.snapshot import structures
from tests.worlds import network_of, random_network, table_of

# Seed 5 makes every link strong.
CHAIN = table_of(network_of([3] * 4, [(0, 1), (1, 2), (2, 3)], seed=5), 3000)


def finished(table, knowledge="", **settings):
    study = Study(table, Settings(**settings), knowledge)
    study.run()
    return study


def bic(table, child, parents):
    sizes = [len(table.schema.variables[each].states) for each in (*parents, child)]
    counts = np.zeros(sizes)
    np.add.at(counts, tuple(table.block.codes[[*parents, child]]), 1)
    chances = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    penalty = np.log(len(table.block)) / 2 * np.prod(sizes[:-1]) * (sizes[-1] - 1)
    return (counts * np.log(np.where(counts > 0, chances, 1))).sum() - penalty


def assert_confidence_sums_over(orders, table, arcs):
    """Against every network of each of the orders."""
    names, networks = table.schema.names, []
    for order in orders:
        choices = [
            [(child, parents) for k in range(at + 1) for parents in combinations(order[:at], k)]
            for at, child in enumerate(order)
        ]
        networks += product(*choices)
    scores = {family: bic(table, *family) for family in set(chain(*networks))}
    totals = np.array([sum(map(scores.get, network)) for network in networks])
    weights = np.exp((totals - totals.max()) / TEMPERATURE)
    chances = np.zeros((len(names), len(names)))
    for network, weight in zip(networks, weights / weights.sum(), strict=True):
        for child, parents in network:
            chances[list(parents), child] += weight
    assert arcs
    for arc in arcs:
        pair = names.index(arc.parent), names.index(arc.child)
        either = chances[pair] + chances[pair[::-1]]
        assert arc.presence == pytest.approx(either, abs=0.12)
        assert arc.direction == pytest.approx(chances[pair] / either, abs=0.15)


@pytest.mark.parametrize("seed", range(1, 4))
def test_confidence_is_the_posterior_summed_over_every_order(seed):
    table = table_of(network_of([2] * 3, [(0, 1), (2, 1)], seed), 120, seed)
    arcs = finished(table, score="bic").snapshot().arcs
    assert_confidence_sums_over(permutations(range(3)), table, arcs)


@pytest.mark.parametrize("seed", range(3))
def test_a_chain_that_fits_either_way_round_but_not_half_turned_is_unsure(seed):
    whole = CLINIC.table()
    kept = [whole.schema.names.index(n) for n in ("Age", "Exercise", "Weight", "Blood_pressure")]
    table = Table.from_codes([whole.schema.variables[v] for v in kept], whole.block.codes[kept])
    study = finished(table, "order Age < Exercise, Weight, Blood_pressure", score="bic", seed=seed)
    orders = [(0, *rest) for rest in permutations((1, 2, 3))]
    assert_confidence_sums_over(orders, table, study.snapshot().arcs)
    assert study.questions


def test_one_answer_settles_a_chain():
    study = finished(CHAIN)
    assert all(arc.undecided and arc.presence > 0.95 for arc in study.snapshot().arcs)
    # The two ends are alike, so it may ask about either.
    question = next(each for each in study.questions if {"v0", "v3"} & set(each.variables))
    names = sorted(CHAIN.schema.names, reverse="v3" in question.variables)
    assert not question.pauses
    study.answer(question, "forward" if question.variables[0] == names[0] else "backward")
    arcs = study.snapshot().arcs
    assert {(arc.parent, arc.child) for arc in arcs} == set(pairwise(names))
    assert all(arc.direction > 0.9 and not arc.undecided for arc in arcs)
    assert study.questions == ()


def test_what_the_expert_does_not_know_is_not_asked_again():
    study, asked = finished(CHAIN), []
    while study.questions:
        asked.append(study.questions[0].topic)
        study.answer(study.questions[0], "unknown")
    assert len(asked) == len(set(asked)) >= 3
    assert study.knowledge == ()


def test_questions_wait_for_enough_rows():
    study = Study(CHAIN, Settings(chunk=100))
    study.step()
    assert study.questions == ()
    while not study.questions:
        study.step()
    assert 500 <= study.rows < 1500


def test_running_briskly_ends_with_the_same_snapshot():
    brisk, slow = finished(CHAIN), Study(CHAIN)
    while not slow.finished:
        slow.step()
    assert (brisk.snapshot().arcs, brisk.questions) == (slow.snapshot().arcs, slow.questions)


def test_a_runner_up_is_adopted_at_the_cost_that_it_states():
    study = finished(table_of(network_of([2] * 5, [(0, 1), (1, 2), (0, 3), (2, 4)], 1), 200))
    before, runners_up = study.snapshot(), study.runners_up()
    gains = [each.gain for each in runners_up]
    assert len(gains) > 1
    assert gains == sorted(gains, reverse=True)
    assert gains[0] <= 1e-6
    study.apply(Edit(add=runners_up[0].statements))
    assert set(study.snapshot().network.arcs) >= set(runners_up[0].would_add)
    assert study.snapshot().score == pytest.approx(before.score + gains[0])


def test_the_data_alone_ignore_what_is_said_of_structure():
    study = finished(CLINIC.table(), "forbid Cough -- *\nignore ECG", chunk="all")
    names = {name for arc in study.free_arcs() for name in arc}
    assert "Cough" in names
    assert "ECG" not in names
    assert not any("Cough" in arc for arc in study.snapshot().network.arcs)


def test_the_timeline_holds_each_moments_network_even_when_thinned():
    study, shown = Study(CHAIN, Settings(chunk=4, dialogue=False)), {}
    while not study.finished:
        study.step()
        if study.rows in (200, 1000):
            study.state(f"require v3 -> v{study.rows // 1000}")
        shown[study.rows] = set(study._loop.arcs)
    history = study.snapshot().history
    assert len(history) < 600
    assert list(structures(history)) == [shown[moment.rows] for moment in history]


@pytest.mark.parametrize("seed", range(4))
def test_rules_about_paths_are_checked_on_all_networks_as_on_each(seed):
    text = "require v0 ~> v1\nforbid v2 ~> v3\nforbid v3 ~> v2\nhidden v2 <-> v4"
    table = table_of(random_network(6, seed, density=0.8), 60)
    space = finished(table, text, chunk="all").model.biases.space
    loose = finished(table, chunk="all")._loop.dialogue.posterior
    obeyed = [space._obeys_paths(loose.network(i)) for i in range(len(loose.draws))]
    assert _keeps_paths(loose, space).tolist() == obeyed
