"""The papers' batch algorithms against plain transcriptions, other tools and brute force."""

from functools import cache
from itertools import combinations, permutations
from math import inf, prod

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chi2, entropy

from bandoler_gui import Settings, Study, read_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.inference.forward_sampling import sample
from tests.learners.bare import Bare
from tests.learners.judging import judge
from tests.oracles import plain_score, plain_table
from tests.shared_data import shared_path
from tests.worlds import network_of, random_network, sizes_of, table_of


def learned(table, learner, order=(), score="bic", chunk="all", **parameters):
    """The arcs, between column numbers."""
    knowledge = "order " + " < ".join(table.schema.names[v] for v in order) if len(order) else ""
    settings = Settings(learner, score, chunk, parameters=parameters, dialogue=False)
    return set(Study(table, settings, knowledge).run().network.dag.arcs)


def world(seed, size=8, rows=600):
    network = random_network(size, seed, density=0.7)
    return table_of(network, rows, seed), sizes_of(network)


def conditional_entropy(codes, sizes, child, parents):
    table = plain_table(codes, sizes, child, parents)
    return entropy(table.ravel()) - entropy(np.ravel(table.sum(axis=-1)))


def parents_in(arcs, child):
    return tuple(sorted(a for a, b in arcs if b == child))


def algorithm_3(codes, sizes, order, u):
    arcs = set()
    for place, child in enumerate(order):
        parents, old = [], plain_score("k2", codes, sizes, child, [])
        while len(parents) < u and (others := set(order[:place]) - set(parents)):
            new, z = max((plain_score("k2", codes, sizes, child, [*parents, z]), z) for z in others)
            if new <= old:
                break
            old, parents = new, [*parents, z]
        arcs |= {(parent, child) for parent in parents}
    return arcs


@pytest.mark.parametrize("seed", range(6))
def test_chow_liu_is_the_maximum_spanning_tree(seed):
    table, sizes = world(seed, size=12)
    codes, graph = table.block.codes, nx.Graph()
    for a, b in combinations(range(12), 2):
        alone, given = (conditional_entropy(codes, sizes, a, parents) for parents in ([], [b]))
        graph.add_edge(a, b, weight=alone - given)
    arcs = learned(table, "chow-liu", chunk=100)
    assert set(map(frozenset, arcs)) == set(map(frozenset, nx.maximum_spanning_tree(graph).edges))
    assert nx.is_arborescence(nx.DiGraph(list(arcs)))


@pytest.mark.parametrize("seed", range(12))
def test_k2_is_algorithm_3(seed):
    (table, sizes), u = world(seed), (1, 2, 8)[seed % 3]
    order = np.random.default_rng(seed).permutation(8).tolist()
    expected = algorithm_3(table.block.codes, sizes, order, u)
    assert learned(table, "k2", order, chunk=150, u=u) == expected != set()


def test_k2_and_greedy_buntine_are_algorithm_3_on_alarm():
    alarm = read_network(shared_path("networks", "alarm.bif"))
    table = Table.from_codes(alarm.variables, sample(alarm, 3000, 0))
    order = list(alarm.dag.topological_order())
    expected = algorithm_3(table.block.codes, sizes_of(alarm), order, 8)
    assert len(expected & set(alarm.dag.arcs)) >= 43
    assert learned(table, "k2", order) == expected
    assert learned(table, "buntine", order, E=1, F=1, G=1) == expected


@pytest.mark.parametrize("seed", range(12))
def test_buntine_with_every_factor_1_is_k2(seed):
    table, _ = world(seed)
    order = np.random.default_rng(seed).permutation(8 * (seed % 2))
    assert learned(table, "buntine", order, E=1, F=1, G=1) == learned(table, "k2", order)


@pytest.mark.parametrize("seed", range(6))
def test_kutato_is_algorithm_2(seed):
    (table, sizes), arcs = world(seed), set()
    order, codes = np.random.default_rng(seed).permutation(8).tolist(), table.block.codes
    h = cache(lambda child, parents: conditional_entropy(codes, sizes, child, parents))
    beta = sum(h(child, ()) for child in order)
    alpha = 0.9 * beta * (seed % 2)
    while beta > alpha:
        significant = []
        for x, y in set(combinations(order, 2)) - arcs:
            parents = parents_in(arcs, y)
            drop = h(y, parents) - h(y, (*parents, x))
            degrees = (sizes[x] - 1) * (sizes[y] - 1) * prod(sizes[p] for p in parents)
            if chi2.sf(2 * 600 * drop, degrees) < 0.01:
                significant.append((drop, (x, y)))
        if not significant:
            break
        drop, arc = max(significant)
        arcs, beta = arcs | {arc}, beta - drop
    assert learned(table, "kutato", order, alpha=alpha, significance=0.01) == arcs != set()


@pytest.mark.parametrize("learner", ["b", "fg-naive", "incremental-b", "incremental-fg"])
@pytest.mark.parametrize("seed", range(4))
def test_the_climbers_take_the_best_step_until_none_gains(learner, seed):
    (table, sizes), arcs = world(seed, size=7, rows=3000), set()
    # This score gives the two directions of an arc different values, so there are no ties.
    score = judge("k2", table, sizes)
    while True:
        near = [arcs | {arc} for arc in permutations(range(7), 2)]
        if "fg" in learner:
            near += [arcs - {arc} for arc in arcs] + [arcs - {arc} | {arc[::-1]} for arc in arcs]
        best = max((n for n in near if nx.is_directed_acyclic_graph(nx.DiGraph(n))), key=score)
        if score(best) <= score(arcs):
            break
        arcs = best
    assert learned(table, learner, score="k2") == arcs


def procedure_5(arcs, pair, information):
    def settled(arcs, head):
        pending = [head]
        while pending:
            turns = {arc: arcs - {arc} | {arc[::-1]} for arc in sorted(arcs) if pending[0] in arc}
            arc = max(turns, key=lambda arc: information(turns[arc]), default=None)
            if arc and information(turns[arc]) > information(arcs) + 1e-4:
                arcs, pending = turns[arc], pending + [end for end in arc if end not in pending]
            else:
                pending.pop(0)
        return arcs

    grown = [(arcs | {arc}, arc[1]) for arc in (pair, pair[::-1])]
    return max((settled(*each) for each in grown if information(each[0]) > -inf), key=information)


@pytest.mark.parametrize("connected", [0, 1])
@pytest.mark.parametrize("seed", range(6))
def test_lam_bacchus_with_no_limit_tries_every_subsequence_of_the_pairs(seed, connected):
    network = random_network(4, seed, density=0.5)
    table, sizes = table_of(network, 1000), sizes_of(network)
    h = cache(lambda *family: conditional_entropy(table.block.codes, sizes, *family))

    @cache
    def information(arcs):
        if not nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs))):
            return -inf
        return round(1000 * sum(h(v, ()) - h(v, parents_in(arcs, v)) for v in range(4)), 6)

    met = [frozenset()]
    for pair in sorted(combinations(range(4), 2), key=lambda p: -information(frozenset([p]))):
        met += [procedure_5(arcs, pair, information) for arcs in met]
    if connected:
        met = [a for a in met if nx.is_connected(nx.Graph([*a, *((v, v) for v in range(4))]))]
    found = Bare("lam-bacchus", table, connected=connected).take(1000).arcs
    mdl = judge("mdl", table, sizes)
    assert mdl(found) == pytest.approx(max(map(mdl, met)))


def test_the_direction_procedure_turns_an_arc_to_make_a_collider():
    for seed in range(6):
        causes = np.random.default_rng(seed).permutation(3).tolist()
        effect = causes.pop()
        network = network_of([3, 3, 3], [(cause, effect) for cause in causes], seed)
        found = learned(table_of(network, 4000), "lam-bacchus")
        assert found == set(network.dag.arcs)
