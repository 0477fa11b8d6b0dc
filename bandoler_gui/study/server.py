"""The engine's process: plays a study, and takes requests between and during its searches."""

import os
import signal
import threading
import traceback
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from time import monotonic

from bandoler_gui.dialogue.verdict import Prompt
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.network_files import is_network_file
from bandoler_gui.study.commands import Command
from bandoler_gui.study.comparison import compare
from bandoler_gui.study.example import CLINIC
from bandoler_gui.study.messages import (
    Activity,
    AddRows,
    Answered,
    Applied,
    Ask,
    Compare,
    Compared,
    Crashed,
    Open,
    Opened,
    Refused,
    Request,
    Save,
    Saved,
    SetPace,
    SetPausing,
    Suggest,
    Suggested,
    Transport,
    Updated,
    is_project_file,
)
from bandoler_gui.study.pace import seconds_a_row
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.study.viewing import view_network
from bandoler_gui.study.warm_up import warm_up

# Running flat out, snapshots are sent no more often than this, in seconds.
_FRAME = 0.05
_INTERRUPTS = (Transport.PLAY, Transport.PAUSE, Transport.TO_END)


class _ClosedError(Exception):
    """The expert closed the study in the middle of its work."""


def serve(pipe: Connection) -> None:
    # Ctrl+C in a terminal reaches both processes, and is the window's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    with suppress(BrokenPipeError, ConnectionResetError):
        Server(pipe, requests).run()


def _listen(pipe: Connection, requests: SimpleQueue[Request]) -> None:
    try:
        while True:
            requests.put(pipe.recv())
    finally:
        # The window is gone, so stop even in the middle of a search.
        os._exit(0)


class Server:
    def __init__(self, pipe: Connection, requests: SimpleQueue[Request]) -> None:
        self._pipe = pipe
        self._incoming = requests
        # Requests that came during a search, and wait for its end.
        self._deferred: deque[Request] = deque()
        self._in_hand: Request | None = None
        self._study: Study | None = None
        self._activity = Activity(running=False)
        self._speed = 1.0
        self._pausing = SetPausing().kinds
        # The topics of the questions that the open study has asked.
        self._asked: set[tuple[str, ...]] = set()
        self._flat_out = False
        # Whether the work in hand is a chunk of the playing table, which a pause suspends.
        self._pausable = False
        self._next_step = self._next_frame = 0.0
        self._unsent = False

    def run(self) -> None:
        self._announce(busy="Preparing the engine")
        warm_up(Settings.learner, Settings.score)
        self._announce()
        while True:
            request = self._in_hand = self._next_request()
            try:
                self._handle(request)
            except BandolerError as error:
                self._pipe.send(Refused(request, error))
            except _ClosedError:
                self._replace(None)
            except Exception:
                self._replace(None)
                self._pipe.send(Crashed(traceback.format_exc()))
            self._announce()

    def _next_request(self) -> Request | None:
        """The next request, or None when it is time to play the next chunk."""
        if self._deferred:
            return self._deferred.popleft()
        waiting = 0.0 if self._flat_out else max(0.0, self._next_step - monotonic())
        if self._unsent and not (self._activity.running and waiting < _FRAME):
            self._publish()
        try:
            return self._incoming.get(timeout=waiting if self._activity.running else None)
        except Empty:
            return None

    def _handle(self, request: Request | None) -> None:
        match request:
            case None:
                self._step(pausable=True)
            case Transport.STEP:
                self._announce(running=False, busy="Learning")
                self._step(pausable=False)
            case Transport.CLOSE:
                self._replace(None)
            case Transport.CANCEL_OPENING | Transport.CANCEL_COMPARING | Transport.CANCEL_ASKING:
                pass  # It has ended already.
            case Transport() | SetPace():
                self._steer(request)
            case Open():
                self._open(request)
            case Save(path, layout):
                self._open_study().save(path, layout)
                self._pipe.send(Saved(request))
            case AddRows(paths):
                self._announce(busy="Reading the table")
                self._open_study().add_rows(paths)
                self._publish()
            case Suggest():
                self._announce(busy="Studying the table")
                self._pipe.send(Suggested(self._open_study().suggestions()))
            case Compare():
                self._compare(request)
            case Ask(inquiry):
                self._pipe.send(Answered(request, inquiry(self._open_study())))
            case SetPausing(kinds):
                self._pausing = kinds
            case _:
                self._apply(request)

    def _steer(self, request: Transport | SetPace) -> None:
        if isinstance(request, SetPace):
            self._speed, self._next_step = max(request.speed, 1e-3), 0.0
            return
        self._flat_out = request is Transport.TO_END
        playable = self._study is not None and not self._study.finished
        self._announce(playable and request is not Transport.PAUSE, self._activity.busy)

    def _open(self, request: Open) -> None:
        self._announce(busy="Reading the table")
        settings, knowledge = request.settings, request.knowledge
        study: Study | None
        if any(map(is_project_file, request.paths)):
            if len(request.paths) > 1:
                raise BandolerError("Open a project on its own, and then add rows to it.")
            study = Study.open(request.paths[0], pulse=self._pulse)
            snapshot = study.snapshot()
        elif len(request.paths) == 1 and is_network_file(request.paths[0]):
            study, snapshot = None, view_network(request.paths[0], settings)
        else:
            if knowledge is None:
                knowledge = () if request.paths else CLINIC.knowledge()
            rows = request.paths or CLINIC.table()
            study = Study(rows, settings, knowledge, follow=request.follow, pulse=self._pulse)
            snapshot = study.snapshot()
        self._pulse()
        self._replace(study)
        self._pipe.send(Opened(request, snapshot, study.layout if study else {}))

    def _step(self, *, pausable: bool) -> None:
        if (study := self._study) is None:
            return
        started, rows = monotonic(), study.rows
        self._pausable, self._unsent = pausable, True
        try:
            prompts = study.step()
        finally:
            self._pausable = False
            if study.finished:
                self._publish()
                self._announce(running=False)
        self._next_step = (
            started + (study.rows - rows) * seconds_a_row(study.total_rows) / self._speed
        )
        if self._unsent and (prompts or not pausable or monotonic() >= self._next_frame):
            self._publish()
        self._pause_for(prompts)

    def _apply(self, command: Command) -> None:
        def redrawn() -> None:
            self._publish()
            self._announce(busy="Checking the statements")

        self._announce(busy="Searching")
        prompts = self._open_study().apply(command, redrawn)
        self._publish()
        self._pipe.send(Applied(command))
        self._pause_for(prompts)

    def _compare(self, request: Compare) -> None:
        study = self._open_study()
        comparison = compare(
            study.table(),
            request.entrants,
            study.snapshot().settings,
            study.knowledge,
            held_out=request.held_out,
            pulse=self._pulse,
            starting=lambda entrant: self._announce(busy=f"Comparing: {entrant.learner}"),
        )
        self._pipe.send(Compared(request, comparison))

    def _pulse(self) -> None:
        """Take requests in the middle of a search. A pause waits here, and changes no result."""
        while True:
            # Anything else that the expert asks for needs this chunk finished first.
            suspended = self._pausable and not self._activity.running and not self._deferred
            if not suspended and self._incoming.empty():
                return
            request = self._incoming.get()
            if request is Transport.CLOSE and not any(isinstance(r, Open) for r in self._deferred):
                self._deferred.clear()
                raise _ClosedError
            if request is Transport.CANCEL_OPENING:
                self._cancel(Open, "opening")
            elif request is Transport.CANCEL_COMPARING:
                self._cancel(Compare, "comparison")
            elif request is Transport.CANCEL_ASKING:
                self._cancel(Ask, "calculation")
            elif request is Transport.STEP and suspended:
                self._pausable = False
            elif isinstance(request, SetPace | Transport) and self._may_overtake(request):
                self._steer(request)
            else:
                self._deferred.append(request)

    def _cancel(self, kind: type[Open | Compare | Ask], work: str) -> None:
        cancelled = BandolerError(f"The {work} was cancelled.")
        for waiting in [request for request in self._deferred if isinstance(request, kind)]:
            self._deferred.remove(waiting)
            self._pipe.send(Refused(waiting, cancelled))
        if isinstance(self._in_hand, kind):
            raise cancelled

    def _may_overtake(self, request: SetPace | Transport) -> bool:
        """Play and pause act at once, unless they are meant for rows that are yet to be opened."""
        reordered = isinstance(self._in_hand, Open | AddRows) or any(
            isinstance(earlier, Open | AddRows | Transport) for earlier in self._deferred
        )
        return isinstance(request, SetPace) or (request in _INTERRUPTS and not reordered)

    def _pause_for(self, prompts: list[Prompt]) -> None:
        kinds = {prompt.kind for prompt in prompts if prompt.pauses}
        if fresh := {question.topic for question in self._open_study().questions} - self._asked:
            self._asked |= fresh
            kinds.add("question")
        if kinds & self._pausing:
            self._announce(running=False)

    def _open_study(self) -> Study:
        if self._study is None:
            raise BandolerError("There is no table to learn from. Open one first.")
        return self._study

    def _replace(self, study: Study | None) -> None:
        if self._study is not None:
            self._study.close()
        self._study, self._unsent, self._next_step = study, False, 0.0
        self._asked = set()
        self._announce(running=False)

    def _publish(self) -> None:
        started = monotonic()
        self._pipe.send(Updated(self._open_study().snapshot()))
        # Reporting on a large network must not crowd out the learning.
        self._next_frame = monotonic() + max(_FRAME, 4 * (monotonic() - started))
        self._unsent = False

    def _announce(self, running: bool | None = None, busy: str = "") -> None:
        activity = Activity(self._activity.running if running is None else running, busy)
        if activity != self._activity:
            self._activity = activity
            self._pipe.send(activity)
