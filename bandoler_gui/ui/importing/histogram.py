"""A column's numbers, with cuts that can be dragged, added and removed."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.importing.preview import Histogram
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME, font

_REACH = 6
_TEXT_HEIGHT = 16
_SPIKE = 5
_Align = Qt.AlignmentFlag


class HistogramView(QWidget):
    """A histogram with its bins' cuts. `changed` is called with the cuts after each edit."""

    def __init__(self, changed: Callable[[tuple[float, ...]], None]) -> None:
        super().__init__()
        self._changed = changed
        self._histogram: Histogram | None = None
        self._cuts: list[float] = []
        self._held: int | None = None
        self._has_moved = False
        self.setFixedHeight(124)
        self.setMouseTracking(True)
        self.setAccessibleName("Histogram")
        self.setToolTip(rich("Drag a cut. Double-click to add one, and right-click to remove one."))

    def show_histogram(self, histogram: Histogram | None, cuts: tuple[float, ...]) -> None:
        if self._held is None:
            self._histogram, self._cuts = histogram, list(cuts)
            self.update()

    def x_of(self, number: float) -> float:
        low, high = self._range
        return self._plot.left() + self._plot.width() * (number - low) / (high - low)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._histogram is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            self._draw_bars(painter, self._histogram)
            self._draw_cuts(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        near = self._cut_near(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._held, self._has_moved = near, False
        elif near is not None and self._held is None and len(self._cuts) > 1:
            del self._cuts[near]
            self._report()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._cuts[self._held], self._has_moved = self._number_at(event), True
            self.update()
        elif self._cut_near(event) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held is not None and self._has_moved:
            self._report()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and self._histogram and self._cut_near(event) is None:
            self._cuts.append(self._number_at(event))
            self._report()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_REACH, _TEXT_HEIGHT, -_REACH, -_TEXT_HEIGHT)

    @property
    def _range(self) -> tuple[float, float]:
        return (self._histogram.low, self._histogram.high) if self._histogram else (0, 1)

    def _report(self) -> None:
        self._cuts = sorted(set(self._cuts))
        self.update()
        self._changed(tuple(self._cuts))

    def _cut_near(self, event: QMouseEvent) -> int | None:
        distances = [abs(self.x_of(cut) - event.position().x()) for cut in self._cuts]
        if self._histogram is None or min(distances, default=math.inf) > _REACH:
            return None
        return distances.index(min(distances))

    def _number_at(self, event: QMouseEvent) -> float:
        """The number under the pointer, rounded to about a pixel's worth."""
        (low, high), plot = self._range, self._plot
        share = min(max((event.position().x() - plot.left()) / plot.width(), 0), 1)
        return round(low + share * (high - low), 2 - math.floor(math.log10(high - low) + 0.5))

    def _draw_bars(self, painter: QPainter, histogram: Histogram) -> None:
        plot, (*_, second, first) = self._plot, sorted([0, *histogram.bars])
        # A spike is drawn with a break in it, or it would flatten the other bars.
        tallest = 1.5 * second if first > _SPIKE * second > 0 else first
        width = plot.width() / len(histogram.bars)
        for place, rows in enumerate(histogram.bars):
            height = max(plot.height() * min(rows / tallest, 1), 1.5) if rows else 0
            bar = QRectF(plot.left() + place * width, plot.bottom() - height, width - 1, height)
            painter.fillRect(bar, QColor(THEME.series[0]))
            if rows > tallest:
                painter.fillRect(
                    QRectF(bar.left(), bar.top() + 16, width, 4), QColor(THEME.surface)
                )
        painter.setPen(QColor(THEME.faint))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        painter.setPen(QColor(THEME.muted))
        axis = QRectF(plot.left(), plot.bottom(), plot.width(), _TEXT_HEIGHT)
        low, high = f"{histogram.low:.6g}", f"{histogram.high:.6g}"
        if histogram.least < histogram.low:
            low += f" (and down to {histogram.least:.6g})"
        if histogram.most > histogram.high:
            high += f" (and up to {histogram.most:.6g})"
        painter.drawText(axis, _Align.AlignLeft | _Align.AlignVCenter, low)
        painter.drawText(axis, _Align.AlignRight | _Align.AlignVCenter, high)

    def _draw_cuts(self, painter: QPainter) -> None:
        plot = self._plot
        written: list[QRectF] = []
        painter.setPen(QPen(QColor(THEME.accent), 1.5))
        painter.setBrush(QColor(THEME.surface))
        # Labels that would overlap are left out, but never the one being dragged.
        for place in sorted(range(len(self._cuts)), key=lambda place: place != self._held):
            x, text = self.x_of(self._cuts[place]), f"{self._cuts[place]:.10g}"
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            painter.drawEllipse(QPointF(x, plot.top() + 5), 4, 4)
            width = painter.fontMetrics().horizontalAdvance(text) + 4
            box = QRectF(min(max(x - width / 2, 0), self.width() - width), 0, width, _TEXT_HEIGHT)
            if not any(box.intersects(other) for other in written):
                written.append(box)
                painter.drawText(box, _Align.AlignCenter, text)
