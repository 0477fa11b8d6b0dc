from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.separators import minimal_separator


@pytest.mark.parametrize("seed", range(5))
def test_a_minimal_separator_is_one_by_networkx(seed):
    random = np.random.default_rng(seed)
    arcs = [pair for pair in combinations(range(9), 2) if random.random() < 0.3]
    for pair in combinations(range(9), 2):
        graph = nx.DiGraph(arc for arc in arcs if arc != pair)
        graph.add_nodes_from(range(9))
        found = minimal_separator(Dag.from_arcs(9, arcs), pair)
        assert nx.is_minimal_d_separator(graph, *pair, set(found))
