"""What passes between the window and the engine's process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from bandoler_gui.dialogue.verdict import Suggestion
from bandoler_gui.errors import BandolerError
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.study.commands import Command
from bandoler_gui.study.outcomes import DEFAULT_HELD_OUT, Comparison, Entrant
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Snapshot

PROJECT_EXTENSION = ".bandoler"


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_EXTENSION


@dataclass(frozen=True)
class Open:
    """Open tables, a project, a network, or with no paths the built-in example. It starts paused.

    The study that was open stays as it was unless this succeeds.
    """

    paths: tuple[Path, ...] = ()
    settings: Settings = field(default_factory=Settings)
    # Statements to start with. For the example, None means its own.
    knowledge: Knowledge | None = None
    # Keep reading the last file as it grows.
    follow: bool = False


@dataclass(frozen=True)
class Save:
    """Write the study as a project, between two chunks."""

    path: Path
    # The window's own, as JSON's values.
    layout: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class AddRows:
    """Go on learning from more tables, once the present rows are all learned."""

    paths: tuple[Path, ...]


@dataclass(frozen=True)
class SetPace:
    """How fast `PLAY` goes, as a multiple of the pace that suits the table."""

    speed: float


@dataclass(frozen=True)
class Suggest:
    """Ask for the statements that a first look at the data suggests."""


@dataclass(frozen=True)
class Compare:
    """Run these learners afresh on the study's rows and statements. The study stays as it is."""

    entrants: tuple[Entrant, ...]
    # The share of the rows that is kept for testing.
    held_out: float = DEFAULT_HELD_OUT


@dataclass(frozen=True)
class Ask:
    """Call `inquiry(study)` in the engine's process. It must be picklable, and change nothing."""

    inquiry: Callable[[Any], object]


@dataclass(frozen=True)
class SetPausing:
    """The kinds of prompt at which the engine pauses itself."""

    kinds: frozenset[str] = frozenset({"contradiction", "change"})


class Transport(Enum):
    PLAY = auto()
    PAUSE = auto()
    STEP = auto()
    TO_END = auto()
    # Drop the study, or one that is being opened, even in the middle of a search.
    CLOSE = auto()
    # Refuse the `Open` requests that are under way, and keep the study that is open.
    CANCEL_OPENING = auto()
    # Refuse the `Compare` requests that are under way.
    CANCEL_COMPARING = auto()
    # Refuse the `Ask` requests that are under way.
    CANCEL_ASKING = auto()


Request = (
    Open | Save | AddRows | SetPace | SetPausing | Suggest | Compare | Ask | Transport | Command
)


@dataclass(frozen=True)
class Opened:
    """A new study has replaced the last one."""

    request: Open
    snapshot: Snapshot
    # What a project kept for the window.
    layout: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Saved:
    request: Save


@dataclass(frozen=True)
class Updated:
    snapshot: Snapshot


@dataclass(frozen=True)
class Applied:
    """A command took effect. The snapshot that shows it has been sent."""

    command: Command


@dataclass(frozen=True)
class Suggested:
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True)
class Compared:
    request: Compare
    comparison: Comparison


@dataclass(frozen=True)
class Answered:
    request: Ask
    result: Any


@dataclass(frozen=True)
class Activity:
    """Sent on each change. The engine pauses itself at the end and as `SetPausing` says."""

    running: bool
    # What the engine is occupied with apart from playing, such as "Reading the table".
    busy: str = ""


@dataclass(frozen=True)
class Refused:
    """Bad input; nothing changed. With no request, it was a broken row met while learning."""

    request: Request | None
    error: BandolerError


@dataclass(frozen=True)
class Crashed:
    """A bug, or the death of the process. The study is gone; the next `Open` starts afresh."""

    report: str


Event = (
    Opened
    | Saved
    | Updated
    | Applied
    | Suggested
    | Compared
    | Answered
    | Activity
    | Refused
    | Crashed
)
