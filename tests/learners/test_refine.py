"""Lam and Bacchus's refinement: marked units, their substitution, and rows that lack variables."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.papers.refine import best_substitution, edits, marked_units
from bandoler_gui.study.commands import SetLearner
from tests.learners.files import write_csv
from tests.worlds import network_of, random_network, table_of


def test_edits_are_the_reversed_additional_and_missing_arcs():
    first, second = [(0, 1), (1, 2), (2, 3)], [(0, 1), (2, 1), (0, 3)]
    assert edits(Dag.from_arcs(4, first), Dag.from_arcs(4, second)) == 3


def test_a_unit_joins_the_marked_variables_that_reversed_arcs_tie():
    existing = Dag.from_arcs(6, [(0, 1), (1, 2), (2, 3), (5, 4), (3, 4)])
    partial = Dag.from_arcs(6, [(1, 0), (2, 1), (2, 3), (4, 3)])
    # 5 is not in the new rows, so neither it nor its child is marked.
    assert marked_units(existing, partial, np.arange(6) != 5) == [(0, 1, 2), (3,)]


@pytest.mark.parametrize("seed", range(20))
def test_the_best_first_substitution_is_the_best_that_never_makes_a_cycle(seed):
    existing, partial = (random_network(7, 2 * seed + n, density=0.6).dag for n in range(2))
    units = marked_units(existing, partial, np.ones(7, np.bool_))
    change = np.random.default_rng(seed).normal(-1, 1, 7)

    def length(dag):
        return sum(change[v] for v in range(7) if dag.parents[v] != existing.parents[v])

    def substituted(some):
        return Dag(
            tuple((partial if v in sum(some, ()) else existing).parents[v] for v in range(7))
        )

    def is_acyclic(some):
        return nx.is_directed_acyclic_graph(nx.DiGraph(substituted(some).arcs))

    ranked = sorted(units, key=lambda unit: length(substituted([unit])))
    gainful = [unit for unit in ranked if length(substituted([unit])) < 0]
    # Procedure 10 gives up at a cycle, even one that a later unit would open again.
    best = min(
        length(substituted(some))
        for size in range(len(gainful) + 1)
        for some in combinations(gainful, size)
        if all(is_acyclic(some[: taken + 1]) for taken in range(size))
    )
    found = best_substitution(existing, partial, units, length, ModelSpace(7), 1000)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(found.arcs))
    assert length(found) == pytest.approx(best)


def test_new_rows_with_some_variables_change_only_the_families_that_they_cover(tmp_path):
    def links(study):
        return {"".join(sorted(arc)).replace("v", "") for arc in study.run().network.arcs}

    old = table_of(network_of([3] * 5, [(0, 1), (2, 3), (4, 3)], seed=1), 3000)
    new = table_of(network_of([3] * 5, [(0, 2)], seed=1), 1500)
    study = Study(write_csv(tmp_path / "old.csv", old, [0, 1, 2, 3, 4]))
    assert links(study) == {"01", "23", "34"}
    study.apply(SetLearner("refine", {"expansions": 10}))
    assert links(study) == {"01", "23", "34"}
    study.add_rows(write_csv(tmp_path / "new.csv", new, [0, 1, 2, 3]))
    # The new rows deny 2 -> 3 too, but they lack its other parent and so cannot judge that family.
    assert links(study) == {"02", "23", "34"}


def test_a_guess_is_the_existing_network_and_an_edit_has_a_price():
    chain = table_of(network_of([3] * 3, [(0, 1), (1, 2)], seed=1), 2000)
    for guess in ("v0 -> v1 -> v2", "v2 -> v1 -> v0"):
        study = Study(
            chain, Settings("refine", chunk="all", dialogue=False), f"structure guess {guess}"
        )
        assert set(study.run().network.arcs) == set(nx.utils.pairwise(guess.split(" -> ")))
