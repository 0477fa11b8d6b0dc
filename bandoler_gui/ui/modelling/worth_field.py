"""The field for how many rows a model's probabilities are worth."""

from PySide6.QtWidgets import QLineEdit, QWidget

from bandoler_gui.network.variable import as_number
from bandoler_gui.study.commands import SetWorth
from bandoler_gui.support.phrases import quoted
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.controls import TextLabel, configure, label
from bandoler_gui.ui.widgets.layouts import column, row

_TIP = """\
How many rows of experience these probabilities stand for. The more, the less attached rows \
move them.
Leave it empty to have that estimated from the rows."""


class WorthField(QWidget):
    """A number of rows for one variable's table, or for every table that has none of its own."""

    def __init__(self, study: RemoteStudy, title: str) -> None:
        super().__init__()
        self._study = study
        self._variable: str | None = None
        self.line = configure(QLineEdit(), title, tip=_TIP)
        self.line.setFixedWidth(80)
        self.problem = TextLabel("error")
        field = row(label(title, wrap=False), self.line, label("rows", wrap=False), None, spacing=6)
        self.setLayout(column(field, self.problem, spacing=4))
        self.line.editingFinished.connect(self._send)
        study.changed.connect(self._follow)

    def show_variable(self, name: str) -> None:
        if name != self._variable:
            self._send()
            self._variable = name
            self.problem.say()
            self._follow()

    def _follow(self) -> None:
        worths = self._study.snapshot.worths if self._study.snapshot else {}
        overall = worths.get(None) if self._variable else None
        self.line.setPlaceholderText("estimated" if overall is None else f"{overall:.10g}")
        own = worths.get(self._variable)
        text = "" if own is None else f"{own:.10g}"
        if not self.line.isModified() and text != self.line.text():
            self.line.setText(text)

    def _send(self) -> None:
        if not self.line.isModified():
            return
        self.line.setModified(False)
        text = self.line.text().strip()
        if (rows := as_number(text)) is None and text:
            self.problem.say(f"{quoted(text)} is not a number of rows, such as 50 or 2000.")
        else:
            reply = Reply(self.problem.say, lambda error: self.problem.say(str(error)))
            self._study.ask(SetWorth(rows, self._variable), reply)
