"""One prompt: the message, the evidence, and the two answers."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.dialogue.verdict import Prompt
from bandoler_gui.knowledge.wording import describe
from bandoler_gui.phrases import listed
from bandoler_gui.study.commands import Keep, Withdraw
from bandoler_gui.ui.panels.frequency_chart import FrequencyChart
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label, rich
from bandoler_gui.ui.widgets import Panel, button, column, row, set_look

_MAX_ARCS_LISTED = 4


class PromptCard(Panel):
    # With the card itself.
    opened = Signal(object)

    def __init__(self, study: RemoteStudy, prompt: Prompt) -> None:
        super().__init__("card")
        self._study = study
        self.prompt = prompt
        self._summary = label("; ".join(map(describe, prompt.statements)))
        self.review = button("Review", lambda: self.opened.emit(self), "link")
        self.message = label()
        self.chart = FrequencyChart()
        self.details = label(look="muted")
        self.details.hide()
        self.statistics = button("Show the statistics", self._toggle_details, "link")
        self.consequence = label(look="muted")
        self.withdraw = button("Trust the data", lambda: study.send(Withdraw(prompt.statements)))
        self.withdraw.setToolTip(rich("Withdraw the statement. You can undo this."))
        self.keep = button("Trust me", lambda: study.send(Keep(prompt.statements)))
        self.keep.setToolTip(rich("Keep the statement as a fact, and do not ask again."))
        self._body = QWidget()
        answers = row(self.withdraw, self.keep)
        parts = (self.message, self.chart, self.consequence, answers, self.statistics, self.details)
        self._body.setLayout(column(*parts))
        title = label("The data disagree", "alarm", wrap=False)
        self.setLayout(column(row(title, None, self.review), self._summary, self._body, margin=10))

    def show_prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self.message.setText(prompt.message)
        self.details.setText(prompt.details)
        self.consequence.setText(_consequence(prompt))
        self.chart.show_frequencies(prompt.frequencies)
        for answer in (self.withdraw, self.keep):
            answer.setEnabled(self._study.editable)

    def set_open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self._summary.setVisible(not is_open)
        self.review.setVisible(not is_open)
        set_look(self, "alert card" if is_open else "card")

    def _toggle_details(self) -> None:
        show = self.details.isHidden()
        self.details.setVisible(show)
        self.statistics.setText(f"{'Hide' if show else 'Show'} the statistics")


def _consequence(prompt: Prompt) -> str:
    changes = [
        f"{verb} {_arcs(arcs)}"
        for verb, arcs in (("adds", prompt.would_add), ("removes", prompt.would_remove))
        if arcs
    ]
    effect = ", and ".join(changes) or "changes no arc"
    return f"Trusting the data withdraws your statement, which {effect}."


def _arcs(arcs: tuple[tuple[str, str], ...]) -> str:
    named = [f"{parent}\N{NO-BREAK SPACE}→ {child}" for parent, child in arcs]
    if len(named) > _MAX_ARCS_LISTED:
        named[_MAX_ARCS_LISTED - 1 :] = [f"{len(named) - _MAX_ARCS_LISTED + 1} more"]
    return listed(named)
