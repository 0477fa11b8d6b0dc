"""A variable on the canvas."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from bandoler_gui.network.variable import Variable
from bandoler_gui.ui.canvas.boxes import Box
from bandoler_gui.ui.canvas.layout import NODE_HEIGHT
from bandoler_gui.ui.text import rich
from bandoler_gui.ui.theme import THEME, font

_MAX_LABEL = 260
_RADIUS = 8
_STATES_IN_TIP = 12


class NodeItem(QGraphicsItem):
    def __init__(self, variable: Variable) -> None:
        super().__init__()
        self.name = variable.name
        self._font = font(16)
        metrics = QFontMetricsF(self._font)
        one_line = " ".join(self.name.splitlines())
        self.label = metrics.elidedText(one_line, Qt.TextElideMode.ElideMiddle, _MAX_LABEL)
        self.width = max(metrics.horizontalAdvance(self.label) + 18, 44)
        self.outline = QRectF(-self.width / 2, -NODE_HEIGHT / 2, self.width, NODE_HEIGHT)
        self.chosen = self.lit = self.pinned = False
        self.setZValue(1)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.describe(variable)

    @property
    def box(self) -> Box:
        return Box(self.x(), self.y(), self.width)

    def describe(self, variable: Variable) -> None:
        more = ", …" if len(variable.states) > _STATES_IN_TIP else ""
        self.setToolTip(rich(f"{self.name}\n{', '.join(variable.states[:_STATES_IN_TIP])}{more}"))

    def mark(self, *, chosen: bool, lit: bool, pinned: bool) -> None:
        if (chosen, lit, pinned) != (self.chosen, self.lit, self.pinned):
            self.chosen, self.lit, self.pinned = chosen, lit, pinned
            self.update()

    def boundingRect(self) -> QRectF:
        return self.outline.adjusted(-5, -5, 5, 5)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        border, fill = THEME.muted, THEME.surface
        if self.lit:
            border, fill = THEME.warning, THEME.warning_wash
            painter.setPen(QPen(QColor(THEME.warning_glow), 7))
            painter.drawRoundedRect(self.outline, _RADIUS, _RADIUS)
        if self.chosen:
            border, fill = THEME.accent, THEME.accent_wash
        painter.setPen(QPen(QColor(border), 2.2 if self.chosen else 1.1))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(self.outline, _RADIUS, _RADIUS)
        if self.pinned:
            painter.setBrush(QColor(border))
            painter.drawEllipse(self.outline.topRight() + QPointF(-2.5, 2.5), 2.5, 2.5)
        painter.setPen(QColor(THEME.ink))
        painter.setFont(self._font)
        painter.drawText(self.outline, Qt.AlignmentFlag.AlignCenter, self.label)
