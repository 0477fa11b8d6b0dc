"""A linear Gaussian score and independence test, which keep no count tables."""

from math import log

import numpy as np

from bandoler_gui.dialogue.independence_test import CiTestResult, IndependenceTest
from bandoler_gui.scores.scorer import Progress, Scorer, ScoreTracker


def linear_rows(size, arcs, rows, seed):
    """Synthetic rows in which each variable is a weighted sum of its parents, plus noise."""
    random = np.random.default_rng(seed)
    weights = np.zeros((size, size))
    for arc in arcs:
        weights[arc] = random.uniform(0.5, 1) * random.choice([-1, 1])
    return random.normal(size=(rows, size)) @ np.linalg.inv(np.eye(size) - weights)


def residual_variance(covariance, child, parents):
    members = [child, *parents]
    return 1 / np.linalg.inv(covariance[np.ix_(members, members)])[0, 0]


class GaussianBic(Scorer, ScoreTracker):
    """It keeps only a running Gram matrix, and so is its own tracker."""

    def __init__(self, rows, most_parents=9):
        self.size, self._most_parents = rows.shape[1], most_parents
        self.poll_cancel = lambda: None
        self._gram = np.zeros((self.size + 1, self.size + 1))
        self.add(rows)

    def add(self, rows):
        terms = np.column_stack([rows, np.ones(len(rows))])
        self._gram += terms.T @ terms

    @property
    def progress(self):
        rows = self._gram[-1, -1]
        return Progress(int(rows), rows, log(rows), stamp=rows)

    def set_biases(self, biases):
        assert not biases.score.arc_priors

    def score(self, families):
        return np.array([self._bic(*family) for family in families.as_tuples()])

    def expand(self, bases, scores):
        result = np.full((len(bases), self.size), -np.inf)
        for index, (child, parents) in enumerate(bases):
            for other in set(range(self.size)) - {child}:
                if len(changed := set(parents) ^ {other}) <= self._most_parents:
                    result[index, other] = self._bic(child, sorted(changed))
        return result

    def admissible(self, families, demand):
        return families.arity <= self._most_parents

    def tracker(self):
        return self

    rescore = score

    def split_by_budget(self, families):
        return families, families[:0]

    def _bic(self, child, parents):
        rows = self._gram[-1, -1]
        variance = residual_variance(self._gram / rows, child, [*parents, self.size])
        return -rows / 2 * log(variance) - log(rows) / 2 * len(parents)


class PartialCorrelation(IndependenceTest):
    def __init__(self, rows):
        self._rows, self._covariance = len(rows), np.cov(rows.T)

    def test(self, pair, given):
        without, joined = (
            residual_variance(self._covariance, pair[1], parents)
            for parents in (given, (*given, pair[0]))
        )
        return CiTestResult(given, self._rows, self._rows * log(without / joined), dof=1)

    def redundancy(self, pair):
        return self._covariance[pair] ** 2 / self._covariance.diagonal()[list(pair)].prod()
