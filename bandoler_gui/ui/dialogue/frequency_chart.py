"""Stacked bars that show how one variable's states divide within each state of another."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from bandoler_gui.dialogue.prompts import Frequencies
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME, font, ink_on

_LINE = 18
_BAR = 21
_MAX_BARS = 6
_COUNT_WIDTH = 44
_Align = Qt.AlignmentFlag


class FrequencyChart(QWidget):
    """A stacked bar chart of a contingency table, with the rarest states pooled."""

    def __init__(self) -> None:
        super().__init__()
        self._frequencies: Frequencies | None = None
        self._given: list[str] = []
        self._outcomes: list[str] = []
        self._counts: Floats = np.zeros((0, 0))
        self._key: list[QRectF] = []
        self._bars_top = 0.0
        self._font = font(11)
        self._metrics = QFontMetricsF(self._font)

    def show_frequencies(self, frequencies: Frequencies) -> None:
        if frequencies == self._frequencies:
            return
        self._frequencies = frequencies
        counts = np.array(frequencies.counts, dtype=float)
        self._given, counts = _commonest(frequencies.given_states, counts, _MAX_BARS)
        self._outcomes, counts = _commonest(frequencies.outcome_states, counts.T, len(THEME.series))
        self._counts = counts.T
        self.setAccessibleName(f"{frequencies.outcome} by {frequencies.given}")
        self._lay_out()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = int((event.pos().y() - self._bars_top) // _BAR)
            if 0 <= place < len(self._given):
                QToolTip.showText(event.globalPos(), rich(self._in_words(place)), self)
                return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._frequencies is None:
            return
        width = self.width()
        with QPainter(self) as painter:
            painter.setFont(self._font)
            self._write(painter, QRectF(0, 0, width, _LINE), f"{self._frequencies.outcome}:")
            for area, state, colour in zip(self._key, self._outcomes, THEME.series, strict=False):
                painter.fillRect(QRectF(area.left(), area.top() + 4, 10, 10), QColor(colour))
                self._write(painter, area.adjusted(14, 0, 0, 0), state)
            header = QRectF(0, self._bars_top - _LINE, width, _LINE)
            beside = header.adjusted(0, 0, -_COUNT_WIDTH, 0)
            self._write(painter, beside, self._frequencies.given, THEME.muted)
            self._write(painter, header, "rows", THEME.muted, _Align.AlignRight)
            widest = max(map(self._metrics.horizontalAdvance, self._given), default=0)
            for place in range(len(self._given)):
                self._paint_bar(painter, place, min(widest + 8, width * 0.36))

    def _paint_bar(self, painter: QPainter, place: int, left: float) -> None:
        top, counts = self._bars_top + place * _BAR, self._counts[place]
        total, room = counts.sum(), self.width() - left - _COUNT_WIDTH
        self._write(painter, QRectF(0, top, left - 4, _LINE), self._given[place])
        whole = QRectF(0, top, self.width(), _LINE)
        self._write(painter, whole, f"{total:,.0f}", THEME.muted, _Align.AlignRight)
        for share, colour in zip(counts / total, THEME.series, strict=False):
            area = QRectF(left, top, max(share * room - 1, 0), _LINE)
            painter.fillRect(area, QColor(colour))
            if area.width() > self._metrics.horizontalAdvance(text := f"{share:.0%}") - 1:
                self._write(painter, area, text, ink_on(colour), _Align.AlignHCenter)
            left += share * room

    def _write(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        colour: str = "",
        side: Qt.AlignmentFlag = _Align.AlignLeft,
    ) -> None:
        painter.setPen(QColor(colour or THEME.ink))
        fitted = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, side | _Align.AlignVCenter, fitted)

    def _lay_out(self) -> None:
        if self._frequencies is None:
            return
        self._key = []
        x, y = self._metrics.horizontalAdvance(self._frequencies.outcome) + 12, 0.0
        for state in self._outcomes:
            width = min(self._metrics.horizontalAdvance(state) + 16, self.width())
            if x + width > self.width():
                x, y = 0.0, y + _LINE
            self._key.append(QRectF(x, y, width, _LINE))
            x += width + 8
        self._bars_top = y + 2 * _LINE
        self.setFixedHeight(int(self._bars_top) + _BAR * len(self._given))
        self.update()

    def _in_words(self, place: int) -> str:
        counts = self._counts[place]
        shares = zip(self._outcomes, counts / counts.sum(), strict=True)
        heading = f"{self._given[place]} ({counted(round(counts.sum()), 'row')})"
        return "\n".join([heading, *(f"{state}: {share:.1%}" for state, share in shares)])


def _commonest(states: tuple[str, ...], counts: Floats, limit: int) -> tuple[list[str], Floats]:
    """The states that were seen, in order, with the rarest pooled if there are too many."""
    totals = counts.sum(axis=1)
    seen = np.flatnonzero(totals > 0)
    if len(seen) <= limit:
        return [states[place] for place in seen], counts[seen]
    kept = np.sort(np.argsort(-totals, kind="stable")[: limit - 1])
    others = np.delete(counts, kept, axis=0).sum(axis=0)
    names = [*(states[place] for place in kept), f"{len(seen) - len(kept)} others"]
    return names, np.vstack([counts[kept], others])
