"""Restarts the engine when its process dies, from the last autosave and with all said since."""

from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

from PySide6.QtGui import QGuiApplication

from bandoler_gui.engine.messages import Open, Transport
from bandoler_gui.knowledge.language.printer import format_knowledge
from bandoler_gui.study.commands import Edit, Restore
from bandoler_gui.study.project.on_disk import is_project_file
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError, CancelledError
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.learners.switching import catch_up_commands
from bandoler_gui.ui.projects.autosave import Autosave
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.notice import Notice

# An engine that dies again sooner than this after a restart is left stopped.
PROBATION_SECONDS = 30.0
_STOPPED = "The learner stopped unexpectedly"


@dataclass(frozen=True)
class _Crash:
    """How things stood when the engine died."""

    snapshot: Snapshot
    source: Open
    playing: Transport | None
    unanswered: tuple[tuple[Edit, Reply], ...]


class Restarter:
    """Reopens the study after a crash of the engine, and repeats the edits made since."""

    def __init__(self, study: RemoteStudy, autosave: Autosave, notice: Notice) -> None:
        self._study = study
        self._autosave = autosave
        self._notice = notice
        self._report = ""
        self._crash: _Crash | None = None
        # The request that is to bring the study back, and when one last did.
        self._request: Open | None = None
        self._restarted_at: float | None = None
        study.crashed.connect(self._crashed)
        study.opened.connect(self._opened)
        study.not_opened.connect(self._not_opened)

    def try_again(self) -> None:
        """Restart at the expert's wish, and stay paused."""
        if self._crash:
            self._crash = replace(self._crash, playing=None, unanswered=())
            self._restart(self._crash, from_checkpoint=True)

    def _crashed(self, report: str) -> None:
        study, self._report = self._study, report
        if study.snapshot is None or not study.lost:
            self._warn(f"{_STOPPED}. It starts again with the next file that you open.")
            return
        would_loop = self._would_loop(study.snapshot)
        # Until all that was said has been restated, the earlier crash is the fuller record.
        if self._request is None or self._crash is None:
            self._crash = _Crash(study.snapshot, study.source, study.playing, study.unanswered)
        if would_loop:
            study.snapshot = self._crash.snapshot
            self._warn(f"{_STOPPED} again. The network and your statements are still here.")
        else:
            self._warn(f"{_STOPPED}, and is being restarted.")
            self._restart(self._crash, from_checkpoint=True)

    def _would_loop(self, now: Snapshot) -> bool:
        """Whether it died in a restart, soon after one, or before passing the last death's row."""
        if self._request is not None:
            return True
        if self._crash is None or self._restarted_at is None:
            return False
        stuck = (
            self._crash.playing and self._study.playing and now.rows <= self._crash.snapshot.rows
        )
        return bool(stuck) or monotonic() - self._restarted_at < PROBATION_SECONDS

    def _restart(self, crash: _Crash, *, from_checkpoint: bool) -> None:
        file = self._autosave.checkpoint if from_checkpoint else None
        request = Open((file,)) if file else replace(crash.source, settings=crash.snapshot.settings)
        self._request = replace(request, knowledge=crash.snapshot.knowledge)
        if crash.snapshot.model is not None:
            # The model's file comes first. Its statements may name variables that the file lacks.
            self._request = replace(request, paths=request.paths[:1], knowledge=())
        self._study.send(self._request)

    def _not_opened(self, request: Open, error: BandolerError) -> None:
        was_checkpoint = request == self._request and request.paths == (self._autosave.checkpoint,)
        is_damaged = was_checkpoint and not isinstance(error, CancelledError)
        if is_damaged and self._crash and self._study.knows_source:
            self._restart(self._crash, from_checkpoint=False)

    def _opened(self, request: Open) -> None:
        study, crash = self._study, self._crash
        if request != self._request or crash is None or study.snapshot is None:
            self._crash = self._request = self._restarted_at = None
            return
        self._restarted_at = monotonic()
        was, now = crash.snapshot, study.snapshot
        message = f"{_STOPPED} and was restarted from row {now.rows:,}, with all your statements."
        if was.has_table and not now.has_table:
            message += " Attach the rows again."
        elif was.model is None and (dropped := crash.source.paths[len(study.source.paths) :]):
            message += f" Add the rows of {listed([path.name for path in dropped])} again."
        elif now.total_rows and was.total_rows and now.total_rows < was.total_rows:
            # They came from a file that had grown, which is listed only once.
            message += " Add the newest rows again."
        for command in catch_up_commands(now.settings, was.settings):
            study.ask(command, Reply(lambda: self._warn(message)))
        add = tuple(each for each in was.knowledge if each not in now.knowledge)
        remove = tuple(each for each in now.knowledge if each not in was.knowledge)

        def refused(error: BandolerError) -> None:
            self._request = None
            failed = f"{_STOPPED} and was restarted, but these could not be stated again. {error}"
            self._warn(f"{failed}\n{format_knowledge(add)}")

        def restated() -> None:
            self._resume(crash, message)

        reply = Reply(restated, refused, lambda clash: refused(clash.error))
        # A table that is read afresh has the edits of its variables among its import options.
        lacks_edits = was.model is not None or any(map(is_project_file, request.paths))
        if lacks_edits and was.edition != now.edition:
            recoding = was.recoding if now.has_table else ()
            study.ask(Restore(was.knowledge, was.model, was.worths, recoding), reply)
        elif add or remove:
            study.ask(Edit(add, remove), reply)
        else:
            restated()

    def _resume(self, crash: _Crash, message: str) -> None:
        study, self._request = self._study, None

        # The notice must outlast the edits below, each of which would clear it.
        def answered(reply: Reply) -> None:
            reply.applied()
            self._warn(message)

        for edit, reply in crash.unanswered:
            study.ask(edit, replace(reply, applied=partial(answered, reply)))
        self._warn(message)
        if crash.playing:
            study.send(crash.playing)

    def _warn(self, text: str) -> None:
        copy = QGuiApplication.clipboard().setText
        self._notice.warn(text, ("Copy the report", lambda: copy(self._report)))
