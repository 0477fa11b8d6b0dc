"""The editing actions that the canvas, the menus and the panels share."""

from collections.abc import Sequence
from itertools import count

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.network.edits import AddVariable, DeleteVariable
from bandoler_gui.study.commands import Edits
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.arrays import Point
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.modelling.table_editor import TableEditor
from bandoler_gui.ui.modelling.variable_dialog import VariableDialog
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import Reply
from bandoler_gui.ui.statements.statement_actions import StatementActions


class ModelActions(QObject):
    """The edits that take more than sending a command, and what must follow a change of names.

    Make it before any view, so that it is the first to see each snapshot.
    """

    # With the new names by the old, before the views see them. An undo renames too.
    renamed = Signal(object)
    # With a variable whose probabilities the user wants to type.
    table_wanted = Signal(object)

    def __init__(self, window: QWidget, statement_actions: StatementActions, focus: Focus) -> None:
        super().__init__(window)
        self._window, self._focus = window, focus
        self.study, self.notice = statement_actions.study, statement_actions.notice
        self.tables = TableEditor(statement_actions)
        self._seen: Snapshot | None = None
        # The names of the variables that are on their way.
        self._adding: set[str] = set()
        self.study.replaced.connect(self._start)
        self.study.changed.connect(self._follow)

    def unused_name(self) -> str:
        taken = {*self._adding, *(self._seen.schema.names if self._seen else ())}
        return next(name for n in count(1) if (name := f"Variable {n}") not in taken)

    def add_variable(self, name: str, position: Point) -> None:
        """Add a variable with the states yes and no, and select it."""

        def added() -> None:
            self._adding.discard(name)
            self._focus.narrow(None)
            self._focus.select(name)

        def refused(error: BandolerError) -> None:
            self._adding.discard(name)
            self.notice.warn(error)

        self._adding.add(name)
        self.study.ask(AddVariable(name, position=position), Reply(added, refused))

    def delete_variables(self, names: Sequence[str]) -> None:
        edits = tuple(map(DeleteVariable, names))
        self.study.send(edits[0] if len(edits) == 1 else Edits(edits, f"Delete {listed(names)}"))

    def can_edit(self, name: str | None) -> bool:
        snapshot = self.study.snapshot
        return snapshot is not None and self.study.editable and name in snapshot.schema.names

    def edit_variable(self, name: str) -> None:
        """Open the dialog for a variable's name, states and cuts."""
        if (snapshot := self.study.snapshot) and self.can_edit(name):
            VariableDialog(self._window, self.study, snapshot, name).open()

    def _start(self) -> None:
        self._seen = self.study.snapshot
        self._adding.clear()

    def _follow(self) -> None:
        before, now = self._seen, self.study.snapshot
        self._seen = now
        if before is None or now is None or now is before:
            return
        old, new = before.schema.names, now.schema.names
        gone = set(old).difference(new)
        renames = _renames(old, new) if gone else {}
        self.tables.follow(before, now, renames)
        if renames:
            self.renamed.emit(renames)
        if gone:
            chosen = (renames.get(name, name) for name in self._focus.names)
            self._focus.select(*(name for name in chosen if name not in gone))


def _renames(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """The new names by the old. A variable that is renamed keeps its place among the others."""
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {was: now for was, now in pairs if was not in new and now not in old}
