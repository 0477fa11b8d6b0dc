"""Shares out one chance of a false accusation over all of a study's claims and checks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import exp

from bandoler_gui.dialogue.contradictions.claims import Subject
from bandoler_gui.dialogue.independence_test import NEGLIGIBLE, deviations_of

# The chance that a study contradicts any true claim.
STUDY_LEVEL = 0.05
# Half is kept for the last row. The checks before it share the rest, as if they were this many.
_EARLIER_CHECKS = 12
# The data lean against a claim at this many times the level that would contradict it.
_LEANING = 10
_MOST_LEANING = 0.025
# The bound on a negligible link falls by a factor of e for each so many of the other stated links
# that are likely to be faint.
_FAINT_LINKS = 0.04


@dataclass(frozen=True)
class ErrorBudget:
    """The Bonferroni levels of one check. Each subject has an equal share, for all its claims."""

    claims: Mapping[Subject, int]
    is_last: bool
    # Gives the share of this table's links that are faint.
    faint_share: Callable[[], float]

    @property
    def checks(self) -> int:
        """How many checks share this one's half of the budget."""
        return 1 if self.is_last else _EARLIER_CHECKS

    def level(self, subject: Subject) -> float:
        """The chance allowed for contradicting one true claim.

        A direction's chance already counts its luck once for each check.
        """
        return self._last_level(subject) / (1 if subject is Subject.DIRECTION else self.checks)

    def to_contradict(self, subject: Subject) -> float:
        """The standard deviations that it takes."""
        return deviations_of(self.level(subject))

    def to_lean(self, subject: Subject) -> float:
        """The standard deviations at which the data lean against a claim."""
        return deviations_of(min(_LEANING * self._last_level(subject), _MOST_LEANING))

    @property
    def negligible(self) -> float:
        """The nats a row below which a stated link is contradicted.

        No test tells a faint link from none. So the bound falls as it gets likelier that some of
        the stated links are true but faint.
        """
        others = max(self.claims.get(Subject.LINK, 0) - 1, 0)
        return NEGLIGIBLE * exp(-others * self.faint_share() / _FAINT_LINKS)

    def _last_level(self, subject: Subject) -> float:
        # A test for a link takes the better of two statistics, and so errs up to twice as often.
        tests = max(self.claims.get(subject, 0), 1) * (2 if subject is Subject.NO_LINK else 1)
        return STUDY_LEVEL / 2 / len(Subject) / tests
