"""The dialog for one variable's name, label, comment, states and cuts."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.edits import Annotate, ModelEdit, MoveCuts, RenameVariable
from bandoler_gui.study.commands import Edits
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.modelling.cuts_text import format_cuts, parse_cuts
from bandoler_gui.ui.modelling.state_editor import StateEditor
from bandoler_gui.ui.state.remote_study import Clash, RemoteStudy, Reply
from bandoler_gui.ui.widgets.controls import TextLabel, button, configure, label, side_button
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import Stretch, column, row

_IN_PLACE = "The rows learned, your statements and the history all stay."


class VariableDialog(Dialog):
    """The dialog that edits a variable. All that is done in it is one undo step."""

    def __init__(self, window: QWidget, study: RemoteStudy, snapshot: Snapshot, name: str) -> None:
        super().__init__(window, "Edit the variable")
        self._study, model = study, snapshot.model
        self._variable = model.variable(name) if model else snapshot.schema.column(name).variable
        self._annotation = own = model.annotation(name) if model else Annotation()
        self._cuts = format_cuts(
            snapshot.schema.column(name).cuts or self._variable.known_cuts or ()
        )
        self.name = configure(QLineEdit(name), "Name")
        self.label = configure(QLineEdit(own.label), "Label")
        self.label.setPlaceholderText("Shown in place of the name")
        self.comment = configure(QPlainTextEdit(own.comment, tabChangesFocus=True), "Comment")
        self.comment.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        tip = "Numbers with a decimal point, and commas between them. Each starts a bin."
        self.cuts = configure(QLineEdit(self._cuts), "Cuts", tip=tip)
        self.states = StateEditor(self._variable, own.state_labels, in_model=model is not None)
        self.problem = TextLabel("error")
        self.apply = button("OK", self._send, "primary")
        self.apply.setDefault(True)

        form = QFormLayout(horizontalSpacing=10, verticalSpacing=8)
        for title, field, applies in (
            ("&Name", self.name, True),
            ("&Label", self.label, model is not None),
            ("Co&mment", self.comment, model is not None),
            ("C&uts", self.cuts, bool(self._cuts)),
            ("&States", self.states, True),
        ):
            form.addRow(title, field)
            form.setRowVisible(field, applies)
        note = label(_IN_PLACE * snapshot.has_table, "muted")
        footer = row(Stretch(note), side_button("Cancel", self.reject), self.apply)
        self.setLayout(column(Stretch(form), self.problem, footer, margin=16, spacing=10))
        self.resize(480, self.sizeHint().height())
        self.name.selectAll()
        self.states.changed.connect(self._show_change)
        self.cuts.textEdited.connect(lambda _: self._show_change(""))
        study.replaced.connect(self.reject)
        study.crashed.connect(self.reject)

    def _show_change(self, problem: str) -> None:
        self.problem.say(problem)
        # New cuts make new states, so one step changes either the cuts or the states.
        self.cuts.setEnabled(not self.states.edits)
        self.states.setEnabled(self.cuts.text() == self._cuts)

    def _edits(self) -> list[ModelEdit]:
        name, edits = self._variable.name, list(self.states.edits)
        annotation = replace(self._annotation, state_labels=self.states.labels)
        if self.label.isModified():
            annotation = replace(annotation, label=self.label.text().strip())
        if self.comment.document().isModified():
            annotation = replace(annotation, comment=self.comment.toPlainText())
        if annotation != self._annotation:
            edits.append(Annotate(name, annotation))
        if self.cuts.text() != self._cuts:
            edits.append(MoveCuts(name, parse_cuts(self.cuts.text())))
        if name not in (self.name.text(), self.name.text().strip()):
            edits.append(RenameVariable(name, self.name.text().strip()))
        return edits

    def _send(self) -> None:
        try:
            edits = self._edits()
        except BandolerError as error:
            self.problem.say(str(error))
            return
        if not edits:
            self.accept()
            return
        whole = edits[0] if len(edits) == 1 else Edits(tuple(edits), f"Edit {self._variable.name}")
        self.apply.setEnabled(False)
        self._study.ask(whole, self._reply())

    def _reply(self) -> Reply:
        """What to do with the engine's answer, which may come after the dialog is cancelled."""
        study = self._study

        def close() -> None:
            if isValid(self):
                self.accept()

        def refused(error: BandolerError) -> None:
            if isValid(self):
                self.problem.say(str(error))
                self.apply.setEnabled(True)

        def clashed(clash: Clash) -> None:
            # The window asks about the statement that cannot follow, and holds the edit meanwhile.
            close()
            study.clashed.emit(clash)

        return Reply(close, refused, clashed)
