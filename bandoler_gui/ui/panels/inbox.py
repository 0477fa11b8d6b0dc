"""The prompts, disagreements and questions that await the expert. None blocks the window."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.dialogue.card import Card
from bandoler_gui.ui.dialogue.disagreement_card import DisagreementCard
from bandoler_gui.ui.dialogue.pausing import PausingMenu
from bandoler_gui.ui.dialogue.prompt_card import PromptCard
from bandoler_gui.ui.dialogue.runners_up import RunnersUpDialog
from bandoler_gui.ui.panels.refinement_summary import RefinementSummary
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, menu_link, show_text
from bandoler_gui.ui.widgets.layouts import Panel, column, row, scroll_area
from bandoler_gui.ui.widgets.preferences import Preferences

_MARGIN = 12
# What has just appeared has no place until the layout has run.
_LAYOUT_MS = 30
_Cards = dict[tuple[str, ...], Card]
_NOTHING = (
    "Nothing needs your attention. Contradictions, changes in the data, and questions that only "
    "you can settle appear here."
)


class Inbox(Panel):
    """The panel of prompts, a model's disagreements and questions, each on a card.

    One card is open at a time, and its place is lit on the canvas. Only a prompt opens itself.
    """

    # The expert has opened or closed something, so it wants another height.
    unfolded = Signal()

    def __init__(self, study: RemoteStudy, focus: Focus, preferences: Preferences) -> None:
        super().__init__()
        self._study, self._focus = study, focus
        self.cards: _Cards = {}
        self.questions: _Cards = {}
        self.disagreements: _Cards = {}
        self._open: Card | None = None
        self.heading = label("Inbox", "heading", wrap=False)
        tip = "Other networks that fit nearly as well."
        self.runners_up = button("Runners-up", self.show_runners_up, "link", tip)
        self.pausing = PausingMenu(self, study, preferences)
        pauses = menu_link("Pausing", self.pausing, "Choose what pauses learning.")
        self._empty = label(_NOTHING, "muted")
        self.standing = label(look="muted")
        self.summary = RefinementSummary(study)
        self.summary.changed.connect(self.unfolded)
        self._disagreement_stack = column()
        self._prompt_stack, self._question_stack = column(), column()
        refining = (self.standing, self._disagreement_stack, self.summary)
        stacks = (self._prompt_stack, *refining, self._question_stack, self._empty, None)
        self._area = scroll_area(column(*stacks, margin=(_MARGIN, 0, _MARGIN, 8)))
        top = row(self.heading, None, self.runners_up, pauses, margin=_MARGIN, spacing=12)
        self.setLayout(column(top, self._area, spacing=0))
        study.changed.connect(self._follow)

    def wanted_height(self) -> int:
        """The height of the prompts and the open card, with a glimpse of the other questions."""
        questions = list(self.questions.values())
        reach = questions.index(self._open) + 1 if self._open in questions else 1
        width = self.width() - 2 * _MARGIN
        parts: list[QWidget] = [*self.cards.values(), *self.disagreements.values()]
        parts += [part for part in (self.standing, self.summary) if not part.isHidden()]
        parts = [*parts, *questions[:reach]] or [self._empty]
        return self._area.y() + sum(part.heightForWidth(width) + _MARGIN for part in parts) + 24

    def show_runners_up(self) -> None:
        RunnersUpDialog.show_one(self, lambda: RunnersUpDialog(self, self._study, self._focus))

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        prompts, questions = (snapshot.prompts, snapshot.questions) if snapshot else ((), ())
        fresh = self._sync_cards(self.cards, prompts, self._prompt_stack)
        self._sync_cards(self.questions, questions, self._question_stack)
        disagreements = snapshot.disagreements if snapshot else ()
        self._sync_cards(self.disagreements, disagreements, self._disagreement_stack)
        show_text(self.standing, _standing(snapshot))
        if fresh:
            # It is the reason for the pause.
            self._open = fresh[0]
            QTimer.singleShot(_LAYOUT_MS, self, self._scroll_to_open)
        elif self._open not in self._all:
            self._open = next(iter(self.cards.values()), None)
        waiting = len(prompts) + len(disagreements) + len(questions)
        self.heading.setText(f"Inbox ({waiting})" if waiting else "Inbox")
        self._empty.setVisible(not waiting and self.standing.isHidden())
        self.runners_up.setEnabled(self._study.editable)
        # A model's arcs are the user's, so no search has runners-up to them.
        self.runners_up.setVisible(snapshot is None or snapshot.model is None)
        self._show_open()

    @property
    def _all(self) -> list[Card]:
        return [*self.cards.values(), *self.disagreements.values(), *self.questions.values()]

    def _sync_cards(
        self, cards: _Cards, prompts: Sequence[Prompt], stack: QBoxLayout
    ) -> list[Card]:
        """Give each prompt a card, in their order, and return the new ones."""
        old = dict(cards)
        fresh: list[Card] = []
        cards.clear()
        for place, prompt in enumerate(prompts):
            if (card := old.pop(prompt.topic, None)) is None:
                kind = PromptCard if prompt.disagreement is None else DisagreementCard
                fresh.append(card := kind(self._study, prompt))
                card.toggled.connect(self._toggle)
                card.changed.connect(self._unfold)
                card.revealed.connect(self._reveal)
            if stack.indexOf(card) != place:
                stack.insertWidget(place, card)
                card.show()
            card.show_prompt(prompt)
            cards[prompt.topic] = card
        for card in old.values():
            card.blockSignals(True)
            card.retire()
            stack.removeWidget(card)
            card.hide()
            card.deleteLater()
        return fresh

    def _scroll_to_open(self) -> None:
        """Scroll no further than shows the open card whole, or else from its top."""
        if (card := self._open) is not None:
            beyond = card.geometry().bottom() + _MARGIN - self._area.viewport().height()
            self._area.verticalScrollBar().setValue(min(card.y(), max(beyond, 0)))

    def _reveal(self, part: QWidget) -> None:
        QTimer.singleShot(
            _LAYOUT_MS, part, lambda: self._area.ensureWidgetVisible(part, 0, _MARGIN)
        )

    def _toggle(self, card: Card) -> None:
        self._open = card if card is not self._open else next(iter(self.cards.values()), None)
        self._unfold()
        if card is self._open and card.prompt.disagreement is not None:
            # In a large model its place may be out of sight.
            self._focus.seek(*reversed(card.prompt.variables))
            QTimer.singleShot(_LAYOUT_MS, self, self._scroll_to_open)

    def _unfold(self) -> None:
        self._show_open()
        self.unfolded.emit()

    def _show_open(self) -> None:
        for card in self._all:
            card.set_open(card is self._open)
        self._focus.show_prompt(self._open.previewed if self._open else None)


def _standing(snapshot: Snapshot | None) -> str:
    """How a model stands with its rows, in a line. It is empty if there is no model."""
    if snapshot is None or snapshot.model is None:
        return ""
    if snapshot.disagreements:
        return "Where the rows disagree with the model, worst first. Click one to see it."
    if snapshot.finished:
        return "No disagreement awaits your answer."
    return "Where the rows disagree with the model, that will be listed here."
