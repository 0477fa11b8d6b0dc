"""What the dialogue tells the expert."""

from dataclasses import dataclass
from enum import Enum

from bandoler_gui.knowledge.statements import Knowledge, Statement


class Status(Enum):
    """How a statement stands with the data. The value is shown to the expert."""

    UNCHECKED = "too few rows to check"
    SUPPORTED = "supported by the data"
    UNDIRECTED = "the data show the link, but cannot tell its direction"
    UNOPPOSED = "the data do not object"
    TENSION = "kept as a fact, though the data pull against it"
    CONTRADICTED = "contradicted by the data"
    UNTESTABLE = "not something that data can check"
    WEIGHED = "weighed against the data, which may overrule it"
    OFF = "switched off"
    WAITING = "not in force yet"
    ENDED = "no longer in force"
    UNUSED = "of no use to this learner"


@dataclass(frozen=True)
class Frequencies:
    """How often each state of `outcome` was seen with each state of `given`."""

    given: str
    given_states: tuple[str, ...]
    outcome: str
    outcome_states: tuple[str, ...]
    # Indexed [given state][outcome state].
    counts: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Prompt:
    """Something that the expert should look at."""

    kind: str
    # The rows learned when it was first raised.
    row: int
    statements: Knowledge
    variables: tuple[str, ...]
    # What was stated, what the data show and on how many rows, in plain words.
    message: str
    # The statistics behind the message.
    details: str
    frequencies: Frequencies
    # The arcs, as (parent, child) names, that withdrawing the statements would add and remove.
    would_add: tuple[tuple[str, str], ...]
    would_remove: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Suggestion:
    """A statement that the expert may adopt. The kind is "unrelated", "duplicate" or "order"."""

    kind: str
    message: str
    statement: Statement
