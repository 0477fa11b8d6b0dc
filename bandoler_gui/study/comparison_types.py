"""What a comparison of learners takes and gives. Importing this loads no compiler."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DEFAULT_HELD_OUT = 0.2
MOST_HELD_OUT = 0.9
NamedArcs = tuple[tuple[str, str], ...]
# The title and the meaning of each of an outcome's figures.
FIGURES = {
    "Score": "On the rows learned. Higher is better",
    "Log-loss": "Nats lost in predicting a row that was kept for testing. Lower is better",
    "Seconds": "The time spent in learning",
    "Score calls": "How many families the learner scored",
    "Arcs": "How many arcs it found",
    "Missing": "The first learner's links that it lacks",
    "Extra": "Its links that the first learner lacks",
    "Turned": "Its arcs that the first learner has the other way round",
}


@dataclass(frozen=True)
class Entrant:
    """A learner to compare, with its parameters."""

    learner: str
    parameters: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Outcome:
    """How one learner did in a comparison."""

    entrant: Entrant
    # The study's score on the rows learned, whichever score the learner searches with.
    score: float
    # Nats lost a held-out row, or None if no such row could be used.
    log_loss: float | None
    seconds: float
    # How many families the learner scored.
    score_calls: int
    arcs: NamedArcs
    # Against the first outcome: its links that this lacks, this one's links that it lacks, and
    # this one's arcs that it has the other way round.
    missing: NamedArcs = ()
    extra: NamedArcs = ()
    turned: NamedArcs = ()

    @property
    def figures(self) -> list[str]:
        """Its figures as text, in the order of `FIGURES`."""
        return [
            f"{self.score:,.2f}",
            "none" if self.log_loss is None else f"{self.log_loss:.4f}",
            f"{self.seconds:.2f}",
            f"{self.score_calls:,}",
            *(f"{len(arcs):,}" for arcs in (self.arcs, self.missing, self.extra, self.turned)),
        ]


@dataclass(frozen=True)
class Refusal:
    """A learner that cannot obey the statements, and why."""

    entrant: Entrant
    reason: str


@dataclass(frozen=True)
class Comparison:
    """The results of several learners on the same rows and statements."""

    # The name of the score.
    score: str
    learned_rows: int
    # The held-out rows that the log-loss is taken on.
    tested_rows: int
    outcomes: tuple[Outcome, ...]
    refusals: tuple[Refusal, ...] = ()
    notes: tuple[str, ...] = ()
