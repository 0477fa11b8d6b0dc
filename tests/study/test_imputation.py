from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.study.online.imputation import GibbsImputer
from tests.worlds import network_of, random_network, sizes_of, table_of


def with_gaps(table, gaps):
    columns = tuple(replace(column, filled=True) for column in table.schema.columns)
    block = Block(np.where(gaps, 0, table.block.codes).astype(np.uint8), gaps)
    return replace(table, schema=replace(table.schema, columns=columns), block=block)


@pytest.mark.parametrize("intervened", [False, True])
def test_gaps_are_drawn_from_their_posterior(intervened):
    network = network_of([2, 3, 2, 3], [(0, 1), (1, 3), (2, 3)], seed=4)
    a, b, c, d = network.tables
    # Variables 1 and 2 are missing, 0 is in state 1, and 3 is in state 2.
    expected = np.einsum("b,c,bc->bc", b[1], c, np.ones((3, 2)) if intervened else d[:, :, 2])
    rows = 40_000
    codes, gaps, was_set = (
        np.array(column, kind)[:, None].repeat(rows, axis=1)
        for column, kind in (
            ([1, 0, 0, 2], np.uint8),
            ([0, 1, 1, 0], bool),
            ([0, 0, 0, intervened], bool),
        )
    )
    filler = GibbsImputer(
        network.dag.families, (a, b, c, d), np.ones(4, bool), np.array(sizes_of(network))
    )
    drawn = filler.fill(Block(codes, gaps), was_set, (0,), afresh=True)
    assert (drawn[[0, 3]] == codes[[0, 3]]).all()
    found = np.bincount(drawn[1] * 2 + drawn[2], minlength=6).reshape(3, 2) / rows
    np.testing.assert_allclose(found, expected / expected.sum(), atol=0.02)


@pytest.mark.parametrize("chunk", ["all", None])
def test_a_table_with_a_gap_in_every_row_gives_nearly_the_complete_tables_network(chunk):
    network, random = random_network(7, 4, density=0.6), np.random.default_rng(0)
    gaps = random.random((7, 8000)) < 0.1
    gaps[random.integers(7, size=8000), np.arange(8000)] = True
    table, settings = table_of(network, 8000), Settings(score="bic", chunk=chunk)
    found, complete = (Study(t, settings).run().network for t in (with_gaps(table, gaps), table))
    ours, theirs = (set(map(frozenset, each.arcs)) for each in (found, complete))
    assert len(theirs) >= 7
    assert len(ours - theirs) <= 1 >= len(theirs - ours)


def test_gaps_that_depend_on_another_column_do_not_bias_the_probabilities():
    network = network_of([2, 2], [(0, 1)], seed=1)
    network = replace(network, tables=(np.array([0.5, 0.5]), np.array([[0.9, 0.1], [0.2, 0.8]])))
    table = table_of(network, 6000)
    gaps = np.zeros((2, 6000), bool)
    gaps[0] = (table.block.codes[1] == 1) & (np.arange(6000) % 3 > 0)
    found = Study(with_gaps(table, gaps), knowledge="require v0 -> v1").run().network
    for learned, true in zip(found.tables, network.tables, strict=True):
        np.testing.assert_allclose(learned, true, atol=0.03)
