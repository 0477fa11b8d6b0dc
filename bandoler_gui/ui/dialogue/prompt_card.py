"""One prompt: the message, the evidence and the answers."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.study.commands import Keep, Withdraw
from bandoler_gui.ui.dialogue.answer_chooser import AnswerChooser
from bandoler_gui.ui.dialogue.differences import arc_changes
from bandoler_gui.ui.dialogue.frequency_chart import FrequencyChart
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, set_look
from bandoler_gui.ui.widgets.layouts import Panel, column, group, row

_TITLES = {"contradiction": "The data disagree", "change": "Something has changed"}


class PromptCard(Panel):
    """A prompt's card in the inbox, which folds to a summary."""

    # With the card itself, when the expert asks to open or close it.
    toggled = Signal(object)
    # Its height, or what it previews, has changed.
    changed = Signal()

    def __init__(self, study: RemoteStudy, prompt: Prompt) -> None:
        super().__init__("card")
        self._study = study
        self.prompt = prompt
        self._summary, self.message = label(), label()
        self.review = button("", lambda: self.toggled.emit(self), "link")
        self.chart = FrequencyChart()
        self.details = label(look="muted")
        self.details.hide()
        self.statistics = button("Statistics", lambda: self._unfold(self.details), "link")
        self.chooser = AnswerChooser(study)
        self.chooser.previewed.connect(self.changed)
        self.more = button("More answers", self._show_all_answers, "link")
        self.consequence = label(look="muted")
        tip = "Withdraw the statement. You can undo this."
        self.withdraw = button("Trust the data", lambda: self._answer(Withdraw), tip=tip)
        tip = "Keep the statement as a fact, and do not ask again."
        self.keep = button("Trust me", lambda: self._answer(Keep), tip=tip)
        self._quick = group(column(self.consequence, row(self.withdraw, self.keep)))
        links = row(self.more, self.statistics, None, spacing=16)
        parts = (self.message, self.chart, self._quick, self.chooser, links, self.details)
        self._body = group(column(*parts))
        if prompt.kind == "contradiction":
            self.chooser.hide()
        else:
            self._quick.hide()
            self.more.hide()
        look = "alarm" if prompt.kind in _TITLES else "heading"
        title = label(_TITLES.get(prompt.kind, "A question"), look, wrap=False)
        self.setLayout(column(row(title, None, self.review), self._summary, self._body, margin=10))

    @property
    def previewed(self) -> Prompt:
        """The prompt, with the arcs that the chosen answer would change."""
        if (preview := self.chooser.preview) is None:
            return self.prompt
        return replace(self.prompt, would_add=preview.would_add, would_remove=preview.would_remove)

    def show_prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self._summary.setText(_summary(prompt))
        self.message.setText(prompt.message)
        self.details.setText(prompt.details)
        # Long lists are cut short, so the arcs at the disputed pair come first.
        added, removed = (
            tuple(sorted(arcs, key=lambda arc: len(set(arc) - set(prompt.variables))))
            for arcs in (prompt.would_add, prompt.would_remove)
        )
        effect = arc_changes(added, removed)
        self.consequence.setText(f"The network that the data prefer {effect}.")
        self.consequence.setVisible(bool(prompt.would_add or prompt.would_remove))
        self.chart.show_frequencies(prompt.frequencies)
        self.chooser.show_answers(prompt.answers)
        for answer in (self.withdraw, self.keep):
            answer.setEnabled(self._study.editable)

    def set_open(self, is_open: bool) -> None:
        is_question = self.prompt.kind == "question"
        self._body.setVisible(is_open)
        self._summary.setVisible(not is_open)
        self.review.setText("Close" if is_open else "Answer" if is_question else "Review")
        self.review.setVisible(is_question or not is_open)
        set_look(self, "alert card" if is_open and not is_question else "card")

    def _answer(self, kind: type[Keep | Withdraw]) -> None:
        self._study.send(kind(self.prompt.statements))

    def _show_all_answers(self) -> None:
        self._quick.hide()
        self._unfold(self.chooser)
        self.chooser.options[self.prompt.answers[0].kind].setFocus()
        self.more.hide()

    def _unfold(self, part: QWidget) -> None:
        part.setVisible(part.isHidden())
        self.changed.emit()


def _summary(prompt: Prompt) -> str:
    if prompt.kind == "change":
        return f"{prompt.variables[0]}, since about row {prompt.row:,}"
    if prompt.kind == "question":
        return f"How are {' and '.join(prompt.variables)} related?"
    return "; ".join(map(describe, prompt.statements))
