"""What the dialogue tells the expert."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from bandoler_gui.knowledge.statements import Knowledge, Statement
from bandoler_gui.support.errors import BandolerError

NamedArc = tuple[str, str]
# A prompt that is settled at so many nats never comes back.
FOR_GOOD = 1e300


class Status(Enum):
    """How a statement stands with the data. The value is shown to the expert."""

    UNCHECKED = "too few rows to check"
    SUPPORTED = "supported by the data"
    UNDIRECTED = "data of this kind cannot tell the direction"
    LEANING = "the data lean against this"
    TENSION = "kept as a fact, though the data pull against it"
    CONTRADICTED = "contradicted by the data"
    OVERRULED = "overruled by the data, which the network follows"
    UNTESTABLE = "not something that data can check"
    WEIGHED = "weighed against the data, which may overrule it"
    OFF = "switched off"
    WAITING = "not in force yet"
    ENDED = "no longer in force"
    UNUSED = "of no use to this learner"


@dataclass(frozen=True)
class EffectSize:
    """How strongly two variables go together, with its 95% interval."""

    # "risk difference", "mean difference" or "correlation".
    measure: str
    estimate: float
    low: float
    high: float
    # The same in plain words, with what was allowed for.
    sentence: str


@dataclass(frozen=True)
class Verdict:
    """How one pair of a statement stands with the data."""

    # What is claimed: "arc", "link", "path", "no arc", "no link", "no path" or "probabilities".
    claim: str
    first: str
    second: str
    # `UNDIRECTED` means that the link is supported, and that the rows cannot tell its direction.
    status: Status
    size: EffectSize | None = None
    # Of the test that the two are independent, and the statistics behind it.
    p_value: float | None = None
    details: str = ""


@dataclass(frozen=True)
class StatementCheck:
    """A statement's status, and the evidence at each check so far."""

    status: Status
    # While there are too few rows: about how many it would take in all.
    rows_needed: int | None = None
    # (rows, evidence) at each check. At 1 it is supported, and at -1 contradicted.
    evidence: tuple[tuple[int, float], ...] = ()
    # Where the data pull or lean against it: what they show, in plain words.
    remark: str = ""
    # One for each link that it asserts, and for the other pairs that the data speak of.
    verdicts: tuple[Verdict, ...] = ()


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
class Figure:
    """One probability as a model has it, beside the share that the rows show."""

    variable: str
    state: str
    # The case that it speaks of, as (variable, state). It is empty for a variable with no parents.
    given: tuple[tuple[str, str], ...]
    model: float
    observed: float
    # The 95% interval of the observed share, and the rows of this case.
    low: float
    high: float
    rows: float

    @property
    def condition(self) -> str:
        """The case, in words."""
        return " and ".join(f"{name} is {state}" for name, state in self.given)


@dataclass(frozen=True)
class Disagreement:
    """What the rows dispute in a model."""

    # "table", "impossible rows", "missing link" or "idle arc".
    kind: str
    # A few words for a list, such as "Smoking → Cancer is missing".
    title: str
    # The most telling first.
    figures: tuple[Figure, ...]
    # The strength of the evidence.
    nats: float
    # The arc that is missing, or that does nothing.
    arc: NamedArc | None = None


@dataclass(frozen=True)
class Settled:
    """A prompt that stays away until its evidence has grown several times over."""

    topic: tuple[str, ...]
    nats: float


@dataclass(frozen=True)
class Answer:
    """One way to settle a prompt, as one undo step.

    The kinds for a contradiction are "narrow", "withdraw", "reverse", "soften", "keep", "hidden",
    "both", "selection", "set aside" and "later"; for a question "forward", "backward", "neither",
    "hidden" and "unknown"; for a change "forget", "keep" and "set aside"; and for a disagreement
    "accept", "refuse" and "later".
    """

    kind: str
    label: str
    # What it would do, in plain words.
    explanation: str
    add: Knowledge = ()
    remove: Knowledge = ()
    settles: Settled | None = None
    # Why it is a bad idea, if it is.
    warning: str = ""
    # The rows that it would set aside, by their numbers in the table: how many, and the first few.
    rows: int = 0
    examples: tuple[int, ...] = ()
    # For an answer to a contradiction, that prompt's topic.
    topic: tuple[str, ...] = ()
    # What it does to a model: the arcs to add and to delete, and (variable, rows) for each worth.
    add_arcs: tuple[NamedArc, ...] = ()
    delete_arcs: tuple[NamedArc, ...] = ()
    worths: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Prompt:
    """Something to look at: a "contradiction", "question", "change" or "disagreement"."""

    kind: str
    # The rows learned when it was first raised. For a change, the row at which that began.
    row: int
    statements: Knowledge
    variables: tuple[str, ...]
    # What was stated, what the data show and on how many rows, in plain words.
    message: str
    # The statistics behind the message.
    details: str
    frequencies: Frequencies
    # For a contradiction, the first is the smallest change that settles it in the data's favour.
    answers: tuple[Answer, ...]
    # If `is_previewed`: the arcs that a contradiction's first answer would add and remove now.
    # They follow the study from moment to moment, so they make no prompt differ from another.
    would_add: tuple[NamedArc, ...] = field(default=(), compare=False)
    would_remove: tuple[NamedArc, ...] = field(default=(), compare=False)
    # Whether learning should stop for it, where the expert has left that on.
    pauses: bool = False
    # Other statements that the reason takes for granted. They are not themselves disputed.
    premises: Knowledge = ()
    is_previewed: bool = field(default=False, compare=False)
    # Only for a disagreement, whose first variable is the disputed one.
    disagreement: Disagreement | None = None

    @property
    def topic(self) -> tuple[str, ...]:
        """What stays the same while the prompt is brought up to date."""
        if self.disagreement is not None:
            return (self.kind, *self.variables)
        when = (str(self.row),) if self.kind == "change" else ()
        return (self.kind, *sorted(self.variables), *when)

    @property
    def nats(self) -> float:
        """The strength of a disagreement's evidence. Any other prompt has 0."""
        return self.disagreement.nats if self.disagreement else 0.0

    @property
    def on_trusting_the_data(self) -> str:
        """What a contradiction's first answer does, in plain words."""
        action = self.answers[0].explanation
        return f"Trusting the data will {action[:1].lower()}{action[1:]}"

    def answer(self, kind: str) -> Answer:
        offered = {answer.kind: answer for answer in self.answers}
        if kind not in offered:
            raise BandolerError(f'"{kind}" is no answer to this. Choose: {", ".join(offered)}.')
        return offered[kind]


class Confidence(NamedTuple):
    """The posterior probability that a pair is linked; and, if so, that it is this way round."""

    presence: float = 1.0
    direction: float = 1.0
    # The links leave the direction open, and only the shape of a relation leans this way.
    from_shape: bool = False


@dataclass(frozen=True)
class Alternative:
    """A runner-up network, as its differences from the shown one."""

    # Its score less the shown network's, in nats.
    gain: float
    would_add: tuple[NamedArc, ...]
    would_remove: tuple[NamedArc, ...]
    # The statements that adopt it.
    statements: Knowledge


@dataclass(frozen=True)
class Suggestion:
    """A statement that the expert may adopt. The kind is "unrelated", "duplicate" or "order"."""

    kind: str
    message: str
    statement: Statement
