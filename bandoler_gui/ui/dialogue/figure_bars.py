"""A model's probability beside the share that the rows show, as a pair of bars."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from bandoler_gui.dialogue.prompts import Figure
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.widgets.controls import label, show_text
from bandoler_gui.ui.widgets.layouts import column
from bandoler_gui.ui.widgets.text import cell_percent, rich
from bandoler_gui.ui.widgets.theme import THEME, font

_LINE = 15
_GAP = 8


class FigureList(QWidget):
    """Figures, one under another. What they have in common is said once, above them."""

    def __init__(self) -> None:
        super().__init__()
        self.heading = label()
        self._lines: list[tuple[QLabel, _Bars]] = []
        self._column = column(self.heading, spacing=3)
        self.setLayout(self._column)

    def show_figures(self, figures: Sequence[Figure], title_of: Callable[[str], str]) -> None:
        """`title_of` gives what a variable is called on the canvas."""
        while len(self._lines) < len(figures):
            self._lines.append((label(look="muted"), _Bars()))
            for part in self._lines[-1]:
                self._column.addWidget(part)
        heading, cases = _in_words(figures, title_of)
        show_text(self.heading, heading)
        for place, (case, bars) in enumerate(self._lines):
            show_text(case, cases[place] if place < len(figures) else "")
            bars.setVisible(place < len(figures))
            if place < len(figures):
                bars.show_figure(figures[place])


def _in_words(figures: Sequence[Figure], title_of: Callable[[str], str]) -> tuple[str, list[str]]:
    """What all the figures are the chance of, and what sets each apart."""

    def facts(pairs: Iterable[tuple[str, str]]) -> str:
        return " and ".join(f"{title_of(name)} is {state}" for name, state in pairs)

    def chance(figure: Figure, given: Sequence[tuple[str, str]]) -> str:
        outcome = f"Chance that {facts([(figure.variable, figure.state)])}"
        return f"{outcome}, when {facts(given)}" if given else outcome

    if len({(figure.variable, figure.state) for figure in figures}) != 1:
        return "", [chance(figure, figure.given) for figure in figures]
    shared = [pair for pair in figures[0].given if all(pair in each.given for each in figures)]
    own = [facts(pair for pair in figure.given if pair not in shared) for figure in figures]
    joint = "and" if shared else "when"
    return chance(figures[0], shared), [case and f"{joint} {case}" for case in own]


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figure: Figure | None = None
        self._font = font(11)
        self.setFixedHeight(2 * _LINE)

    def show_figure(self, figure: Figure) -> None:
        self._figure = figure
        words = (
            f"The model says {cell_percent(figure.model)}. The rows show "
            f"{cell_percent(figure.observed)}, with a 95% interval of "
            f"{cell_percent(figure.low)} to {cell_percent(figure.high)}."
        )
        self.setAccessibleName(words)
        self.setToolTip(rich(words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (figure := self._figure) is None:
            return
        metrics = QFontMetricsF(self._font)
        seen = counted(round(figure.rows), "row")
        left = max(map(metrics.horizontalAdvance, ("Model", seen, "000 rows"))) + _GAP
        room = self.width() - left - metrics.horizontalAdvance(">99.9%") - _GAP
        lines = (("Model", figure.model, THEME.faint), (seen, figure.observed, THEME.accent))
        with QPainter(self) as painter:
            painter.setFont(self._font)
            for place, (title, share, colour) in enumerate(lines):
                area = QRectF(0, place * _LINE, self.width(), _LINE)
                track = QRectF(left, area.top() + 2, room, _LINE - 4)
                painter.fillRect(track, QColor(THEME.window))
                painter.fillRect(track.adjusted(0, 0, (share - 1) * room, 0), QColor(colour))
                painter.setPen(QColor(THEME.ink))
                middle = Qt.AlignmentFlag.AlignVCenter
                painter.drawText(area, middle | Qt.AlignmentFlag.AlignLeft, title)
                painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, cell_percent(share))
            low, high, level = left + figure.low * room, left + figure.high * room, 1.5 * _LINE
            painter.drawLine(QLineF(low, level, high, level))
            for end in (low, high):
                painter.drawLine(QLineF(end, level - 2, end, level + 2))
