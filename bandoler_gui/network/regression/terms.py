"""The terms by which a variable enters a regression."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from bandoler_gui.network.regression.normal_scores import NormalScores, mean_score
from bandoler_gui.support.arrays import Codes, Floats

# The knots of a number's natural cubic spline, in normal scores. It is straight beyond them.
KNOTS = np.array([-2.0, -0.85, 0.0, 0.85, 2.0])
SPLINE_TERMS = len(KNOTS) - 2
# With more states than this, any variable but a number has no terms, and is only in tables.
MOST_STATES = 60
# The ranks within a bin at which its numbers are looked at.
_WITHIN_BIN = (np.arange(64) + 0.5) / 64


@dataclass(frozen=True)
class Terms:
    """A variable's terms in a regression: first its linear ones, then its curved ones.

    | Variable      | Its value is     | Linear terms              | Curved terms               |
    | a number      | its normal score | that score                | a natural cubic spline     |
    | ordered scale | a state's number | the state's normal score  | inner states' indicators   |
    | other states  | a state's number | indicators, but the first | none                       |
    """

    states: int
    # For a number, the map from its measurements. For an ordered scale, from its states' numbers.
    scale: NormalScores | None = None
    # For a number, the cuts between its states.
    cuts: tuple[float, ...] | None = None

    @property
    def is_number(self) -> bool:
        return self.cuts is not None

    @property
    def is_scale(self) -> bool:
        """Whether it is an ordered scale, such as a rating from 1 to 5."""
        return self.scale is not None and self.cuts is None

    @property
    def is_tied(self) -> bool:
        """Whether it is a number with a spike, such as many zeros, and so is far from normal."""
        return self.is_number and self.scale is not None and self.scale.has_spikes

    @property
    def linear(self) -> int:
        """How many linear terms it has."""
        return self.states - 1 if self.scale is None else 1

    @property
    def curved(self) -> int:
        """How many curved terms it has."""
        return SPLINE_TERMS if self.is_number else self.states - 1 - self.linear

    @cached_property
    def edges(self) -> Floats:
        """A number's cuts as normal deviates, each with its bins' share of the rows below it."""
        assert self.scale is not None
        return np.maximum.accumulate(np.array(list(map(self.scale.edge, self.cuts or ()))))

    @cached_property
    def state_moments(self) -> tuple[Floats, Floats]:
        """The mean of the terms in each state or bin, and their covariance within it."""
        values = self.state_values[:, None]
        if self.is_number and self.scale is not None:
            ranks = np.array([0.0, *map(NormalDist().cdf, self.edges), 1.0])[:, None]
            spread = self.scale.at_ranks(ranks[:-1] + np.diff(ranks, axis=0) * _WITHIN_BIN)
            values = values + spread - spread.mean(axis=1, keepdims=True)
        terms = self.of(values).transpose(1, 0, 2)
        means = terms.mean(axis=2)
        if not self.is_number:
            return means, np.zeros((self.states, 0, 0))
        centred = terms - means[:, :, None]
        return means, centred @ centred.transpose(0, 2, 1) / values.shape[1]

    @cached_property
    def state_values(self) -> Floats:
        """The value that stands for each state. For a number, it is the mean score in the bin."""
        if not self.is_number:
            return np.arange(self.states, dtype=np.float64)
        ranks = pairwise([0.0, *map(NormalDist().cdf, self.edges), 1.0])
        nearest = np.append(self.edges, self.edges[-1])
        return np.array(
            [
                mean_score(low, high) if high - low > 1e-9 else edge
                for (low, high), edge in zip(ranks, nearest, strict=True)
            ]
        )

    def values(self, codes: Codes, measurements: Floats | None = None) -> Floats:
        """Its value in each row. A number of which only the bin is known gets the bin's."""
        if measurements is None or self.scale is None or not self.is_number:
            return self.state_values[codes]
        scores = self.scale.of(measurements)
        unknown = np.isnan(scores)
        scores[unknown] = self.state_values[codes[unknown]]
        return scores

    def of(self, values: Floats, *, curved: bool = True) -> Floats:
        """Its terms at these values, along a new first axis; with `curved`, all of them."""
        if not self.is_number:
            terms = self._state_terms[: None if curved else self.linear]
            return terms.take(values.astype(np.int64), axis=1)
        if not curved:
            return values[None]
        return np.concatenate([values[None], _spline(values)])

    @cached_property
    def _state_terms(self) -> Floats:
        indicators = np.eye(self.states)
        if self.scale is None:
            return indicators[1:]
        return np.vstack([self.scale.of(self.state_values), indicators[1:-1]])


@cache
def spline_weights() -> Floats:
    """The curved terms, as weights on 1, the score, and its cube past each knot.

    For normal scores they are uncorrelated, with mean 0 and variance 1.
    """
    # The natural spline's usual basis, which is straight past the last knot too.
    cubes = np.eye(2 + len(KNOTS))[2:]
    slopes = (cubes[:-1] - cubes[-1]) / (KNOTS[-1] - KNOTS[:-1, None])
    natural = np.vstack([np.eye(2, 2 + len(KNOTS)), slopes[:-1] - slopes[-1]])
    grid = np.linspace(-6, 6, 601)
    basis, density = natural @ _truncated_powers(grid), np.exp(-(grid**2) / 2)
    gram = basis * (density / density.sum()) @ basis.T
    return np.asarray(np.linalg.inv(np.linalg.cholesky(gram))[2:] @ natural, np.float64)


def _spline(scores: Floats) -> Floats:
    return np.tensordot(spline_weights(), _truncated_powers(scores), axes=1)


def _truncated_powers(scores: Floats) -> Floats:
    powers = np.empty((2 + len(KNOTS), *scores.shape))
    powers[0], powers[1] = 1.0, scores
    for place, knot in enumerate(KNOTS, 2):
        past = np.maximum(scores - knot, 0.0)
        powers[place] = past * past * past
    return powers
