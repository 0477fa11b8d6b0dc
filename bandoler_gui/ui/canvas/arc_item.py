"""A stroke on the canvas, which follows the two variables that it joins."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from bandoler_gui.ui.canvas.node_item import NodeItem
from bandoler_gui.ui.canvas.routing import STRAIGHT, curve
from bandoler_gui.ui.canvas.stroke_shape import StrokeShape
from bandoler_gui.ui.canvas.strokes import Kind, Stroke
from bandoler_gui.ui.text import rich

_REACH = 14


class ArcItem(QGraphicsItem):
    def __init__(self, stroke: Stroke, source: NodeItem, target: NodeItem) -> None:
        super().__init__()
        self.stroke = stroke
        self.route = STRAIGHT
        # The opacity that it is fading to. At zero it leaves the scene.
        self.wanted_opacity = 1.0
        self._ends = (source, target)
        self.setOpacity(0)
        self.restyle(stroke)

    def restyle(self, stroke: Stroke) -> None:
        self.stroke = stroke
        self.setToolTip(rich(stroke.explanation))
        self.setZValue(0 if stroke.kind is Kind.LEARNED else 0.5)
        self.follow_ends()

    def follow_ends(self) -> None:
        self.prepareGeometryChange()
        source, target = self._ends
        self.points = curve(source.box, target.box, self.route)
        self.drawn = StrokeShape(self.stroke, self.points)
        self._bounds = self.drawn.path.boundingRect().adjusted(-_REACH, -_REACH, _REACH, _REACH)

    def distance_to(self, point: QPointF) -> float:
        starts, steps = self.points[:-1] - (point.x(), point.y()), np.diff(self.points, axis=0)
        shares = -(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)
        return float(np.hypot(*(starts + shares.clip(0, 1)[:, None] * steps).T).min())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        stroker = QPainterPathStroker()
        stroker.setWidth(_REACH + 4)
        return stroker.createStroke(self.drawn.path)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self.drawn.paint(painter)
