"""The evidence that a variable is a collider between two of its neighbours.

If B lies on a chain between A and C, the correlation of A and C is the product of its two links.
If it is a collider, their correlation is zero. Comparing these predictions takes one degree of
freedom, however many states and curves the variables have. With a weak link or few rows the two
cannot be told apart, so there is no evidence, where a test alone would report independence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, hypot, log, sqrt

import numpy as np

from bandoler_gui.counts.moments import Moments
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.support.arrays import Floats, Ints

# A third link could give the ends any correlation, even zero. This is its weight beside the
# other two accounts, for each unit of correlation.
_THIRD_LINK = 0.75
# Terms fit a curve or a table roughly. So a chain's prediction may be off by this share of the
# most that two such links could pass on.
_MISFIT = 0.05
# Any other dependence of the ends counts against a collider from this many deviations on.
_CHANCE = 2.5
_RIDGE = 1e-6


@dataclass(frozen=True)
class TripleFit:
    """The partial correlations of `neighbour` - `middle` - `far`, given some other variables."""

    neighbour: int
    middle: int
    far: int
    given: tuple[int, ...]
    # The correlation of the ends that a chain predicts, and what they show in that direction.
    predicted: float
    observed: float
    # The sizes of the two links. Their product is `predicted` if they are straight.
    inward: float
    onward: float
    # The sum of the ends' squared correlations in every direction, and each end's number of terms.
    squares: float
    terms: tuple[int, int]

    def evidence(self, rows: float) -> float:
        """The log Bayes factor for a collider against a chain, on so many rows."""
        root, (near, far) = sqrt(rows := max(rows, 1.0)), self.terms
        # Chance in the ends' correlations shows in the links too, and so leans towards a chain.
        lean = (near * self.onward**2 + far * self.inward**2) / rows / max(self.predicted, 1e-12)
        unexpected = (self.observed - min(lean, self.predicted)) * root
        spread = hypot(1, _MISFIT * self.inward * self.onward * root)
        any_link = CiTestResult(self.given, rows, rows * self.squares, near * far).z_score
        collider = exp(-(unexpected**2 + max(any_link - _CHANCE, 0) ** 2) / 2)
        chain = exp(-(((self.observed - self.predicted) * root / spread) ** 2) / 2)
        return log((collider + _THIRD_LINK / root) / (chain + _THIRD_LINK / root))


class PartialCorrelations:
    """Partial correlations between the variables' regression terms, from their Gram matrix."""

    def __init__(self, moments: Moments) -> None:
        self._moments, self._starts = moments, moments.layout.starts.tolist()

    def has_terms(self, variable: int) -> bool:
        return bool(self._starts[variable] < self._starts[variable + 1])

    def triples(
        self, neighbours: Sequence[int], middle: int, far: int, given: tuple[int, ...]
    ) -> list[TripleFit]:
        """The triple that each neighbour makes with the pair."""
        members = (middle, far, *neighbours)
        sizes = [self._starts[v + 1] - self._starts[v] for v in members]
        # Term 0 is the constant.
        own, conditions = self._terms(members), np.append(0, self._terms(given))
        terms, known = np.concatenate([conditions, own]), len(conditions)
        gram = self._moments.gram(far).take(terms, axis=0).take(terms, axis=1)
        np.fill_diagonal(gram, gram.diagonal() * (1 + _RIDGE) + _RIDGE)
        across = gram[:known, known:]
        residual = gram[known:, known:] - across.T @ np.linalg.solve(gram[:known, :known], across)
        owners = np.repeat(np.arange(len(members)), sizes)
        whitening = np.linalg.inv(np.linalg.cholesky(residual * (owners[:, None] == owners)))
        correlations = whitening @ residual @ whitening.T
        edges = np.cumsum([0, *sizes]).tolist()
        at_middle, at_far, *places = map(slice, edges, edges[1:])
        onward, found = correlations[at_middle, at_far], []
        for neighbour, place in zip(neighbours, places, strict=True):
            inward, ends = correlations[place, at_middle], correlations[place, at_far]
            chain = inward @ onward
            predicted = _size(chain)
            observed = float(np.vdot(ends, chain)) / max(predicted, 1e-12)
            links = (_size(inward), _size(onward))
            figures = (predicted, observed, *links, _size(ends) ** 2, ends.shape)
            found.append(TripleFit(neighbour, middle, far, given, *figures))
        return found

    def _terms(self, variables: Sequence[int]) -> Ints:
        starts = self._starts
        return np.array([t for v in variables for t in range(starts[v], starts[v + 1])], np.int64)


def _size(correlations: Floats) -> float:
    return sqrt(np.vdot(correlations, correlations))
