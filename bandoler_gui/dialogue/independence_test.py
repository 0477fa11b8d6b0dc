"""The contract of a conditional independence test, and what its result establishes."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Protocol

from scipy.special import chndtr, ndtri

from bandoler_gui.graphs.dag import Arc

# A link that carries fewer nats a row than this is as good as none.
NEGLIGIBLE = 0.001
# The chance allowed for calling such a link absent, and for calling an absent one present.
ABSENCE_LEVEL = 0.003
PRESENCE_LEVEL = 3e-6
_ABSENCE_DEVIATIONS, _PRESENCE_DEVIATIONS = map(float, -ndtri([ABSENCE_LEVEL, PRESENCE_LEVEL]))
# However many rows show it, a trace this faint is put down to the model's roughness.
_FAINTEST = NEGLIGIBLE / 10


@dataclass(frozen=True)
class CiTestResult:
    """A likelihood-ratio test of a pair given some other variables.

    It tells a link from no link, and both from "no evidence yet". Without a link, the statistic
    is chi-square with `dof` degrees of freedom. With no degrees, the test says nothing.
    """

    given: tuple[int, ...]
    rows: float
    statistic: float
    dof: int

    @property
    def information(self) -> float:
        """The conditional mutual information in nats a row, less what chance would show."""
        return max(self.statistic - self.dof, 0.0) / max(2 * self.rows, 1.0)

    @property
    def z_score(self) -> float:
        """How far the statistic lies above chance, by Wilson and Hilferty's normal form."""
        if not self.dof:
            return 0.0
        spread = 2 / (9 * self.dof)
        return float(((self.statistic / self.dof) ** (1 / 3) - 1 + spread) / sqrt(spread))

    @property
    def presence(self) -> float:
        """From 1 up, the link is established."""
        return max(min(self.z_score / _PRESENCE_DEVIATIONS, self.information / _FAINTEST), 0.0)

    @property
    def chance_if_weak(self) -> float:
        """Of seeing so little, were the link only just more than negligible."""
        # With no freedom the other variables fix one of the pair, and the data cannot speak.
        noncentrality = 2 * self.rows * NEGLIGIBLE
        return float(chndtr(self.statistic, self.dof, noncentrality)) if self.dof else 1.0

    @property
    def absence(self) -> float:
        """From 1 up, it is established that the link is negligible."""
        return max(float(-ndtri(max(self.chance_if_weak, 1e-300))), 0.0) / _ABSENCE_DEVIATIONS

    @property
    def rows_needed(self) -> float:
        """About how many rows would settle it, if the link is as it now looks."""
        variance, z = 2 * max(self.dof, 1), _ABSENCE_DEVIATIONS
        to_rule_out = (2 * z * z + z * sqrt(4 * z * z + variance)) / (2 * NEGLIGIBLE)
        if self.z_score < 2:
            return ceil(to_rule_out)
        z = _PRESENCE_DEVIATIONS
        return ceil((z * sqrt(variance) + z * z / 2) / (2 * max(self.information, _FAINTEST)))


class IndependenceTest(Protocol):
    """A conditional independence test on the rows so far."""

    def test(self, pair: Arc, given: tuple[int, ...]) -> CiTestResult:
        """Test the pair. Rows in which the second was set by intervention do not count."""

    def redundancy(self, pair: Arc) -> float:
        """The share of what there is to know of either that the other tells, whichever is less."""
