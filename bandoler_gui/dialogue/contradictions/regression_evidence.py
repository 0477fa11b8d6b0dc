"""A link that a regression test found, row by row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandoler_gui.dialogue.measured_rows import least_squares
from bandoler_gui.dialogue.regression_test import NestedDesigns, RegressionTest
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.support.arrays import Flags, Floats, Ints

# Added to a residual variance, which is 0 where a few rows fit exactly.
_LEAST_VARIANCE = 0.01


@dataclass(frozen=True, eq=False)
class RegressionEvidence:
    """The evidence for a link, on any part of the kept rows."""

    # Its rows are the kept ones at these places. Any others count for nothing.
    test: RegressionTest
    places: Ints
    pair: Arc
    given: tuple[int, ...]

    def strength(self, rows: Flags) -> float:
        """The standard deviations by which these rows alone show the link."""
        return self.test.on(self._seen & rows[self.places], self.pair, self.given).presence

    def pull(self, rows: Flags) -> Floats:
        """How strongly each row favours the link, as these rows fit it and its absence."""
        linked, apart = len(self._designs.terms), self._designs.null
        return self._log_densities(rows, linked) - self._log_densities(rows, apart)

    def contrast(self, inside: Flags) -> Floats:
        """How much more each row is like those inside than like the others."""
        width = self._designs.rivals[1]
        return self._log_densities(inside, width) - self._log_densities(~inside, width)

    @cached_property
    def _seen(self) -> Flags:
        return self.test.rows.observed((*self.given, *self.pair))

    @cached_property
    def _designs(self) -> NestedDesigns:
        return self.test.designs(self._seen, self.pair, self.given)

    def _log_densities(self, rows: Flags, width: int) -> Floats:
        """Of every row, under the regression on so many terms that these rows give."""
        terms, outputs = self._designs.terms[:width], self._designs.outputs
        places = self.places[self._seen]
        weights = self.test.rows.weights[self._seen] * rows[places]
        squares = (outputs - least_squares(terms, outputs, weights) @ terms) ** 2
        variances = (squares @ weights / max(weights.sum(), 1.0))[:, None] + _LEAST_VARIANCE
        densities = np.zeros(len(rows))
        densities[places] = -(squares / variances + np.log(variances)).sum(axis=0) / 2
        return densities
