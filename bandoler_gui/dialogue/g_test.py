"""The G-test of conditional independence, on count tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS, cells
from bandoler_gui.counts.store import Counts
from bandoler_gui.dialogue.independence_test import CiTestResult, IndependenceTest
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.scores.discrete.aic_bic_mdl import log_likelihood
from bandoler_gui.support.arrays import Floats


@dataclass(frozen=True)
class GTest(IndependenceTest):
    """The G-test on a store's rows."""

    counts: Counts
    # Counts the table to test in the store's place, with an axis for each of these variables.
    table: Callable[[Sequence[int]], Floats] | None = None

    def test(self, pair: Arc, given: tuple[int, ...]) -> CiTestResult:
        family = (pair[1], (*given, pair[0]))
        if cells(family, self.counts.sizes) > MAX_REQUIRED_CELLS:
            return CiTestResult(given, 0.0, 0.0, 0)
        table = self.table((*given, *pair)) if self.table else self.counts.table(family)
        return g_test(table, given)

    def redundancy(self, pair: Arc) -> float:
        """The mutual information over the larger of the two entropies."""
        families = Families.of([(pair[0], ()), (pair[1], ()), (pair[1], pair[:1])])
        first, second, joined = log_likelihood(self.counts.tables(families)).tolist()
        entropy = -min(first, second)
        return float((joined - second) / entropy) if entropy > 0 else 0.0


def g_test(table: Floats, given: tuple[int, ...]) -> CiTestResult:
    """The G-test of a table's last two axes, with Williams's correction for sparse strata."""
    table = table.reshape(-1, *table.shape[-2:])
    table = table[table.any(axis=(1, 2))]
    firsts, seconds, rows = table.sum(axis=2), table.sum(axis=1), table.sum(axis=(1, 2))
    statistics = 2 * (
        xlogy(table, table).sum(axis=(1, 2))
        + xlogy(rows, rows)
        - sum(xlogy(margin, margin).sum(axis=1) for margin in (firsts, seconds))
    )
    dofs = ((firsts > 0).sum(axis=1) - 1) * ((seconds > 0).sum(axis=1) - 1)
    unevenness = [
        rows * np.divide(1, margin, out=np.zeros_like(margin), where=margin > 0).sum(axis=1) - 1
        for margin in (firsts, seconds)
    ]
    excess = unevenness[0] * unevenness[1] / (6 * rows * np.maximum(dofs, 1))
    statistic = float((statistics / (1 + np.minimum(excess, 0.25))).sum())
    return CiTestResult(given, float(rows.sum()), max(statistic, 0.0), int(dofs.sum()))
