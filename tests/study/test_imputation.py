from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from bandoler_gui import Settings, Study
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.study.online.gaps.gibbs import GibbsSampler
from bandoler_gui.study.online.gaps.rows import CompletedRows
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
    terms = tuple(map(Terms, sizes_of(network)))
    completed = CompletedRows.of(
        Block(codes, gaps), terms, np.ones(4, bool), was_set, np.ones(rows)
    )
    sampler = GibbsSampler.of(network.dag, terms, dict(enumerate((a, b, c, d))), np.zeros(4))
    sampler.draw(completed, (0,), 6, afresh=True)
    drawn = completed.codes
    assert (drawn[[0, 3]] == codes[[0, 3]]).all()
    found = np.bincount(drawn[1] * 2 + drawn[2], minlength=6).reshape(3, 2) / rows
    np.testing.assert_allclose(found, expected / expected.sum(), atol=0.02)


NUMBER = Terms(3, NormalScores((-8.0, 8.0), (-8.0, 8.0)), (-0.5, 0.5))


def regression(form, child, parents, coefficients, spread=0.0):
    curved = (form is Form.CURVED,) * len(parents)
    return Regression(form, child, parents, curved, np.array(coefficients), np.zeros(0), spread)


@pytest.mark.parametrize("own", ["linear", "table", "set"])
@pytest.mark.parametrize("child", ["linear", "widening", "curved", "logistic", "table"])
def test_a_number_is_drawn_from_its_full_conditional(own, child):
    """In the chain 0 → 1 → 2 the number 1 is missing. The oracle is the density on a grid."""
    grid, rows = np.linspace(-7, 7, 5601), 20_000
    bins, shares = (
        np.searchsorted(NUMBER.cuts, grid, "right"),
        np.diff(norm.cdf([-9, -0.5, 0.5, 9])),
    )
    own_table, table = (
        np.array([[0.6, 0.3, 0.1], [0.1, 0.3, 0.6]]),
        np.array([[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]),
    )
    line = regression(Form.LINEAR, NUMBER, (NUMBER,), [[0.1], [0.8]], 0.6)
    fit = {
        "curved": regression(Form.CURVED, NUMBER, (NUMBER,), [[0], [0.2], [0.7], [0], [0.1]], 0.6),
        "logistic": regression(Form.LOGISTIC, Terms(2), (NUMBER,), [[0, 0.3], [0, -2.0]]),
        "table": table,
    }.get(child, line)
    widening, mean = 0.2 * (child == "widening"), 0.1 + 0.8 * grid
    if child == "table":
        density = table[bins, 1]
    elif fit is line:
        density = norm.pdf(1, mean, 0.6 * np.exp(widening * mean))
    else:
        density = np.exp(fit.log_likelihood(np.ones(len(grid)), [grid]))
    density *= {
        "linear": norm.pdf(grid, 0.5, 0.7),
        "table": norm.pdf(grid) * (own_table[1] / shares)[bins],
        "set": norm.pdf(grid),
    }[own]
    terms = (Terms(2), NUMBER, Terms(2) if child in ("logistic", "table") else NUMBER)
    gaps = np.array([[False], [True], [False]]).repeat(rows, axis=1)
    block = Block(np.ones((3, rows), np.uint8), gaps, measurements={2: np.ones(rows)})
    completed = CompletedRows.of(block, terms, gaps[:, 0], gaps & (own == "set"), np.ones(rows))
    first = regression(Form.LINEAR, NUMBER, (Terms(2),), [[-0.5], [1.0]], 0.7)
    fitted = {1: own_table if own == "table" else first, 2: fit}
    dag = Dag.from_arcs(3, [(0, 1), (1, 2)])
    GibbsSampler.of(dag, terms, fitted, np.array([0, 0, widening])).draw(
        completed, (0,), 25, afresh=True
    )
    drawn = completed.values(1)
    found = np.searchsorted(np.sort(drawn), grid) / rows
    np.testing.assert_allclose(found, density.cumsum() / density.sum(), atol=0.015)
    assert (completed.codes[1] == np.searchsorted(NUMBER.cuts, drawn, "right")).all()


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
