"""The searches need nothing of a scorer but its protocol."""

from functools import cache
from itertools import permutations
from math import log

import networkx as nx
import numpy as np
import pytest

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.biases.search import Operators, Strategy
from bandoler_gui.dialogue.questions.arc_posterior import TEMPERATURE, sample_posterior
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.catalogue import LEARNERS
from tests.oracles import all_dags
from tests.scores.gaussian import GaussianBic, linear_rows

DAGS = list(all_dags(4))
DIAMOND = [(0, 1), (0, 2), (1, 3), (2, 3)]
FREE = Biases(ModelSpace(4))
# Greedy climbing may stop short of the optimum, so `hc` is given a beam and longer steps.
THOROUGH = {"operators": Operators(arc_step=3), "strategy": Strategy(beam=8)}


def least_squares_bic(rows):
    """Scores a set of arcs by regressions on the rows themselves."""

    @cache
    def family(child, parents):
        terms = np.column_stack([rows[:, parents], np.ones(len(rows))])
        (squares,) = np.linalg.lstsq(terms, rows[:, child])[1]
        return -len(rows) / 2 * log(squares / len(rows)) - log(len(rows)) / 2 * len(parents)

    return lambda arcs: sum(family(*each) for each in Dag.from_arcs(4, arcs).families)


def has_path_from_3_to_0(arcs):
    return nx.has_path(nx.DiGraph([*arcs, (0, 0), (3, 3)]), 3, 0)


@pytest.mark.parametrize("name", ["lattice", "hc"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rules", "obeys"),
    [
        ({}, lambda arcs: True),
        ({"linked": {(0, 3): ()}}, lambda arcs: (0, 3) in arcs or (3, 0) in arcs),
        ({"required_paths": {(3, 0): ()}}, has_path_from_3_to_0),
    ],
)
def test_the_search_finds_the_best_obedient_gaussian_network(name, seed, rules, obeys):
    rows = linear_rows(4, DIAMOND, 500, seed)
    biases = Biases(ModelSpace(4, **rules), **THOROUGH)
    found = LEARNERS[name].make(GaussianBic(rows), {}).search(biases, (seed,))
    bic = least_squares_bic(rows)
    assert obeys(found.arcs)
    assert bic(found.arcs) == pytest.approx(max(map(bic, filter(obeys, DAGS))))


@pytest.mark.parametrize("name", ["lattice", "hc"])
def test_following_new_rows_reaches_the_optimum_of_them_all(name):
    rows = linear_rows(4, [(0, 1), (1, 2), (1, 3)], 4000, 0)
    rows[:100] = linear_rows(4, [], 100, 1)
    scorer, bic = GaussianBic(rows[:100]), least_squares_bic(rows)
    learner, best = LEARNERS[name].make(scorer, {}), max(map(bic, DAGS))
    assert bic(learner.search(FREE, (0,)).arcs) < best - 100
    for start in range(100, len(rows), 100):
        scorer.add(rows[start : start + 100])
        found = learner.follow(FREE, (start,))
    assert bic(found.arcs) == pytest.approx(best)


@pytest.mark.parametrize("name", ["lattice", "hc"])
def test_a_guess_is_cut_to_what_the_scorer_admits(name):
    scorer = GaussianBic(linear_rows(4, DIAMOND, 500, 0), most_parents=1)
    biases = Biases(ModelSpace(4), strategy=Strategy(guess=tuple(DIAMOND)))
    found = LEARNERS[name].make(scorer, {}).search(biases, (0,))
    assert max(map(len, found.parents)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_posterior_sample_matches_the_sum_over_every_order(seed):
    rows = linear_rows(4, DIAMOND, 150, seed)
    bic = least_squares_bic(rows)
    scores = np.array([bic(arcs) for arcs in DAGS])
    best = Dag.from_arcs(4, DAGS[scores.argmax()])
    orders = [
        sum(all(place[a] < place[b] for a, b in arcs) for place in permutations(range(4)))
        for arcs in DAGS
    ]
    weights = orders * np.exp((scores - scores.max()) / TEMPERATURE)
    sample = sample_posterior(GaussianBic(rows), FREE, best, (seed,))
    for arc in permutations(range(4), 2):
        exact = np.average([arc in arcs for arcs in DAGS], weights=weights)
        assert sample.arc_chances[arc] == pytest.approx(exact, abs=0.15)
    drawn = (sample.network(index).arcs for index in range(len(sample.draws)))
    assert max(map(bic, drawn)) == pytest.approx(scores.max())
