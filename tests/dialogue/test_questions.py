from itertools import permutations

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.dialogue.survey import TEMPERATURE, _keeps_paths
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.example import CLINIC
from bandoler_gui.study.snapshot import structures
from tests.worlds import network_of, random_network, table_of

# Seed 5 makes every link strong.
CHAIN = table_of(network_of([3] * 4, [(0, 1), (1, 2), (2, 3)], seed=5), 3000)


def finished(table, knowledge="", **settings):
    study = Study(table, Settings(**settings), knowledge)
    study.run()
    return study


def bic(table, child, parents):
    counts = np.zeros([2] * (len(parents) + 1))
    np.add.at(counts, tuple(table.block.codes[[*parents, child]]), 1)
    chances = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    penalty = np.log(len(table.block)) * counts.size / 4
    return (counts * np.log(np.where(counts > 0, chances, 1))).sum() - penalty


@pytest.mark.parametrize("seed", range(1, 4))
def test_confidence_is_the_posterior_summed_over_every_order(seed):
    table = table_of(network_of([2] * 3, [(0, 1), (2, 1)], seed), 120, seed)
    chances, total = np.zeros((3, 3)), 0.0
    for a, b, c in permutations(range(3)):
        for second in ((), (a,)):
            for third in ((), (a,), (b,), (a, b)):
                families = ((a, ()), (b, second), (c, third))
                weight = np.exp(sum(bic(table, *family) for family in families) / TEMPERATURE)
                total += weight
                for child, parents in families:
                    chances[list(parents), child] += weight
    arcs = finished(table, score="bic").snapshot().arcs
    assert arcs
    for arc in arcs:
        pair = int(arc.parent[1]), int(arc.child[1])
        either = chances[pair] + chances[pair[::-1]]
        assert arc.presence == pytest.approx(either / total, abs=0.12)
        assert arc.direction == pytest.approx(chances[pair] / either, abs=0.15)


def test_one_answer_settles_a_chain():
    study = finished(CHAIN)
    assert all(arc.undecided and arc.presence > 0.95 for arc in study.snapshot().arcs)
    question = next(each for each in study.questions if set(each.variables) == {"v0", "v1"})
    assert not question.pauses
    study.answer(question, "forward" if question.variables[0] == "v0" else "backward")
    arcs = study.snapshot().arcs
    assert [(arc.parent, arc.child) for arc in arcs] == [("v0", "v1"), ("v1", "v2"), ("v2", "v3")]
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
        shown[study.rows] = set(study.bench.arcs)
    history = study.snapshot().history
    assert len(history) < 600
    assert list(structures(history)) == [shown[moment.rows] for moment in history]


@pytest.mark.parametrize("seed", range(4))
def test_rules_about_paths_are_checked_on_all_networks_as_on_each(seed):
    text = "require v0 ~> v1\nforbid v2 ~> v3\nforbid v3 ~> v2\nhidden v2 <-> v4"
    table = table_of(random_network(6, seed, density=0.8), 60)
    space = finished(table, text, chunk="all").bench.learning.biases.space
    loose = finished(table, chunk="all").bench.dialogue.survey
    obeyed = [space._obeys_paths(loose.network(i)) for i in range(len(loose.draws))]
    assert _keeps_paths(loose, space).tolist() == obeyed
