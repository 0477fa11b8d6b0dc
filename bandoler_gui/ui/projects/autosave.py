"""Keeps a copy of unsaved work in the user's data folder, and takes one up after a crash."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, QTimer

from bandoler_gui.engine.messages import Open, Save, Transport
from bandoler_gui.study.project.on_disk import is_project_file
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.projects.saving import ProjectSaver, WorkState
from bandoler_gui.ui.projects.user_data import AutosaveDir, RecoveredWork, UserDataStore
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.notice import Notice

SOON_MS = 1000
WHILE_LEARNING_MS = 30_000
# While learning, it waits at least this many times as long as the last save took.
_SAVE_TIME_MULTIPLE = 10


class Autosave(QObject):
    """Saves unsaved work to an `AutosaveDir` soon after each change, and recovers it."""

    def __init__(
        self, study: RemoteStudy, project: ProjectSaver, user_data: UserDataStore, notice: Notice
    ) -> None:
        super().__init__(project)
        self._study = study
        self._project = project
        self._user_data = user_data
        self._notice = notice
        self._directory: AutosaveDir | None = None
        self._recovering: RecoveredWork | None = None
        # The work as of the last attempt, and whether the directory holds this study.
        self._attempted: WorkState | None = None
        self._holds_study = False
        # The user's own file, while the study goes on from that.
        self._stored: Path | None = None
        self._writing = self._warned = False
        self._last_ms = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        study.replaced.connect(self._start)
        study.opened.connect(self._opened)
        study.not_opened.connect(self._release_recovered)
        study.crashed.connect(self._abandon_writing)
        project.changed.connect(self._follow)
        project.stored.connect(self._take_stored)

    @property
    def checkpoint(self) -> Path | None:
        """The newest file from which the open study can go on."""
        return self._directory.file if self._directory and self._holds_study else self._stored

    @property
    def is_up_to_date(self) -> bool:
        return self._holds_study and not self._writing and self._attempted == self._project.work

    def recover(self, recovered: RecoveredWork) -> None:
        """Open another window's unsaved work, and take over its autosave."""
        self._release_recovered()
        if recovered.directory.try_lock():
            self._recovering = recovered
            self._study.send(Open((recovered.directory.file,)))
        else:
            self._notice.warn(
                f"The work on {recovered.name} is open in another window, or is gone."
            )

    def write_now(self, then: Callable[[], object]) -> None:
        """Autosave at once. `then` follows when the copy is up to date, and never if that fails."""
        if self.is_up_to_date:
            then()
        elif self._study.editable and not self._study.is_opening:
            self._write(then)
            self._study.send(Transport.STOP)

    def remove(self) -> None:
        self._timer.stop()
        if self._directory:
            self._directory.remove()
        self._directory, self._attempted, self._holds_study = None, None, False

    def _start(self) -> None:
        self._writing = False
        if self._study.snapshot is None:
            self._release_recovered()
        if not self._study.continues:
            self.remove()

    def _opened(self, request: Open) -> None:
        file = next(filter(is_project_file, request.paths), None)
        if (recovered := self._recovering) and recovered.directory.file == file:
            self._directory, self._recovering = recovered.directory, None
            self._project.recovered_from(recovered.project, recovered.fingerprint)
            self._notice.tell("Your work is recovered. Save it to keep it.")
        self._release_recovered()
        self._attempted = None
        self._holds_study = self._directory is not None and self._directory.file == file
        if not self._holds_study:
            self._take_stored(file)
        elif not self._study.continues:
            self._stored = None

    def _take_stored(self, file: Path | None) -> None:
        self._stored, self._holds_study, self._attempted = file, False, None
        if file is not None:
            self._user_data.remember(file)

    def _release_recovered(self) -> None:
        if self._recovering:
            self._recovering.directory.release()
        self._recovering = None

    def _abandon_writing(self) -> None:
        self._writing = False
        self._release_recovered()

    def _follow(self) -> None:
        study, work, last = self._study, self._project.work, self._attempted
        # While another study is being opened, the engine would save that one.
        if self._writing or work is None or study.is_opening or study.lost:
            self._timer.stop()
        elif not self._project.modified:
            self.remove()
        elif work != last:
            only_rows = last and replace(last, moves=work.moves, progress=work.progress) == work
            long_delay = max(WHILE_LEARNING_MS, _SAVE_TIME_MULTIPLE * self._last_ms)
            delay = long_delay if only_rows and study.activity.running else SOON_MS
            if not self._timer.isActive() or self._timer.remainingTime() > delay:
                self._timer.start(delay)

    def _write(self, then: Callable[[], object] = lambda: None) -> None:
        started, self._attempted = monotonic(), self._project.work

        def saved() -> None:
            self._writing, self._holds_study, self._warned = False, True, False
            self._last_ms = round(1000 * (monotonic() - started))
            then()

        try:
            self._directory = self._directory or self._user_data.new_autosave_dir()
            self._directory.describe(
                self._project.name, self._study.project, self._project.fingerprint
            )
        except BandolerError as error:
            self._refused(error)
            return
        self._writing = True
        request = Save(self._directory.file, self._project.layout().to_json())
        self._study.ask(request, Reply(saved, self._refused))

    def _refused(self, error: BandolerError) -> None:
        self._writing = False
        if not self._warned:
            self._warned = True
            self._notice.warn(f"Autosave is not working, so save often. {error}")
