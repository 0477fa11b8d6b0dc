"""The result of testing one claim."""

from dataclasses import dataclass

from bandoler_gui.dialogue.contradictions.claims import Claim
from bandoler_gui.dialogue.contradictions.directions import Orientation
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.statements import Knowledge

# From the worst for a claim to the best.
_STANDINGS = (
    Status.CONTRADICTED,
    Status.LEANING,
    Status.UNCHECKED,
    Status.UNDIRECTED,
    Status.SUPPORTED,
)


@dataclass(frozen=True)
class Finding:
    """What the rows say of a claim."""

    claim: Claim
    # At 1 the claim is supported, and at -1 contradicted.
    evidence: float
    # The weight of the evidence against it, which grows with the rows.
    nats: float = 0.0
    # Short of a contradiction, the data lean against it.
    leans: bool = False
    # No number of rows would tell.
    is_tied: bool = False
    rows_needed: float | None = None
    # The test of the pair's link.
    test: CiTestResult | None = None
    # For a direction: the evidence that it runs the other way.
    opposite: Orientation | None = None
    # The other statements that the evidence against it takes for granted.
    premises: Knowledge = ()
    # For probabilities: the line at fault, in words.
    remark: str = ""

    @property
    def status(self) -> Status:
        if self.evidence <= -1:
            return Status.CONTRADICTED
        if self.leans:
            return Status.LEANING
        if self.evidence >= 1:
            return Status.SUPPORTED
        return Status.UNDIRECTED if self.is_tied else Status.UNCHECKED

    @property
    def standing(self) -> tuple[int, float]:
        """A key that puts the findings that are worst for their claims first."""
        return _STANDINGS.index(self.status), self.evidence
