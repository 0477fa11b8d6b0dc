"""An immutable picture of a study at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass

from bandoler_gui.data.schema import Schema
from bandoler_gui.dialogue.verdict import Prompt, Status
from bandoler_gui.knowledge.statements import Knowledge, Statement
from bandoler_gui.network.network import Network
from bandoler_gui.study.settings import Settings


@dataclass(frozen=True)
class ArcReport:
    parent: str
    child: str
    # Nats a row that the parent tells about the child, given the child's other parents.
    strength: float = 0.0
    # A statement requires this arc, or a link between its ends.
    required: bool = False
    # Neither the data nor the statements decide its direction.
    undecided: bool = False
    # False for a link that stands for a hidden cause.
    causal: bool = True


@dataclass(frozen=True)
class StatementReport:
    statement: Statement
    status: Status


@dataclass(frozen=True)
class Moment:
    """A point of the timeline."""

    rows: int
    # Nats a row lost in predicting the rows since the last moment, before they were learned.
    log_loss: float
    score_per_row: float
    arcs: int


@dataclass(frozen=True)
class Mark:
    """An event on the timeline. The kind is "statement", "prompt" or "revision"."""

    rows: int
    kind: str
    text: str


@dataclass(frozen=True)
class Alternatives:
    """The networks that a learner finds reasonable, given its order of the variables."""

    # The likeliest few, best first: the arcs of each, and its posterior.
    networks: tuple[tuple[tuple[tuple[str, str], ...], float], ...]
    # Over all of them, for each arc that any has.
    arc_posteriors: Mapping[tuple[str, str], float]


@dataclass(frozen=True, eq=False)
class Snapshot:
    title: str
    settings: Settings
    # Every column of the table; the network leaves out those that are ignored.
    schema: Schema
    network: Network
    arcs: tuple[ArcReport, ...]
    rows: int = 0
    # None for a stream, whose length is not known.
    total_rows: int | None = None
    finished: bool = False
    score: float = 0.0
    statements: tuple[StatementReport, ...] = ()
    # The prompts that await an answer.
    prompts: tuple[Prompt, ...] = ()
    history: tuple[Moment, ...] = ()
    marks: tuple[Mark, ...] = ()
    notes: tuple[str, ...] = ()
    # What undo would take back and redo would repeat, if anything.
    undo: str | None = None
    redo: str | None = None
    # False for a network file, which is shown and exported but has no rows to learn from.
    has_table: bool = True
    # How many of the rows the statements have left out.
    excluded: int = 0
    # Only `buntine` keeps any.
    alternatives: Alternatives | None = None

    @property
    def knowledge(self) -> Knowledge:
        return tuple(report.statement for report in self.statements)
