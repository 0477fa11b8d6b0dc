"""The contract of a conditional independence test, and what its result establishes."""

from dataclasses import dataclass
from math import ceil, inf, sqrt
from typing import Protocol

from scipy.special import chdtrc, chndtr, ndtri

from bandoler_gui.graphs.dag import Arc

# A link that carries fewer nats a row than this is as good as none.
NEGLIGIBLE = 0.001
# The chance allowed for calling such a link absent, and for calling an absent one present.
ABSENCE_LEVEL = 0.003
PRESENCE_LEVEL = 3e-6
_ABSENCE_DEVIATIONS, _PRESENCE_DEVIATIONS = map(float, -ndtri([ABSENCE_LEVEL, PRESENCE_LEVEL]))
# However many rows show it, a trace this faint is put down to the model's roughness.
_FAINTEST = NEGLIGIBLE / 10
# A link must be this many times the floor for misfit, which is only a typical trace.
_ABOVE_FLOOR = 2.0
# A link has cancelled when it keeps less than this share of its information, which is about a
# quarter of its correlation.
_CANCELLED = 1 / 16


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
    # Which test it was, and the nats a row that its rough fit may show where there is no link.
    method: str = "G"
    floor: float = 0.0
    # For a test that is not symmetric: the pair, the way round that it was tested.
    pair: Arc | None = None

    @property
    def information(self) -> float:
        """The conditional mutual information in nats a row, less what chance would show."""
        return max(self.statistic - self.dof, 0.0) / max(2 * self.rows, 1.0)

    @property
    def p_value(self) -> float:
        """The chance of so large a statistic, were there no link."""
        return float(chdtrc(self.dof, self.statistic)) if self.dof else 1.0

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
        return max(min(self.shows(_PRESENCE_DEVIATIONS), self.information / _FAINTEST), 0.0)

    @property
    def is_quiet(self) -> bool:
        """Whether it gives no hint of a link, or shows only a negligible one.

        The floor excuses nothing here: a rough fit is no evidence of independence either.
        """
        return self.z_score < 2 or self.information < NEGLIGIBLE

    @property
    def faintest(self) -> float:
        """The nats a row below which a link is put down to misfit."""
        return _ABOVE_FLOOR * self.floor

    def shows(self, deviations: float) -> float:
        """From 1 up, the link lies so many deviations above chance, and is more than misfit."""
        above_misfit = self.information / self.faintest if self.floor else inf
        return min(self.z_score / deviations, above_misfit)

    @property
    def chance_if_weak(self) -> float:
        """Of seeing so little, were the link only just more than negligible."""
        return self._chance_if(NEGLIGIBLE)

    @property
    def absence(self) -> float:
        """From 1 up, it is established that the link is negligible."""
        return self._deviations_below(NEGLIGIBLE) / _ABSENCE_DEVIATIONS

    def below(self, information: float) -> float:
        """From 1 up, it is established that the link has fewer nats a row than this.

        Unlike `absence`, it takes rows enough to have shown such a link, and not luck alone.
        """
        expected = sqrt(2 * self.rows * information)
        return min(self._deviations_below(information), expected) / _ABSENCE_DEVIATIONS

    @property
    def rows_needed(self) -> float:
        """About how many rows would settle it, if the link is as it now looks."""
        variance, z = 2 * max(self.dof, 1), _ABSENCE_DEVIATIONS
        to_rule_out = (2 * z * z + z * sqrt(4 * z * z + variance)) / (2 * NEGLIGIBLE)
        if self.z_score < 2:
            return ceil(to_rule_out)
        z = _PRESENCE_DEVIATIONS
        return ceil((z * sqrt(variance) + z * z / 2) / (2 * max(self.information, _FAINTEST)))

    def _deviations_below(self, information: float) -> float:
        return max(float(-ndtri(max(self._chance_if(information), 1e-300))), 0.0)

    def _chance_if(self, information: float) -> float:
        # With no freedom the other variables fix one of the pair, and the data cannot speak.
        noncentrality = 2 * self.rows * information
        return float(chndtr(self.statistic, self.dof, noncentrality)) if self.dof else 1.0


def cancellation_evidence(shown: CiTestResult, hidden: CiTestResult) -> float:
    """From 1 up, a link that one test establishes is all but gone in another, quiet one."""
    return min(shown.presence, hidden.below(max(_CANCELLED * shown.information, NEGLIGIBLE)))


class IndependenceTest(Protocol):
    """A conditional independence test on the rows so far."""

    def test(self, pair: Arc, given: tuple[int, ...]) -> CiTestResult:
        """Test the pair. Rows in which the second was set by intervention do not count."""

    def redundancy(self, pair: Arc) -> float:
        """The share of what there is to know of either that the other tells, whichever is less."""
