"""What typed and pasted text means in a grid, and the noisy-MAX that a table starts."""

from itertools import product

import numpy as np
import pytest

from bandoler_gui.knowledge.statements import Expect
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.modelling.cell_text import block_text, headed_rows, parse_chance, pasted_cells
from bandoler_gui.ui.modelling.expectations import Expectations
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.modelling.lines import completed
from bandoler_gui.ui.modelling.noisy_forms import starting_noisy_max


def grid_of(states, *sizes, chances=None):
    def variable(name, size):
        return Variable(name, tuple(f"{name}, {state}" for state in range(size)))

    parents = tuple(variable(f"P{place}", size) for place, size in enumerate(sizes))
    even = np.full((np.prod(sizes, dtype=int), states), 1 / states)
    return Grid(variable("C", states), parents, even if chances is None else np.array(chances))


def pasted(text, grid, selected=((0, 0),)):
    cells, _ = pasted_cells(text, grid, selected)
    lines, states = grid.chances.shape
    return [[cells.get((line, state)) for state in range(states)] for line in range(lines)]


@pytest.mark.parametrize("text", ["0.3", "0,3", " .3 ", "30%", "30,0 %", "3/10", "3E-1"])
def test_a_chance_has_many_spellings(text):
    assert parse_chance(text) == 0.3


@pytest.mark.parametrize(
    "text", ["", "-0.1", "nan", "inf", "1e999", "1/0", "0.1.2", "1,000.5", "x"]
)
def test_other_text_is_refused(text):
    with pytest.raises(BandolerError, match="not a probability"):
        parse_chance(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.1\t0.9\n0.2\t0.8\n0.3\t0.7\n",
        "0,1;0,9\r\n0,2;0,8\r\n0,3;0,7",
        "0.1,0.9\n0.2,0.8\n0.3,0.7",
        "0,1 0,9\n0,2 0,8\n30 % 70 %",
        "0.1\t0.2\t0.3\n0.9\t0.8\t0.7",
    ],
)
def test_a_whole_block_fills_the_grid_either_way_round(text):
    assert pasted(text, grid_of(2, 3), [(2, 1)]) == [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]]


def test_the_sums_tell_which_way_round_a_square_block_is():
    for text in ("0.1\t0.9\n0.3\t0.7", "0.1\t0.3\n0.9\t0.7"):
        assert pasted(text, grid_of(2, 2)) == [[0.1, 0.9], [0.3, 0.7]]


def test_a_smaller_block_starts_at_the_selection_and_a_larger_is_refused():
    grid = grid_of(2, 3)
    assert pasted("0,1\n0,2", grid, [(1, 1)]) == [[None, None], [None, 0.1], [None, 0.2]]
    assert pasted("1", grid, [(0, 0), (1, 0)]) == [[1, None], [1, None], [None, None]]
    for text in ("1\n2\n3\n4", "1\t2\n3", "yes\tno\n0.1\t0.9", "0.1\t\n0.2\t0.8", " "):
        with pytest.raises(BandolerError):
            pasted(text, grid)


def test_a_copied_table_comes_back_by_its_labels():
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], 4)
    heading, *lines = headed_rows(grid_of(3, 2, 2, chances=chances))
    back = pasted(block_text([heading, *lines[::-1]], ","), grid_of(3, 2, 2))
    assert np.array(back) == pytest.approx(chances, abs=1e-13)


def test_only_a_chance_of_two_completes_its_line():
    assert completed((0.5, 0.5), {1: 0.99}) == (0.01, 0.99)
    assert completed((0.5, 0.5), {0: 30}) == (30, 0.5)
    assert completed((30, 0.5), {1: 1}) == (30, 1)
    assert completed((0.5, 0.5, 0), {0: 0.2}) == (0.2, 0.5, 0)


def test_a_table_that_is_a_noisy_max_is_recognised():
    random = np.random.default_rng(0)
    leak, off = random.dirichlet([1, 1, 1]), [1.0, 0, 0]
    causes = [[random.dirichlet([1, 1, 1]), off], [off, *random.dirichlet([1, 1, 1], 2)]]
    table = np.zeros((6, 3))
    for line, (first, second) in enumerate(product(*causes)):
        for a, b, c in product(range(3), repeat=3):
            table[line, max(a, b, c)] += first[a] * second[b] * leak[c]
    found = starting_noisy_max(grid_of(3, 2, 3, chances=table[:, ::-1]), (2, 1, 0))
    assert found.leak == pytest.approx(leak[::-1])
    assert found.table().reshape(6, 3) == pytest.approx(table[:, ::-1])


def test_a_second_cell_keeps_the_first_and_replaces_its_statement():
    grid, expectations = grid_of(3, chances=[[0.1, 0.6, 0.3]]), Expectations()
    (first,) = expectations.edit(grid, {0: {0: 0.4}}, ()).add
    assert first == Expect("C", (("C, 0", 0.4), ("C, 1", 0.4), ("C, 2", 0.2)), 50)
    edit = expectations.edit(grid, {0: {1: 0.1}}, (first,))
    assert ([p for _, p in edit.add[0].chances], edit.remove) == ([0.4, 0.1, 0.5], (first,))
    with pytest.raises(BandolerError, match="sum to 30"):
        expectations.edit(grid, {0: {1: 30}}, ())
