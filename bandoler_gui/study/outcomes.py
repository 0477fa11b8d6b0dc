"""What a comparison of learners takes and gives. Importing this loads no compiler."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DEFAULT_HELD_OUT = 0.2
NamedArcs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Entrant:
    learner: str
    parameters: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Outcome:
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


@dataclass(frozen=True)
class Refusal:
    """A learner that cannot honour the statements."""

    entrant: Entrant
    reason: str


@dataclass(frozen=True)
class Comparison:
    # The name of the score.
    score: str
    learned_rows: int
    # The held-out rows that the log-loss is taken on.
    tested_rows: int
    outcomes: tuple[Outcome, ...]
    refusals: tuple[Refusal, ...] = ()
    notes: tuple[str, ...] = ()
