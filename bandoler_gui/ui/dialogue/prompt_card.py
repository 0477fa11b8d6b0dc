"""One prompt: the message, the evidence and the answers."""

from dataclasses import replace

from bandoler_gui.dialogue.prompts import Answer, Prompt
from bandoler_gui.dialogue.verdict_words import tally
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.study.commands import Settle
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.dialogue.answer_chooser import AnswerChooser
from bandoler_gui.ui.dialogue.answer_trial import AnswerTrial
from bandoler_gui.ui.dialogue.card import Card
from bandoler_gui.ui.dialogue.frequency_chart import FrequencyChart
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, set_look, show_text
from bandoler_gui.ui.widgets.layouts import column, group, row
from bandoler_gui.ui.widgets.text import rich

_TITLES = {"contradiction": "The data disagree", "change": "Something has changed"}


class PromptCard(Card):
    """A prompt's card in the inbox, which folds to a summary."""

    def __init__(self, study: RemoteStudy, prompt: Prompt) -> None:
        super().__init__(prompt)
        self._study = study
        self._is_open = False
        self._summary, self.message, self.standing = label(), label(), label(look="muted")
        self.review = button("", lambda: self.toggled.emit(self), "link")
        self.chart = FrequencyChart()
        self.details = label(look="muted")
        self.details.hide()
        self.statistics = button("Statistics", lambda: self._unfold(self.details), "link")
        self.trial = AnswerTrial(self, study)
        self.trial.changed.connect(self._show_trial)
        self.chooser = AnswerChooser(study, self.trial)
        self.chooser.chose.connect(self._try)
        self.more = button("More answers", self._show_all_answers, "link")
        self.consequence = label(look="muted")
        self.withdraw = button("Trust the data", lambda: self._give(self.prompt.answers[0]))
        self.keep = button("Trust me", lambda: self._give(self.prompt.answer("keep")))
        self._quick = group(column(self.consequence, row(self.withdraw, self.keep)))
        links = row(self.more, self.statistics, None, spacing=16)
        evidence = (self.message, self.standing, self.chart)
        self._body = group(column(*evidence, self._quick, self.chooser, links, self.details))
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
        """The prompt, with the arcs that the answer on show would change, once they are known."""
        if (preview := self.trial.preview) is None:
            return replace(self.prompt, would_add=(), would_remove=())
        return preview.shown_on(self.prompt)

    def show_prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self._summary.setText(_summary(prompt))
        self.message.setText(prompt.message)
        show_text(self.standing, _standing(prompt, self._study.snapshot))
        self.details.setText(prompt.details)
        self.chart.show_frequencies(prompt.frequencies)
        self.chooser.show_answers(prompt)
        keeping = next((answer for answer in prompt.answers if answer.kind == "keep"), None)
        for offer, answer in ((self.withdraw, prompt.answers[0]), (self.keep, keeping)):
            offer.setEnabled(answer is not None and self._study.editable)
            offer.setToolTip(rich(f"{answer.explanation} You can undo this.") if answer else "")
        self._show_consequence()

    def set_open(self, is_open: bool) -> None:
        is_question, self._is_open = self.prompt.kind == "question", is_open
        self._body.setVisible(is_open)
        self._summary.setVisible(not is_open)
        self.review.setText("Close" if is_open else "Answer" if is_question else "Review")
        self.review.setVisible(is_question or not is_open)
        set_look(self, "alert card" if is_open and not is_question else "card")
        self._try()

    def retire(self) -> None:
        self.trial.stop()

    def _try(self) -> None:
        answer = self.prompt.answers[0] if self.chooser.isHidden() else self.chooser.chosen
        self.trial.follow(answer if self._is_open else None, self.prompt.variables)

    def _show_trial(self) -> None:
        self._show_consequence()
        self.changed.emit()

    def _show_consequence(self) -> None:
        self.consequence.setText(
            f"{self.prompt.on_trusting_the_data}\n{self.trial.outcome}".strip()
        )

    def _give(self, answer: Answer) -> None:
        self._study.send(Settle(answer))
        self.trial.stop()

    def _show_all_answers(self) -> None:
        self._quick.hide()
        option = self.chooser.options[self.prompt.answers[0].kind]
        option.setChecked(True)
        self._unfold(self.chooser)
        option.setFocus()
        self.more.hide()


def _summary(prompt: Prompt) -> str:
    if prompt.kind == "change":
        return f"{prompt.variables[0]}, since about row {prompt.row:,}"
    if prompt.kind == "question":
        return f"How are {' and '.join(prompt.variables)} related?"
    # One statement can have a card for each of several pairs.
    return f"About {listed(prompt.variables)}: {'; '.join(map(describe, prompt.statements))}"


def _standing(prompt: Prompt, snapshot: Snapshot | None) -> str:
    """How the disputed statement's pairs stand, if it has several."""
    if snapshot is None or len(prompt.statements) != 1:
        return ""
    reports = (each for each in snapshot.statements if each.statement in prompt.statements)
    counts = next((tally(report.verdicts) for report in reports), "")
    return counts and f"In this statement: {counts}."
