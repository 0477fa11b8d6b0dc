"""How the evidence for or against a statement has grown with the rows."""

from math import log

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.widgets.theme import THEME, font

_HEIGHT, _LINE = 92, 15
# The evidence at the plot's edges. The verdicts lie at 1 and -1.
_REACH = 2.0
_Align = Qt.AlignmentFlag


class EvidencePlot(QWidget):
    """A plot of a statement's evidence against the rows, spaced logarithmically like the checks."""

    def __init__(self) -> None:
        super().__init__()
        self.points: tuple[tuple[int, float], ...] = ()
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Evidence as the rows came in")

    def show_evidence(self, points: tuple[tuple[int, float], ...]) -> None:
        self.points = points
        self.setVisible(bool(points))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.points:
            return
        area = QRectF(0, 0, self.width(), _HEIGHT - _LINE)
        band = area.height() * (1 - 1 / _REACH) / 2
        first, last = self.points[0][0], self.points[-1][0]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            for top, colour, text in (
                (0.0, THEME.good, "supported"),
                (area.height() - band, THEME.warning, "contradicted"),
            ):
                wash, strip = QColor(colour), QRectF(0, top, area.width(), band)
                wash.setAlphaF(0.14)
                painter.fillRect(strip, wash)
                painter.setPen(QColor(colour))
                painter.drawText(strip.adjusted(4, 0, 0, 0), _Align.AlignVCenter, text)
            painter.setPen(QColor(THEME.muted))
            axis = QRectF(0, area.bottom(), area.width(), _LINE)
            painter.drawText(axis, _Align.AlignLeft, f"{first:,}" if first < last else "")
            painter.drawText(axis, _Align.AlignRight, f"{last:,} rows")
            places = [self._place(*point, area.adjusted(4, 3, -4, -3)) for point in self.points]
            painter.setPen(QPen(QColor(THEME.ink), 1.5))
            painter.drawPolyline(places)
            painter.setBrush(QColor(THEME.ink))
            painter.drawEllipse(places[-1], 2.5, 2.5)

    def _place(self, rows: int, evidence: float, area: QRectF) -> QPointF:
        first, last = self.points[0][0], self.points[-1][0]
        along = log(rows / first) / log(last / first) if last > first else 1.0
        up = max(-1.0, min(evidence / _REACH, 1.0))
        return QPointF(
            area.left() + along * area.width(), area.center().y() - up * area.height() / 2
        )
