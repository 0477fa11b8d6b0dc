"""What the data say of each pair of a statement."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel

from bandoler_gui.dialogue.prompts import Verdict
from bandoler_gui.dialogue.verdict_words import (
    in_brief,
    objections_first,
    sentences_of,
    statistics_of,
    title_of,
)
from bandoler_gui.ui.widgets.controls import TextLabel, button, label, show_text
from bandoler_gui.ui.widgets.layouts import Panel, column, row
from bandoler_gui.ui.widgets.text import rich

_AT_FIRST = 30


class VerdictList(Panel):
    """A list of verdicts with their sizes, the objections first. A link spells each one out."""

    def __init__(self) -> None:
        super().__init__()
        self._verdicts: Sequence[Verdict] = ()
        self._shows_statistics = self._shows_all = False
        # The title, the verdict and the statistics of each. They are reused as the verdicts change.
        self.lines: list[tuple[QLabel, QLabel, QLabel]] = []
        self.statistics = button("Statistics", self._toggle_statistics, "link")
        self.more = button("", self._show_all, "link")
        self._list = column(spacing=1)
        top = row(label("What the data say", "muted", wrap=False), None, self.statistics)
        self.setLayout(column(top, self._list, row(self.more, None), spacing=2))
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
            self.lines[-1][0].setContentsMargins(0, 4, 0, 0)
            for part in self.lines[-1]:
                self._list.addWidget(part)
        for verdict, line in zip(shown, self.lines, strict=False):
            texts = (in_brief(verdict), "")
            if self._shows_statistics:
                texts = (sentences_of(verdict), statistics_of(verdict))
            for part, text in zip(line, (title_of(verdict), *texts), strict=True):
                show_text(part, text)
                part.setToolTip(rich(sentences_of(verdict)))
        for line in self.lines[len(shown) :]:
            for part in line:
                show_text(part, "")
        self.more.setText(f"Show all {len(self._verdicts):,}")
        self.more.setVisible(len(shown) < len(self._verdicts))
        self.setVisible(bool(shown))
