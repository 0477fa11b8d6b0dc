"""Loads and saves the expert's statements, and sees that none is lost unasked."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.knowledge_file import KNOWLEDGE_ENDINGS, read_knowledge, write_knowledge
from bandoler_gui.knowledge.statements import Knowledge, Statement, meaning
from bandoler_gui.phrases import counted
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.messages import Open
from bandoler_gui.study.standing import starting_now
from bandoler_gui.ui.exporter import suggested_stem
from bandoler_gui.ui.file_dialogs import KNOWLEDGE, ask_to_read, ask_to_write_as
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.remote_study import RemoteStudy, Reply

_Button = QMessageBox.StandardButton


class KnowledgeKeeper:
    def __init__(self, window: QWidget, study: RemoteStudy, notice: Notice) -> None:
        self._window = window
        self._study = study
        self._notice = notice
        # The statements that can be had again from a file, or from the example.
        self._safe: set[Statement] = set()
        study.opened.connect(self._start)

    @property
    def unsaved(self) -> Knowledge:
        return tuple(each for each in self._study.knowledge if each not in self._safe)

    def choose_and_load(self) -> None:
        ask_to_read(self._window, "Load knowledge", KNOWLEDGE, self.load)

    def load(self, path: Path) -> None:
        """Add the file's statements to those in force, as one undo step."""
        snapshot = self._study.snapshot
        notes: list[str] = []
        try:
            if snapshot is None or not self._study.editable:
                raise BandolerError("Open a table first, then load knowledge about it.")
            statements = read_knowledge(path, snapshot.schema, notes, snapshot.knowledge)
            if not statements:
                raise BandolerError(f"{path} holds no statements.")
        except BandolerError as error:
            self._notice.warn(error)
            return

        def loaded() -> None:
            self._safe.update(statements)
            # Some may have been left out to end a clash.
            held = set(map(meaning, starting_now(self._study.knowledge, snapshot.rows)))
            count = sum(meaning(each) in held for each in starting_now(statements, snapshot.rows))
            self._notice.tell(f"Loaded {counted(count, 'statement')} from {path}", notes)

        self._study.ask(Edit(add=statements), Reply(loaded))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        def write(path: Path) -> None:
            knowledge, snapshot = self._study.knowledge, self._study.snapshot
            try:
                notes = write_knowledge(knowledge, path, snapshot.schema if snapshot else None)
            except BandolerError as error:
                self._notice.warn(error)
                return
            self._notice.tell(f"Exported the knowledge to {path}", notes)
            if not notes:
                self._safe = set(knowledge)
                then()

        stem = suggested_stem(self._study, KNOWLEDGE_ENDINGS)
        ask_to_write_as(self._window, "Export the knowledge", KNOWLEDGE_ENDINGS, stem, write)

    def before_losing(self, then: Callable[[], object]) -> None:
        """Go on at once if every statement is safe, and otherwise when the expert has decided."""
        if not self.unsaved:
            then()
            return
        box = QMessageBox(self._window)
        box.setWindowTitle("Save your knowledge?")
        box.setText(f"You have {counted(len(self.unsaved), 'unsaved statement')}.")
        box.setInformativeText("Save your knowledge to a file, and you can load it again later.")
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def decided(answer: int) -> None:
            if answer == _Button.Save:
                self.save(then)
            elif answer == _Button.Discard:
                then()

        box.finished.connect(decided)
        box.open()

    def _start(self, request: Open) -> None:
        # Statements carried over from the last study are as safe as they were there.
        if request.knowledge is None:
            self._safe = set(self._study.knowledge)
