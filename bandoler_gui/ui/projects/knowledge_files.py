"""Loads and exports the expert's statements, in any of the knowledge formats."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.formats.knowledge.knowledge_file import (
    KNOWLEDGE_ENDINGS,
    read_knowledge,
    write_knowledge,
)
from bandoler_gui.knowledge.statements import meaning
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.statement_status import starting_now
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.state.outputs import refusal_to_write
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.file_dialogs import (
    KNOWLEDGE,
    ask_to_read,
    ask_to_write_as,
    files_read,
    suggested_stem,
)
from bandoler_gui.ui.widgets.notice import Notice


class KnowledgeFiles:
    """The actions that load and export knowledge files."""

    def __init__(self, window: QWidget, study: RemoteStudy, notice: Notice) -> None:
        self._window = window
        self._study = study
        self._notice = notice
        # Exporting over one of these saves the expert's edits to it, so that is allowed.
        self._loaded: set[Path] = set()
        study.replaced.connect(self._forget_loaded)

    def choose_and_load(self) -> None:
        ask_to_read(self._window, "Load knowledge", KNOWLEDGE, self.load)

    def load(self, path: Path) -> None:
        """Add the file's statements to those in force, as one undo step."""
        snapshot = self._study.snapshot
        notes: list[str] = []
        try:
            if snapshot is None or not self._study.editable:
                raise BandolerError("Open a table first, then load knowledge about it.")
            statements = read_knowledge(
                path,
                snapshot.schema,
                notes,
                snapshot.knowledge,
                files_read=files_read(self._window),
            )
            if not statements:
                raise BandolerError(f"{path} holds no statements.")
        except BandolerError as error:
            self._notice.warn(error)
            return

        def loaded() -> None:
            self._loaded.add(path)
            # Some may have been left out to end a clash.
            held = set(map(meaning, starting_now(self._study.knowledge, snapshot.rows)))
            count = sum(meaning(each) in held for each in starting_now(statements, snapshot.rows))
            self._notice.tell(f"Loaded {counted(count, 'statement')} from {path}", notes)

        self._study.ask(Edit(add=statements), Reply(loaded))

    def export(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for a name and write the statements. `then` follows if nothing was left behind."""

        def write(path: Path) -> None:
            if refusal := refusal_to_write(self._study, path, resaved=self._loaded):
                self._notice.warn(refusal)
                return
            knowledge, snapshot = self._study.knowledge, self._study.snapshot
            try:
                notes = write_knowledge(knowledge, path, snapshot.schema if snapshot else None)
            except BandolerError as error:
                self._notice.warn(error)
                return
            self._notice.tell(f"Exported the knowledge to {path}", notes)
            # With notes, something was left behind, and they should be read first.
            if not notes:
                then()

        stem = suggested_stem(self._study.home, KNOWLEDGE_ENDINGS)
        ask_to_write_as(self._window, "Export the knowledge", KNOWLEDGE_ENDINGS, stem, write)

    def _forget_loaded(self) -> None:
        if not self._study.continues:
            self._loaded.clear()
