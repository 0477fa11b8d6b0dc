"""The key to the strokes."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.canvas.stroke_shape import StrokeShape
from bandoler_gui.ui.canvas.strokes import Kind, Stroke
from bandoler_gui.ui.text import rich
from bandoler_gui.ui.theme import THEME, font

_LINE = 20
_SAMPLE = 34
_ALWAYS = {
    Kind.LEARNED.value: Stroke("", "", strength=0.02),
    "Direction undecided": Stroke("", "", strength=0.02, undecided=True),
    Kind.REQUIRED.value: Stroke("", "", Kind.REQUIRED),
    Kind.FORBIDDEN.value: Stroke("", "", Kind.FORBIDDEN, directed=False),
    "Disputed": Stroke("", "", disputed=True, directed=False),
}
_RARER = (
    Stroke("", "", Kind.NOT_CAUSAL, directed=False),
    Stroke("", "", Kind.WOULD_ADD),
    Stroke("", "", Kind.WOULD_REMOVE),
)


class LegendDrawing:
    """The entries flowed into a width. The rarer strokes are listed only while they show."""

    def __init__(self, strokes: Iterable[Stroke], width: float) -> None:
        kinds = {stroke.kind for stroke in strokes}
        entries = _ALWAYS | {each.kind.value: each for each in _RARER if each.kind in kinds}
        self._font = font(11)
        self._placed: list[tuple[QPointF, str, Stroke]] = []
        x = y = 0.0
        for text, stroke in entries.items():
            needed = _SAMPLE + 8 + QFontMetricsF(self._font).horizontalAdvance(text)
            if x and x + needed > width:
                x, y = 0.0, y + _LINE
            self._placed.append((QPointF(x, y), text, stroke))
            x += needed + 12
        self.height = int(y) + _LINE

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        for corner, text, stroke in self._placed:
            x, y = corner.x(), corner.y() + _LINE / 2
            StrokeShape(stroke, np.array([(x, y), (x + _SAMPLE, y)])).paint(painter)
            painter.setPen(QColor(THEME.muted))
            area = QRectF(x + _SAMPLE + 8, corner.y(), 300, _LINE)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class Legend(QWidget):
    def __init__(self, scene: NetworkScene) -> None:
        super().__init__()
        self._scene = scene
        self.setToolTip(
            rich("A wider arc is a stronger dependence. Point at an arc to learn more.")
        )
        scene.restyled.connect(self._flow)
        self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(8, 0)
            self._drawing.paint(painter)

    def _flow(self) -> None:
        self._drawing = LegendDrawing(self._scene.strokes, self.width() - 12)
        self.setFixedHeight(self._drawing.height)
        self.update()
