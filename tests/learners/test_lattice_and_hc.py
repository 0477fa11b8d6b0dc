"""What `lattice` and `hc` promise beyond the invariants of every learner."""

from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.knowledge.statements import Ignore
from bandoler_gui.support.errors import BandolerError
from tests.learners.judging import judge
from tests.obedience import obeys
from tests.oracles import all_dags
from tests.worlds import random_network, random_statement, sizes_of, table_of

FOUR_NODE_DAGS = list(all_dags(4))


@pytest.mark.parametrize("seed", range(48))
def test_lattice_finds_the_best_obedient_network(seed):
    network, random = random_network(4, seed, density=0.7), np.random.default_rng(seed)
    table, score = table_of(network, 400), ["bic", "bdeu", "k2"][seed % 3]
    study = Study(table, Settings("lattice", score, chunk=100, dialogue=False))
    while len(study.knowledge) < seed % 4:
        statement = random_statement(network.names, random)
        if not isinstance(statement, Ignore):
            with suppress(BandolerError):
                study.state([statement])
    scored = judge(score, table, sizes_of(network))
    best = max(
        scored(arcs)
        for arcs in FOUR_NODE_DAGS
        if obeys([(f"v{a}", f"v{b}") for a, b in arcs], study.knowledge, network.names)
    )
    assert study.run().score == pytest.approx(best)


@pytest.mark.parametrize("seed", range(6))
def test_hc_ends_where_no_legal_move_gains(seed):
    network = random_network(7, seed, density=0.6)
    table = table_of(network, 800)
    study = Study(
        table,
        Settings("hc", "bic", dialogue=False),
        "order v0, v1 < v2\nrequire v3 -- v4" * (seed % 2),
    )
    arcs = set(study.run().network.dag.arcs)
    scored = judge("bic", table, sizes_of(network))
    for a, b in nx.complete_graph(7, nx.DiGraph).edges:
        for moved in (arcs ^ {(a, b)}, arcs - {(b, a)} | {(a, b)}):
            if obeys([(f"v{x}", f"v{y}") for x, y in moved], study.knowledge, network.names):
                assert scored(moved) <= scored(arcs) + 1e-3
