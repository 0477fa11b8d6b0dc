"""The equivalence classes of all networks on four variables, by their definition."""

from collections import defaultdict
from itertools import combinations

import networkx as nx
import pytest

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


@pytest.fixture(scope="session")
def classes():
    found = defaultdict(list)
    for arcs in all_dags(4):
        found[independences(arcs)].append(arcs)
    assert len(found) == 185
    return list(found.values())
