"""The actions on statements that the canvas, the menus and the panels share."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.formats.knowledge.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.statements import Extent, Statement
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.keeping import kept_structure
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.remote_study import Clash, RemoteStudy
from bandoler_gui.ui.statements.clashes import clash_offers, clash_text
from bandoler_gui.ui.statements.editor import StatementEditor
from bandoler_gui.ui.statements.forms import FormContext
from bandoler_gui.ui.widgets.notice import Notice


class StatementActions(QObject):
    """The actions on statements that take more than one command, such as opening the editor."""

    # With the parent and the child.
    explanation_wanted = Signal(object, object)

    def __init__(self, window: QWidget, study: RemoteStudy, notice: Notice) -> None:
        super().__init__(window)
        self._window, self.study, self.notice = window, study, notice
        study.clashed.connect(self._show_clash)

    def compose(self, start: Statement | None = None, *, amending: bool = False) -> None:
        """Open the editor, on a statement that need not be complete."""
        if (snapshot := self.study.snapshot) and self.study.editable:
            context = FormContext(snapshot.schema, snapshot.knowledge)
            StatementEditor(self._window, self.study, context, start, amending=amending).open()

    def offer_structure(self, path: Path) -> None:
        try:
            self.compose(NetworkFiles().structure(str(path), Extent.AT_LEAST))
        except BandolerError as error:
            self.notice.warn(error)

    def keep_learned(self, names: tuple[str, ...] = ()) -> None:
        """Require the arcs among the variables; with fewer than two, those of the whole network."""
        if snapshot := self.study.snapshot:
            chosen = [name for name in names if name in snapshot.network.names]
            structure = kept_structure(snapshot, chosen if len(chosen) > 1 else None)
            if structure.variables:
                self.study.send(Edit(add=(structure,)))
            else:
                self.notice.tell("There is nothing to keep: no arc joins these variables.")

    def explain(self, parent: str, child: str) -> None:
        """Have the inspector say why an arc is there, or why not."""
        self.explanation_wanted.emit(parent, child)

    def _show_clash(self, clash: Clash) -> None:
        self.notice.warn(clash_text(clash), offers=clash_offers(clash, self.study))
