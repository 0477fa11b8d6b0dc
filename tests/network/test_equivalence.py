from collections import defaultdict
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bandoler_gui.network.dag import Dag
from bandoler_gui.network.equivalence import decided_arcs, turned_towards
from tests.oracles import all_dags


def independences(arcs):
    graph = nx.DiGraph(list(arcs))
    graph.add_nodes_from(range(4))
    return frozenset(
        (a, b, given)
        for a, b in combinations(range(4), 2)
        for size in range(3)
        for given in combinations(set(range(4)) - {a, b}, size)
        if nx.is_d_separator(graph, {a}, {b}, set(given))
    )


@pytest.fixture(scope="module")
def classes():
    found = defaultdict(list)
    for arcs in all_dags(4):
        found[independences(arcs)].append(arcs)
    assert len(found) == 185
    return list(found.values())


def test_decided_arcs_are_those_shared_by_the_whole_class(classes):
    for members in classes:
        for arcs in members:
            for count in range(3):
                for known in combinations(arcs, count):
                    fitting = [other for other in members if other >= set(known)]
                    expected = frozenset.intersection(*fitting)
                    assert decided_arcs(Dag.from_arcs(4, arcs), known) == expected


def test_turning_reaches_any_member_of_the_class_and_never_leaves_it(classes):
    random = np.random.default_rng(0)
    for members in classes:
        start, target = Dag.from_arcs(4, members[0]), Dag.from_arcs(4, members[-1])
        assert turned_towards(start, target, lambda _: True) == target
        assert turned_towards(start, target, lambda _: False) == start
        stranger = Dag.from_arcs(4, classes[random.integers(len(classes))][0])
        assert frozenset(turned_towards(start, stranger, lambda _: True).arcs) in members
