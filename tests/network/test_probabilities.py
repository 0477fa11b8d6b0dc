"""Priors, samples and mutual information."""

import numpy as np
import pytest
from scipy.stats import chisquare

from bandoler_gui.network.estimation import Prior, posterior_mean
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.mutual_information import parent_information
from bandoler_gui.network.network import Network
from bandoler_gui.support.errors import BandolerError
from tests.oracles import plain_table
from tests.worlds import network_of


@pytest.mark.parametrize(
    ("prior", "first_row"),
    [
        (Prior("laplace"), [4 / 5, 1 / 5]),
        (Prior("jeffreys"), [3.5 / 4, 0.5 / 4]),
        (Prior("bdeu", 8), [5 / 7, 2 / 7]),
    ],
)
def test_an_unseen_case_gets_neither_zero_nor_nan(prior, first_row):
    table = posterior_mean(np.array([[3.0, 0.0], [0.0, 0.0]]), prior.per_cell(4))
    np.testing.assert_allclose(table, [first_row, [0.5, 0.5]])


@pytest.mark.parametrize("arguments", [("flat",), ("bdeu", 0), ("bdeu", float("nan"))])
def test_a_senseless_prior_is_refused(arguments):
    with pytest.raises(BandolerError, match="prior"):
        Prior(*arguments)


def test_samples_follow_the_joint_distribution():
    network = network_of([3, 2, 4], [(2, 0), (1, 0), (2, 1)], seed=3)
    joint = np.einsum("bca,cb,c->abc", *network.tables)
    seen = plain_table(sample(network, 200_000), [3, 2, 4], 2, (0, 1))
    assert chisquare(seen.ravel(), 200_000 * joint.ravel()).pvalue > 0.01


def test_an_impossible_state_is_never_drawn():
    shape = network_of([4], [])
    network = Network(shape.variables, shape.dag, (np.array([0, 0.333, 0.666, 0]),))
    assert set(sample(network, 20_000)[0]) == {1, 2}


def test_information_is_conditional_on_the_other_parents():
    exclusive_or = np.array([[[5.0, 0], [0, 5]], [[0, 5], [5, 0]]])
    assert parent_information(exclusive_or, 0) == pytest.approx(np.log(2))
    assert parent_information(exclusive_or.sum(axis=1), 0) == 0
