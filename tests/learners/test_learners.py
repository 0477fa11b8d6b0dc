"""One suite of invariants for every learner, and what each promises besides."""

from contextlib import suppress
from functools import cache

import networkx as nx
import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.counts import workers
from bandoler_gui.data.table import Table
from bandoler_gui.errors import BandolerError
from bandoler_gui.knowledge.statements import Ignore
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.study.commands import Edit
from tests.obedience import obeys
from tests.oracles import all_dags, plain_score
from tests.worlds import network_of, random_network, random_statement, sizes_of, table_of

every_learner = pytest.mark.parametrize("learner", LEARNERS)
FOUR_NODE_DAGS = list(all_dags(4))


def judge(name, table, sizes):
    """Scores a set of numbered arcs by the plain formula."""
    family = cache(lambda *family: plain_score(name, table.block.codes, sizes, *family))
    return lambda arcs: sum(
        family(child, tuple(sorted(a for a, b in arcs if b == child)))
        for child in range(len(sizes))
    )


@every_learner
@pytest.mark.parametrize("seed", range(8))
def test_every_snapshot_obeys_statements_that_come_and_go(learner, seed):
    network, random = random_network(8, seed), np.random.default_rng(seed)
    study = Study(table_of(network, 900), Settings(learner, chunk=36, seed=seed))
    most = 0
    while not study.finished:
        if study.knowledge and random.random() < 0.25:
            study.apply(Edit(remove=(study.knowledge[random.integers(len(study.knowledge))],)))
        else:
            before = study.knowledge
            try:
                study.state([random_statement(network.names, random)])
            except BandolerError:
                assert study.knowledge == before
        assert obeys(study.snapshot().network.arcs, study.knowledge, network.names)
        study.step()
        assert obeys(study.snapshot().network.arcs, study.knowledge, network.names)
        most = max(most, len(study.knowledge))
    assert most >= 3


@every_learner
@pytest.mark.parametrize("score", SCORES)
def test_the_reported_score_is_the_networks(learner, score):
    network = random_network(7, 1)
    table = table_of(network, 1200)
    snapshot = Study(table, Settings(learner, score)).run()
    assert snapshot.arcs
    expected = judge(score, table, sizes_of(network))(snapshot.network.dag.arcs)
    assert snapshot.score == pytest.approx(expected)


@every_learner
def test_a_required_arc_appears_between_independent_columns(learner):
    table = table_of(network_of([2, 3, 2, 2], []), 500)
    arcs = Study(table, Settings(learner), "require v1 -> v0\nrequire v2 -- v3").run().network.arcs
    assert set(arcs) in ({("v1", "v0"), ("v2", "v3")}, {("v1", "v0"), ("v3", "v2")})


@every_learner
def test_threads_and_column_order_change_nothing(learner, monkeypatch):
    network = random_network(16, 2)
    table = table_of(network, 3000)
    order = np.random.default_rng(0).permutation(16)
    shuffled = Table.from_codes([network.variables[i] for i in order], table.block.codes[order])
    # Small jobs, so that even this table is shared between threads.
    monkeypatch.setattr(workers, "_SHORTEST_JOB", 1e3)
    runs = []
    for threads, rows in (("1", table), ("3", table), ("2", shuffled)):
        monkeypatch.setenv("BANDOLER_THREADS", threads)
        snapshot = Study(rows, Settings(learner)).run()
        runs.append((set(snapshot.network.arcs), snapshot.score, snapshot.history))
    assert runs[0] == runs[1] == runs[2]


@every_learner
@pytest.mark.parametrize(
    ("sizes", "rows"), [([2], 5), ([1, 1], 3), ([2, 1, 3], 1), ([255, 255], 9)]
)
def test_degenerate_tables_give_a_usable_network(learner, sizes, rows):
    network = Study(table_of(network_of(sizes, []), rows), Settings(learner)).run().network
    for table in network.tables:
        assert table.min() > 0
        np.testing.assert_allclose(table.sum(axis=-1), 1)


@pytest.mark.parametrize("seed", range(48))
def test_lattice_finds_the_best_obedient_network(seed):
    network, random = random_network(4, seed, density=0.7), np.random.default_rng(seed)
    table, score = table_of(network, 400), ["bic", "bdeu", "k2"][seed % 3]
    study = Study(table, Settings("lattice", score, chunk=100))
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
    study = Study(table, Settings("hc", "bic"), "order v0, v1 < v2\nrequire v3 -- v4" * (seed % 2))
    arcs = set(study.run().network.dag.arcs)
    scored = judge("bic", table, sizes_of(network))
    for a, b in nx.complete_graph(7, nx.DiGraph).edges:
        for moved in (arcs ^ {(a, b)}, arcs - {(b, a)} | {(a, b)}):
            if obeys([(f"v{x}", f"v{y}") for x, y in moved], study.knowledge, network.names):
                assert scored(moved) <= scored(arcs) + 1e-3
