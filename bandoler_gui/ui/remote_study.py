"""The study in the engine's process, as the window knows it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal

from bandoler_gui.errors import BandolerError
from bandoler_gui.knowledge.consistency import ClashError
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.study.commands import Command, Edit
from bandoler_gui.study.engine import Engine
from bandoler_gui.study.messages import (
    Activity,
    AddRows,
    Applied,
    Crashed,
    Event,
    Open,
    Opened,
    Refused,
    Request,
    Suggest,
    Suggested,
    Transport,
    Updated,
)
from bandoler_gui.study.snapshot import Snapshot

_POLL_MS = 30


@dataclass(frozen=True)
class Reply:
    """What the sender of a command wants done with the engine's answer."""

    applied: Callable[[], None] = lambda: None
    # None leaves the message to the window.
    refused: Callable[[BandolerError], None] | None = None
    clashed: Callable[["Clash"], None] | None = None


@dataclass(frozen=True)
class Clash:
    """An edit that was refused for clashing, and the reply that a second try should get."""

    edit: Edit
    error: ClashError
    reply: Reply


class RemoteStudy(QObject):
    """Sends requests, and keeps the newest snapshot for every view to follow."""

    # A study replaced the last one, or none did. It is emitted before `changed`.
    replaced = Signal()
    # The snapshot or the activity changed.
    changed = Signal()
    # With the Open that succeeded.
    opened = Signal(object)
    # A command took effect.
    applied = Signal()
    # With a BandolerError.
    refused = Signal(object)
    # With a Clash.
    clashed = Signal(object)
    # With the suggestions.
    suggested = Signal(object)
    # With the Open that failed and its error. It is emitted after `refused`.
    not_opened = Signal(object, object)
    # With the report.
    crashed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.activity = Activity(running=False)
        # The request that reads the same rows again.
        self.source = Open()
        # The engine has lost the study; the snapshot is all that is left of it.
        self.lost = False
        self.engine = Engine()
        self._opening: list[Open] = []
        self._awaited: list[tuple[Request, Reply]] = []
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    @property
    def knowledge(self) -> Knowledge:
        return self.snapshot.knowledge if self.snapshot else ()

    @property
    def is_opening(self) -> bool:
        return bool(self._opening)

    @property
    def editable(self) -> bool:
        return self.snapshot is not None and self.snapshot.has_table and not self.lost

    @property
    def can_learn(self) -> bool:
        return self.editable and self.snapshot is not None and not self.snapshot.finished

    def send(self, request: Request) -> None:
        self.engine.send(request)
        if isinstance(request, Open):
            self._opening.append(request)
            self.changed.emit()
        elif isinstance(request, AddRows) and self.source.paths:
            self.source = replace(self.source, paths=self.source.paths + request.paths)

    def ask(self, command: Command | Suggest, reply: Reply) -> None:
        self._awaited.append((command, reply))
        self.send(command)

    def cancel_opening(self) -> None:
        self.send(Transport.CANCEL_OPENING)

    def close(self) -> None:
        """Drop the study, and any that is being opened."""
        self.send(Transport.CLOSE)
        self._opening.clear()
        self._awaited.clear()
        self.activity = Activity(running=False)
        self._replace(None)
        self.changed.emit()

    def shut_down(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self.engine.close()

    def _poll(self) -> None:
        events = self.engine.poll()
        for event in events:
            self._take(event)
        # Once for the whole batch, so that a fast engine cannot outrun the drawing.
        if events:
            self.changed.emit()

    def _take(self, event: Event) -> None:
        match event:
            # Anything else was on its way when the study was closed.
            case Opened(request, snapshot) if request in self._opening:
                del self._opening[: self._opening.index(request) + 1]
                self.source = request
                self._replace(snapshot)
                self.opened.emit(request)
            case Updated(snapshot) if self.snapshot is not None:
                self.snapshot = snapshot
            case Activity():
                self.activity = event
            case Applied(command):
                self.applied.emit()
                if reply := self._claim(command):
                    reply.applied()
            case Suggested(suggestions) if self._claim(Suggest()):
                self.suggested.emit(suggestions)
            case Refused(request, error):
                self._refuse(request, error)
            case Crashed(report):
                self.lost = self.snapshot is not None
                self.activity = Activity(running=False)
                self._opening.clear()
                self._awaited.clear()
                self.crashed.emit(report)

    def _replace(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot
        self.lost = False
        self.replaced.emit()

    def _refuse(self, request: Request | None, error: BandolerError) -> None:
        if isinstance(request, Open) and request in self._opening:
            self._opening.remove(request)
        elif isinstance(request, AddRows):
            self.source = replace(self.source, paths=self.source.paths[: -len(request.paths)])
        reply = self._claim(request) or Reply()
        if isinstance(request, Edit) and isinstance(error, ClashError):
            (reply.clashed or self.clashed.emit)(Clash(request, error, reply))
        elif reply.refused:
            reply.refused(error)
        else:
            self.refused.emit(error)
        if isinstance(request, Open):
            self.not_opened.emit(request, error)

    def _claim(self, request: Request | None) -> Reply | None:
        for place, (command, _) in enumerate(self._awaited):
            if command == request:
                return self._awaited.pop(place)[1]
        return None
