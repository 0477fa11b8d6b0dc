"""One place where the rows dispute a model: the two figures, and the three answers."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QMouseEvent

from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.study.commands import Settle
from bandoler_gui.ui.dialogue.card import Card
from bandoler_gui.ui.dialogue.figure_bars import FigureList
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, set_look
from bandoler_gui.ui.widgets.layouts import column, group, row
from bandoler_gui.ui.widgets.text import rich

_ANSWERS = {"accept": "Accept", "refuse": "Refuse", "later": "Leave"}


class DisagreementCard(Card):
    """A disagreement's card. Folded, it still has its most telling figure and its answers."""

    def __init__(self, study: RemoteStudy, prompt: Prompt) -> None:
        super().__init__(prompt)
        self._study = study
        self._is_open = False
        self.title, self.message = label(look="heading"), label()
        self.figures = FigureList()
        self.consequences, self.details = label(look="muted"), label(look="muted")
        self.details.hide()
        self.statistics = button("Statistics", lambda: self._unfold(self.details), "link")
        self.review = button("", lambda: self.toggled.emit(self), "link")
        self.answers = {
            kind: button(title, partial(self._give, kind)) for kind, title in _ANSWERS.items()
        }
        for each in self.answers.values():
            each.setStyleSheet("padding: 3px 7px;")
            each.setMinimumWidth(50)
        explanation = (self.message, self.consequences, row(self.statistics, None), self.details)
        self._more = group(column(*explanation))
        answers = row(*self.answers.values(), None, self.review, spacing=4)
        parts = (self.title, self.figures, answers, self._more)
        self.setLayout(column(*parts, margin=10, spacing=6))

    @property
    def previewed(self) -> Prompt:
        accepting = self.prompt.answer("accept")
        return replace(
            self.prompt, would_add=accepting.add_arcs, would_remove=accepting.delete_arcs
        )

    def show_prompt(self, prompt: Prompt) -> None:
        assert prompt.disagreement is not None
        self.prompt = prompt
        self.title.setText(prompt.disagreement.title)
        self.message.setText(prompt.message)
        self.details.setText(prompt.details)
        explanations = {answer.kind: answer.explanation for answer in prompt.answers}
        # A second click must not answer the card that is about to take this one's place.
        is_free = self._study.editable and not self._study.has_pending_commands
        for kind, offer in self.answers.items():
            offer.setEnabled(is_free and kind in explanations)
            offer.setToolTip(rich(f"{explanations.get(kind, '')} You can undo this."))
        self.consequences.setText(
            "\n".join(f"{_ANSWERS[kind]}: {text}" for kind, text in explanations.items())
        )
        self._show_figures()

    def set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        self._more.setVisible(is_open)
        self.review.setText("Less" if is_open else "More")
        set_look(self, "alert card" if is_open else "card")
        self._show_figures()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._is_open:
            self.toggled.emit(self)

    def _show_figures(self) -> None:
        if (snapshot := self._study.snapshot) and (disagreement := self.prompt.disagreement):
            figures = disagreement.figures
            # One figure alone cannot show that a parent matters, or that it does not.
            few = 1 if disagreement.arc is None else 2
            shown = figures if self._is_open else figures[:few]
            self.figures.show_figures(shown, snapshot.network.label)

    def _give(self, kind: str) -> None:
        self._study.send(Settle(self.prompt.answer(kind)))
        self.show_prompt(self.prompt)
