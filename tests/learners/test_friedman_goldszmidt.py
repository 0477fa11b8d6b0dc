"""The MAP approach locks in. The frontier does not, and needs no rows."""

from itertools import permutations

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.learners.papers.frontier_statistics import FrontierStatistics
from bandoler_gui.study.commands import Edit
from tests.learners.bare import Bare
from tests.oracles import plain_score
from tests.worlds import network_of, random_network, sizes_of, table_of


def copying(seed, *stretches):
    """Four coins. In each stretch of rows, v1 copies v0 so often; v3 mostly copies v2."""
    random = np.random.default_rng(seed)
    chance = np.concatenate([np.full(rows, share) for rows, share in stretches])
    codes = random.integers(2, size=(4, len(chance)), dtype=np.uint8)
    for copy, share in ((1, chance), (3, 0.8)):
        codes[copy] = np.where(random.random(len(chance)) < share, codes[copy - 1], codes[copy])
    return Table.from_codes(network_of([2] * 4, []).variables, codes)


def links(table, learner):
    settings = Settings(learner, "mdl", 100, in_order=True, dialogue=False)
    return {tuple(sorted(arc)) for arc in Study(table, settings).run().network.dag.arcs}


@pytest.mark.parametrize("seed", range(3))
def test_map_locks_in_and_the_frontier_does_not(seed):
    early, late = (2000, 0.0), (2000, 0.5)
    table = copying(seed, early, late)
    assert links(table, "fg-map") == {(2, 3)}
    assert links(table, "fg-frontier") >= links(table, "fg-naive") == {(0, 1), (2, 3)}
    # It is the order of the same rows that hides the link from it.
    assert links(copying(seed, late, early), "fg-map") == {(0, 1), (2, 3)}


@pytest.mark.parametrize("seed", range(3))
def test_map_never_adds_up_the_evidence_for_a_weak_link(seed):
    table = copying(seed, (6000, 0.1))
    assert links(table, "fg-map") == {(2, 3)}
    assert links(table, "fg-frontier") >= links(table, "fg-naive") == {(0, 1), (2, 3)}


def test_the_frontier_learns_the_same_from_a_store_that_keeps_almost_no_rows():
    table = table_of(random_network(8, 2, density=0.7), 8000)
    kept, dropped = Bare("fg-frontier", table), Bare("fg-frontier", table, budget_bytes=0)
    networks = kept.run(200)
    assert dropped.run(200) == networks
    assert dropped.counts.retained <= 512
    assert len(networks[-1].arcs) > len(networks[1].arcs) > 0


@pytest.mark.parametrize("learner", ["fg-map", "fg-frontier"])
def test_they_cannot_go_back_to_rows_that_a_ban_hid_and_say_so(learner):
    study = Study(copying(0, (800, 0.0)), Settings(learner, chunk=400), "forbid v2 -- v3")
    study.run()
    study.apply(Edit(remove=study.knowledge))
    assert not study.snapshot().arcs
    assert any("reads each row once" in note for note in study.snapshot().notes)


def test_the_frontier_decides_every_k_rows_whatever_the_chunks():
    table = table_of(random_network(8, 2, density=0.7), 3000)
    small, large = (Bare("fg-frontier", table, k=500) for _ in range(2))
    for bare in (small, large):
        bare.take(100)
    networks = [None, None, *small.run(100)]
    changes = [100 * n for n in range(3, len(networks)) if networks[n] != networks[n - 1]]
    assert changes
    assert all(rows % 500 == 0 for rows in changes)
    assert large.take(2900) == networks[-1]


def test_the_records_are_those_of_the_beam_and_its_neighbours():
    table, kept = table_of(random_network(6, 2, density=0.7), 2000), []
    for width in (1, 4):
        bare = Bare("fg-frontier", table, beam=width)
        bare.run(400)
        beam = bare.learner._beam
        assert len(set(beam)) == width
        needed = {family for dag in beam for family in dag.families} | {
            (child, tuple(sorted(set(dag.parents[child]) ^ {other})))
            for dag in beam
            for child, other in permutations(range(6), 2)
        }
        assert set(bare.learner._records._families.as_tuples()) == needed
        kept.append(len(needed))
    assert kept[0] < kept[1]


def test_a_record_is_scored_by_the_row_on_the_rows_that_it_has_counted():
    network = random_network(4, 0)
    table, sizes = table_of(network, 900), sizes_of(network)
    bare = Bare("fg-frontier", table)
    bare.counts.append(table.block)
    records, old, young, summed = FrontierStatistics(bare.scorer), (0, (1, 2)), (3, (1,)), (0, (2,))
    records.keep([old])
    records.count(0, 600)
    records.keep([old, young, summed])
    records.count(600, 900)
    records.evaluate(1)
    expected = [
        plain_score("mdl", table.block.codes[:, first:], sizes, *family) / (900 - first)
        for family, first in ((old, 0), (young, 600), (summed, 0))
    ]
    assert records.of([old, young, summed]) / 900 == pytest.approx(expected)
