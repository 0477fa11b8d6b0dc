"""Draws a whole network and its legend as an image."""

from collections.abc import Mapping

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.canvas.layout import Point
from bandoler_gui.ui.canvas.legend import LegendDrawing
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.theme import THEME

_ASPECT = 1.5
_MARGIN = 24
_MIN_WIDTH = 620
_SCALE = 2.0
_MAX_PIXELS = 6000


def render_png(snapshot: Snapshot, positions: Mapping[str, Point] | None = None) -> bytes:
    """With the variables at these positions, or else laid out afresh."""
    # A scene of its own carries no selection, preview or half-faded arc.
    scene = NetworkScene()
    scene.placement.positions.update(positions or {})
    scene.show_variables(snapshot, _ASPECT)
    scene.show_strokes(snapshot)
    scene.settle()
    bounds = scene.bounds()
    width = max(bounds.width(), _MIN_WIDTH)
    legend = LegendDrawing(scene.strokes, width)
    page = QRectF(0, 0, width + 2 * _MARGIN, bounds.height() + legend.height + 3 * _MARGIN)
    scale = min(_SCALE, _MAX_PIXELS / max(page.width(), page.height()))

    image = QImage((page.size() * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(THEME.surface))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        left = (page.width() - bounds.width()) / 2
        scene.render(painter, QRectF(left, _MARGIN, bounds.width(), bounds.height()), bounds)
        painter.translate(_MARGIN, bounds.height() + 2 * _MARGIN)
        legend.paint(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
