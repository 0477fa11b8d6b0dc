"""Buntine's lattices: the two updates, the lists, the alternatives and the arcs' posteriors."""

from itertools import combinations, product
from math import exp, log, prod

import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.learners.papers.buntine import Node
from tests.learners.bare import Bare
from tests.oracles import plain_score, plain_table
from tests.worlds import network_of, random_network, sizes_of, table_of

NETWORK = random_network(6, 4, density=0.7)
SIZES = sizes_of(NETWORK)
FAINT = 1e-300


def test_the_quick_update_is_equation_32_and_equals_a_recount():
    table = table_of(NETWORK, 400)
    codes = table.block.codes
    bare = Bare("buntine", table, order=range(6), E=1e-6, F=1e-6, growth=99)
    bare.take(150)
    before, calls = bare.learner.combined.posteriors, bare.scorer.calls
    bare.take(250)
    after = bare.learner.combined.posteriors
    assert [list(sets) for sets in after] == [list(sets) for sets in before]
    assert bare.scorer.calls - calls == sum(map(len, after)) > 12
    for child, sets in enumerate(before):
        for parents, g in sets.items():
            counts = plain_table(codes[:, :150], SIZES, child, parents)
            for row in codes[:, 150:].T:
                line = counts[tuple(row[list(parents)])]
                line[row[child]] += 1
                g += log(line[row[child]] / (line.sum() + SIZES[child] - 1))
            assert after[child][parents] == pytest.approx(g, abs=1e-8)
            assert plain_score("k2", codes, SIZES, child, parents) == pytest.approx(g, abs=1e-8)


def test_the_full_update_wakes_a_set_that_sleeps_but_not_one_that_is_dead():
    table = table_of(network_of([2, 2], [(0, 1)], seed=0), 6000)
    table.block.codes[1, :600] = table.block.codes[1, 600:1200]

    def arcs(**parameters):
        bare = Bare("buntine", table, order=range(2), E=0.9, F=0.9, **parameters)
        assert not bare.take(600).arcs
        return bare.take(5400).arcs

    assert arcs(G=FAINT) == ((0, 1),)
    assert arcs(G=0.9) == ()
    assert arcs(G=FAINT, growth=99) == ()


def test_a_set_on_a_list_must_fall_further_to_leave_it():
    bare = Bare("buntine", table_of(NETWORK, 9), E=0.1, F=0.01, G=1e-6, hysteresis=0.5)
    factors = {(): 1, (1,): 0.07, (2,): 0.04, (3,): 0.007, (4,): 0.004, (5,): 1e-7}
    for was_listed, alive, opened in ((False, 1, 3), (True, 2, 4)):
        lattice = {s: Node(log(factor), was_listed, was_listed) for s, factor in factors.items()}
        bare.learner._lattices, bare.learner._dead = [lattice], [set()]
        bare.learner._classify(0, dict(lattice))
        assert [s for s, node in lattice.items() if node.alive] == list(factors)[:alive]
        assert [s for s, node in lattice.items() if node.open] == list(factors)[:opened]
        assert bare.learner._dead == [{(5,)}]


def test_with_every_set_alive_the_posteriors_are_exact():
    network = random_network(4, 1, density=0.7)
    table, sizes = table_of(network, 30), sizes_of(network)
    g = [
        {
            tuple((f"v{p}", f"v{child}") for p in parents): exp(
                plain_score("k2", table.block.codes, sizes, child, parents)
            )
            for size in range(child + 1)
            for parents in combinations(range(child), size)
        }
        for child in range(4)
    ]
    total = prod(sum(sets.values()) for sets in g)
    exact = {
        frozenset(sum(choice, ())): prod(map(dict.get, g, choice)) / total for choice in product(*g)
    }
    settings = Settings("buntine", chunk=10, parameters=dict.fromkeys("EFG", FAINT))
    snapshot = Study(table, settings, "order v0 < v1 < v2 < v3").run()
    found = snapshot.alternatives
    assert [p for _, p in found.networks] == pytest.approx(sorted(exact.values())[:-11:-1])
    assert all(exact[frozenset(arcs)] == pytest.approx(p) for arcs, p in found.networks)
    assert set(found.networks[0][0]) == set(snapshot.network.arcs)
    assert len(found.arc_posteriors) == 6
    for arc, share in found.arc_posteriors.items():
        assert share == pytest.approx(sum(p for arcs, p in exact.items() if arc in arcs))
