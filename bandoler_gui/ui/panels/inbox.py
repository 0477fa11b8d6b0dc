"""The prompts that await the expert, none of which blocks the window."""

from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.panels.prompt_card import PromptCard
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label
from bandoler_gui.ui.widgets import Panel, column, scrolling

_ROOM_FOR_STATISTICS = 64


class Inbox(Panel):
    """One card is open at a time, and its place is lit on the canvas."""

    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__()
        self._study = study
        self._focus = focus
        self.cards: dict[tuple[str, Knowledge], PromptCard] = {}
        self._open: PromptCard | None = None
        self.heading = label("Inbox", "heading")
        self._empty = label(
            "Nothing needs your attention. If the data contradict one of your statements, "
            "learning pauses and the evidence appears here.",
            "muted",
        )
        self._stack = column(self._empty, None)
        self._stack.setContentsMargins(12, 0, 12, 8)
        page = Panel()
        page.setLayout(self._stack)
        self._area = scrolling(page)
        self.setLayout(column(column(self.heading, margin=12), self._area, spacing=0))
        study.changed.connect(self._follow)

    def wanted_height(self) -> int:
        """Enough for all that it holds, and for the statistics to be opened."""
        return self._area.y() + self._stack.heightForWidth(self.width()) + _ROOM_FOR_STATISTICS

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        prompts = {(p.kind, p.statements): p for p in (snapshot.prompts if snapshot else ())}
        for key in self.cards.keys() - prompts.keys():
            card = self.cards.pop(key)
            card.hide()
            card.deleteLater()
        for key, prompt in prompts.items():
            if key not in self.cards:
                self.cards[key] = self._open = card = PromptCard(self._study, prompt)
                card.opened.connect(self._choose)
                # The newest is the reason for the pause, so it goes on top.
                self._stack.insertWidget(0, card)
                card.show()
                self._area.verticalScrollBar().setValue(0)
            self.cards[key].show_prompt(prompt)
        if self._open not in self.cards.values():
            self._open = next(reversed(self.cards.values()), None)
        self.heading.setText(f"Inbox ({len(prompts)})" if prompts else "Inbox")
        self._empty.setVisible(not prompts)
        self._show_open()

    def _choose(self, card: PromptCard) -> None:
        self._open = card
        self._show_open()

    def _show_open(self) -> None:
        for card in self.cards.values():
            card.set_open(card is self._open)
        self._focus.attend(self._open.prompt if self._open else None)
