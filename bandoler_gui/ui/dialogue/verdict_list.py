"""What the data say of each pair of a statement."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel

from bandoler_gui.dialogue.prompts import Verdict
from bandoler_gui.dialogue.verdict_words import (
    objections_first,
    sentences_of,
    statistics_of,
    title_of,
)
from bandoler_gui.ui.widgets.controls import TextLabel, button, show_text
from bandoler_gui.ui.widgets.layouts import Panel, column, row

_AT_FIRST = 30


class VerdictList(Panel):
    """A list of verdicts with their sizes, the objections first. A link adds their statistics."""

    def __init__(self) -> None:
        super().__init__()
        self._verdicts: Sequence[Verdict] = ()
        self._shows_statistics = self._shows_all = False
        # The title, the verdict and the statistics of each. They are reused as the verdicts change.
        self.lines: list[tuple[QLabel, QLabel, QLabel]] = []
        self.statistics = button("Statistics", self._toggle_statistics, "link")
        self.more = button("", self._show_all, "link")
        self._list = column(spacing=2)
        self.setLayout(column(self._list, row(self.statistics, self.more, None), spacing=2))
        self.hide()

    def show_verdicts(self, verdicts: Sequence[Verdict]) -> None:
        if verdicts != self._verdicts:
            self._verdicts = verdicts
            self._fill()

    def _toggle_statistics(self) -> None:
        self._shows_statistics = not self._shows_statistics
        self._fill()

    def _show_all(self) -> None:
        self._shows_all = True
        self._fill()

    def _fill(self) -> None:
        shown = objections_first(self._verdicts)[: None if self._shows_all else _AT_FIRST]
        while len(self.lines) < len(shown):
            self.lines.append((TextLabel("heading"), TextLabel(), TextLabel("muted")))
            for part in self.lines[-1]:
                self._list.addWidget(part)
        for place, line in enumerate(self.lines):
            texts = self._texts(shown[place]) if place < len(shown) else ("", "", "")
            for part, text in zip(line, texts, strict=True):
                show_text(part, text)
        self.more.setText(f"Show all {len(self._verdicts):,}")
        self.more.setVisible(len(shown) < len(self._verdicts))
        self.setVisible(bool(shown))

    def _texts(self, verdict: Verdict) -> tuple[str, str, str]:
        statistics = statistics_of(verdict) if self._shows_statistics else ""
        return title_of(verdict), sentences_of(verdict), statistics
