"""Saves the study as a project, and sees that no change is lost unasked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.errors import BandolerError
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.study.messages import PROJECT_EXTENSION, Save, is_project_file
from bandoler_gui.study.settings import Settings
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.file_dialogs import ask_to_write_as, suggested_stem
from bandoler_gui.ui.knowledge_files import KnowledgeFiles
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.projects.layout import Layout
from bandoler_gui.ui.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets import question

_Button = QMessageBox.StandardButton
_Then = Callable[[], object]


@dataclass(frozen=True)
class Work:
    """Enough of a study to tell whether it has changed."""

    knowledge: Knowledge
    settings: Settings
    # How often the user has rearranged the variables.
    moves: int
    # The rows learned, the rows in all, and whether it has finished.
    progress: tuple[int, int | None, bool]


class Project(QObject):
    # The work, its file, or whether it is modified may have changed.
    changed = Signal()
    # With the file that now holds the study as it stands.
    stored = Signal(object)

    def __init__(
        self,
        window: QWidget,
        study: RemoteStudy,
        scene: NetworkScene,
        knowledge: KnowledgeFiles,
        notice: Notice,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._study = study
        self._scene = scene
        self._knowledge = knowledge
        self._notice = notice
        # The work as it can be had again from a file.
        self._safe: Work | None = None
        self.is_saving = False
        study.opened.connect(self._start)
        study.replaced.connect(self._stop_waiting)
        study.crashed.connect(self._stop_waiting)
        study.changed.connect(self.changed)
        scene.rearranged.connect(self.changed)

    @property
    def name(self) -> str:
        study = self._study
        if study.project:
            return study.project.name
        return study.snapshot.title if study.snapshot else ""

    @property
    def work(self) -> Work | None:
        if (now := self._study.snapshot) is None or not now.has_table:
            return None
        progress = (now.rows, now.total_rows, now.finished)
        return Work(now.knowledge, now.settings, self._scene.placement.moves, progress)

    @property
    def modified(self) -> bool:
        work, safe = self.work, self._safe
        if work and safe and self._study.is_example and not self._study.project:
            # An example plays by itself, so its rows alone are nobody's work.
            work = replace(work, progress=safe.progress)
        return work is not None and work != safe

    def layout(self) -> Layout:
        study, placement = self._study, self._scene.placement
        return Layout(
            dict(placement.positions),
            frozenset(placement.pinned),
            study.source.paths if study.knows_source else None,
            study.source.follow,
            study.snapshot.total_rows if study.snapshot else None,
        )

    def recovered_from(self, project: Path | None) -> None:
        """The study that was just opened is unsaved work, on this project if any."""
        self._study.project, self._safe = project, None

    def save(self, then: _Then = lambda: None) -> None:
        if self._study.project is None:
            self.save_as(then)
        else:
            self._write(self._study.project, then)

    def save_as(self, then: _Then = lambda: None) -> None:
        kinds, stem = {PROJECT_EXTENSION: "BANDOLER project"}, suggested_stem(self._study.home)

        def chosen(path: Path) -> None:
            if is_project_file(path):
                self._write(path, then)
            else:
                # Only its ending makes a file open as a project.
                wrong = f"{path.name} was not saved: a project's name ends in {PROJECT_EXTENSION}."
                self._notice.warn(wrong, ("Save as…", lambda: self.save_as(then)))

        ask_to_write_as(self._window, "Save the project", kinds, stem, chosen)

    def before_losing(self, then: _Then) -> None:
        """Go on at once if all is saved, and otherwise when the expert has decided."""
        if not (self.modified or self.is_saving):
            then()
            return
        text = f"{self.name} has changes that are not saved."
        detail = "A project keeps your statements, what has been learned, and the layout."
        save = self.save
        if self._study.lost:
            detail = "The learner has stopped, so only your statements can be saved."
            save = self._knowledge.export
        answers = {_Button.Save: lambda: save(then), _Button.Discard: then}
        question(self._window, "Save your work?", f"{text}\n\n{detail}", answers)

    def _write(self, path: Path, then: _Then) -> None:
        moves = self._scene.placement.moves

        def saved() -> None:
            self.is_saving = False
            self._study.project = path
            self._safe = (work := self.work) and replace(work, moves=moves)
            self._notice.tell(f"Saved the project to {path}")
            self.stored.emit(path)
            then()

        def refused(error: BandolerError) -> None:
            self.is_saving = False
            self._notice.warn(error, ("Save elsewhere…", lambda: self.save_as(then)))

        self.is_saving = True
        self._notice.ask(f"Saving {path.name}…")
        self._study.ask(Save(path, self.layout().to_json()), Reply(saved, refused))

    def _stop_waiting(self) -> None:
        self.is_saving = False

    def _start(self) -> None:
        if self._study.continues:
            return
        self._safe = work = self.work
        if work and self._study.project is None and not self._study.is_example:
            # Corrections in the import dialog are work too.
            self._safe = replace(work, settings=replace(work.settings, importing=ImportOptions()))
