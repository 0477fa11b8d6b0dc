"""Weighs changes to a study's network, on a scorer of its own. It needs the compiled kernels."""

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.scores.discrete.table_scorer import TOLERANCE, TableScorer
from bandoler_gui.support.arrays import Floats

if TYPE_CHECKING:
    from bandoler_gui.study.study import Study


class ScoreDeltas:
    def __init__(self, study: "Study") -> None:
        learning = study.bench.learning
        self._dag, self._space = learning.dag, learning.biases.space
        self._scorer = TableScorer(learning.counts, SCORES[study.settings.score], 0, study.pulse)
        self._scorer.set_biases(learning.biases)

    def fits(self, parent: int, child: int) -> bool:
        """Whether a search would consider the child's table with this parent added."""
        sizes = self._scorer.counts.sizes[[*self._dag.parents[child], parent, child]]
        return bool(prod(sizes.tolist()) <= self._scorer.most_cells)

    def gain(self, changed: Dag) -> float:
        return _rounded(self._scorer.gain(self._dag, changed))

    def toggling_gains(self) -> Floats:
        """`result[child, parent]`: what adding that arc gains, or dropping it if it is there.

        An arc that is not allowed, or whose table is too large, gets minus infinity.
        """
        scorer, dag, sizes = self._scorer, self._dag, self._scorer.counts.sizes
        own = scorer.scores_of(dag)
        scores = scorer.expand(dag.families, own)
        # An expansion skips what cannot win, but here the near misses matter.
        children, parents = np.nonzero(np.isinf(scores) & self._space.allowed)
        skipped = Families.of(dag.families)[children].toggled(parents)
        fits = skipped.configurations(sizes) * sizes[children] <= scorer.most_cells
        if fits.any():
            scores[children[fits], parents[fits]] = scorer.score(skipped[fits])
        return np.where(self._space.allowed, scores - own[:, None], -np.inf)


def is_tie(gain: float) -> bool:
    return abs(gain) < TOLERANCE


def _rounded(gain: float) -> float:
    return 0.0 if is_tie(gain) else gain
