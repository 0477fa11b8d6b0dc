"""The model space, operators, score and search, each changing a run in the way that it should."""

from dataclasses import replace
from itertools import product
from math import log

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.formats.knowledge.knowledge_networks import prior_network
from bandoler_gui.knowledge.statements import Extent, Structure
from bandoler_gui.network.variable import Variable
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.keeping import kept_structure
from tests.oracles import plain_table
from tests.worlds import network_of, random_network, table_of

both_searches = pytest.mark.parametrize("learner", ["lattice", "hc"])
TANGLE = random_network(40, 2, density=0.9)
TANGLED = table_of(TANGLE, 2000)


def chain(rows, size=3, seed=0):
    """v0 -> v1 -> ..., whose directions the data cannot tell."""
    flips = np.random.default_rng(seed).random((size, rows)) < [[0.5]] + [[0.15]] * (size - 1)
    variables = [Variable(f"v{index}", ("s0", "s1")) for index in range(size)]
    return Table.from_codes(variables, flips.cumsum(axis=0) % 2)


def learned(table, knowledge="", learner="lattice", **settings):
    # On the large table only the search is of interest, and the dialogue would take longer than it.
    settings = {"chunk": "all", "dialogue": table is not TANGLED} | settings
    return Study(table, Settings(learner, **settings), knowledge).run()


@both_searches
def test_a_forest_gives_each_variable_one_parent_at_most(learner):
    assert max(map(len, learned(TANGLED, "", learner).network.dag.parents)) > 1
    assert max(map(len, learned(TANGLED, "model forest", learner).network.dag.parents)) == 1


@pytest.mark.parametrize(("first", "last"), [("v0", "v4"), ("v4", "v0")])
def test_a_required_path_turns_arcs_instead_of_adding_one(first, last):
    table = chain(2000, 5)
    snapshot = learned(table, f"require {first} ~> {last}")
    assert snapshot.score == pytest.approx(learned(table).score)
    assert all((a < b) == (first < last) for a, b in snapshot.network.arcs)


@both_searches
def test_independent_orders_need_not_share_a_timeline(learner):
    codes = np.vstack([chain(800, 2).block.codes, chain(800, 2, seed=1).block.codes])
    table = Table.from_codes([Variable(name, ("0", "1")) for name in "ABCD"], codes)
    knowledge = "order B < C\norder D < A\nforbid B -> A\nforbid D -> C"
    assert set(learned(table, knowledge, learner).network.arcs) == {("A", "B"), ("C", "D")}


def test_a_hidden_cause_lets_a_pair_be_linked_but_not_as_cause():
    assert not learned(chain(500, 2), "no causes of *").arcs
    (arc,) = learned(chain(500, 2), "no causes of *\nhidden v0 <-> v1").arcs
    assert not arc.causal


@both_searches
@pytest.mark.parametrize("arc", [("v0", "v1"), ("v1", "v0")])
def test_a_belief_decides_an_open_direction(learner, arc):
    study = Study(chain(3000, 2), Settings(learner))
    free = study.run()
    assert free.arcs[0].undecided
    study.state("believe 0.9 {} -> {}".format(*arc))
    snapshot = study.snapshot()
    assert (snapshot.network.arcs, snapshot.arcs[0].undecided) == ((arc,), False)
    assert snapshot.score == pytest.approx(free.score + log(0.9 / 0.05))


@both_searches
def test_a_wrong_belief_holds_on_few_rows_and_is_overruled_by_many(learner):
    independent = np.array(list(product((0, 1), repeat=2)) * 5000).T
    table = Table.from_codes(chain(1, 2).schema.variables, independent)
    study = Study(table, Settings(learner, chunk=40), "believe 0.9 v0 -> v1")
    study.step()
    assert study.snapshot().network.arcs == (("v0", "v1"),)
    assert study.run().network.arcs == ()


@pytest.mark.parametrize("score", ["qnml", "bdeu"])
def test_the_penalty_weight_sets_how_sparse_the_network_is(score):
    arcs = [len(learned(TANGLED, f"penalty {w}", score=score).arcs) for w in (0.3, 1, 10)]
    assert arcs[0] > arcs[1] > arcs[2]


def test_expected_probabilities_are_averaged_with_the_rows():
    table = chain(60, 2)
    statement = "require v0 -> v1\nexpect v1: s1 0.25 given v0 = s0 worth 40"
    counts = plain_table(table.block.codes, [2, 2], 1, [0]) + np.array([[30, 10], [2.5, 2.5]])
    found = learned(table, statement).network.tables[1]
    np.testing.assert_allclose(found, counts / counts.sum(axis=1, keepdims=True), atol=1e-6)


def test_a_prior_network_supplies_what_few_rows_cannot():
    network = random_network(6, 4, density=0.7)
    table = table_of(network, 12)
    joint = np.zeros([len(variable.states) for variable in network.variables])
    for case in product(*map(range, joint.shape)):
        chances = (
            network.tables[c][tuple(case[m] for m in (*ps, c))] for c, ps in network.dag.families
        )
        joint[case] = np.prod(list(chances))
    found = learned(table, [prior_network(network, 5000)], score="qnml").network
    assert set(map(frozenset, found.arcs)) == set(map(frozenset, network.arcs))
    for child, parents in found.dag.families:
        counts = 5000 * np.einsum(joint, range(6), [*parents, child])
        common = counts.sum(axis=-1) > 1
        counts += plain_table(table.block.codes, joint.shape, child, parents)
        expected = counts / counts.sum(axis=-1, keepdims=True)
        np.testing.assert_allclose(found.tables[child][common], expected[common], atol=1e-5)


def test_fewer_operators_and_shorter_steps_find_less():
    def score(lines):
        return learned(TANGLED, "search beam 1\n" + lines).score

    assert score("search without move, kick") < score("search without kick\nsearch step move 1")
    assert score("search without kick\nsearch step move 1") < score("search without kick")
    assert score("search without kick") < score("search step kick 2")
    assert score("search step kick 2") <= learned(TANGLED).score + 1e-6


def test_hc_uses_only_the_allowed_arc_moves():
    assert not learned(TANGLED, "search without add", "hc").arcs
    study = Study(TANGLED, Settings("hc", dialogue=False), "search without delete, reverse")
    before = set()
    while not study.finished:
        study.step()
        assert before <= (before := set(study.snapshot().network.arcs))
    assert before


def test_a_step_of_two_arcs_finds_a_parity_that_no_single_arc_shows():
    codes = np.array(list(product((0, 1), repeat=2)) * 100).T
    variables = [Variable(name, ("0", "1")) for name in "abc"]
    table = Table.from_codes(variables, np.vstack([codes, codes[0] ^ codes[1]]))
    assert not learned(table, "", "hc").arcs
    assert len(learned(table, "search step arcs 2", "hc").arcs) == 2


def test_more_effort_and_a_wider_beam_find_more():
    narrow = learned(TANGLED, "search beam 1\nsearch effort 0.01").score
    assert narrow < learned(TANGLED, "search beam 6\nsearch effort 0.01").score
    assert narrow < learned(TANGLED, "search beam 1\nsearch effort 4").score
    assert learned(TANGLED, "", "hc").score < learned(TANGLED, "search beam 6", "hc").score


@both_searches
def test_a_guess_is_started_from_but_may_be_left(learner):
    crippled = "search without move, kick, reverse\nsearch beam 1"
    study = Study(TANGLED, Settings(learner, chunk="all", dialogue=False), crippled)
    study.state([Structure(Extent.GUESS, TANGLE.arcs)])
    assert set(study.snapshot().network.arcs) == set(TANGLE.arcs)
    assert study.run().score > learned(TANGLED, crippled, learner).score + 50
    assert ("v0", "v2") not in learned(chain(900), "structure guess v0 -> v2", learner).network.arcs


def test_a_learner_says_what_it_has_no_use_for():
    snapshot = learned(chain(50), "search effort 2\nsearch beam 2", "hc")
    assert [report.status for report in snapshot.statements] == [Status.UNUSED, Status.UNTESTABLE]
    assert snapshot.notes == ("The learner hc has no use for “search effort 2”.",)


@both_searches
def test_a_staged_statement_holds_in_its_stage_only(learner):
    study = Study(
        chain(1000, 2), Settings(learner, chunk=100), "forbid v0 -- v1 from 300 until 600"
    )
    seen = []
    while not study.finished:
        study.step()
        snapshot = study.snapshot()
        seen.append((len(snapshot.arcs), snapshot.statements[0].status))
    assert (
        seen == [(1, Status.WAITING)] * 2 + [(0, Status.CONTRADICTED)] * 3 + [(1, Status.ENDED)] * 5
    )


def test_a_belief_fades_from_when_it_is_stated():
    study = Study(table_of(network_of([2, 2], [], seed=2), 900), Settings(chunk=300))
    study.step()
    study.state("believe 0.999999 v0 -> v1 fading 100")
    assert (study.knowledge[0].since, len(study.snapshot().arcs)) == (300, 1)
    assert not study.run().arcs


def test_a_statement_is_switched_off_and_noted_in_its_place():
    study = Study(chain(300), knowledge="forbid v0 -- v1\nrequire v1 -> v2")
    study.run()
    ban, other = study.knowledge
    amended = replace(ban, enabled=False, note="Not so sure")
    study.apply(Edit(add=(amended,), remove=(ban,)))
    snapshot = study.snapshot()
    assert snapshot.knowledge == (amended, other)
    assert {"v0", "v1"} in map(set, snapshot.network.arcs)


def test_what_has_been_learned_can_be_kept():
    study = Study(TANGLED, Settings(chunk=100, dialogue=False))
    study.step()
    early, part = study.snapshot(), TANGLE.names[:20]
    study.state([kept_structure(early, part, Extent.EXACTLY)])

    def links(snapshot):
        return {frozenset(arc) for arc in snapshot.network.arcs if set(arc) <= set(part)}

    assert links(study.run()) == links(early) != links(learned(TANGLED))


def test_a_first_look_suggests_what_to_leave_out_and_changes_nothing():
    codes = chain(1000).block.codes
    coin = np.random.default_rng(1).integers(2, size=1000)
    variables = [Variable(name, ("0", "1")) for name in ("a", "b", "c", "c again", "coin")]
    table = Table.from_codes(variables, np.vstack([codes, 1 - codes[2], coin]))
    study = Study(table)
    unrelated, duplicate, order = study.suggestions()
    assert (unrelated.statement.variables, duplicate.statement.variables) == ("coin", "c again")
    assert study.run().history == Study(table).run().history
    assert learned(table, [order.statement]).score == pytest.approx(learned(table).score)
