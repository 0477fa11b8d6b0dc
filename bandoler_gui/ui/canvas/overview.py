"""A small map of the whole network, on show while part of it is out of sight."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.canvas.camera import Camera
from bandoler_gui.ui.canvas.items.node_item import rect_of, union
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME

_WIDTH, _HEIGHT = 168, 112
_MARGIN = 8


class Overview(QWidget):
    """The overview map. Pressing or dragging on it moves the view there."""

    def __init__(self, view: Camera) -> None:
        super().__init__(view)
        self._view = view
        self._whole = QRectF()
        self._boxes: dict[str, QRectF] = {}
        self._source: object = None
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setAccessibleName("Overview map")
        self.setToolTip(rich("The whole network. Click or drag here to move the view."))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        # So that the network beneath need not be drawn again for it.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()
        view.moved.connect(self._follow)
        view.network.reshaped.connect(self._follow)
        view.network.restyled.connect(self._follow)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._view.look_at(self._scene_to_map().inverted()[0].map(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._refresh_boxes()
        scene, boxes = self._view.network, self._boxes
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(THEME.surface))
            painter.setPen(QColor(THEME.faint))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setTransform(self._scene_to_map())
            painter.setPen(QPen(QColor(THEME.line), 0))
            lines = [QLineF(boxes[a].center(), boxes[b].center()) for a, b, _ in scene.arcs]
            painter.drawLines(lines)
            plain, marked = QColor(THEME.arc), QColor(THEME.warning)
            for name, box in boxes.items():
                marks = scene.nodes[name].marks
                painter.fillRect(box, marked if marks.chosen or marks.traced else plain)
            wash = QColor(THEME.accent)
            wash.setAlphaF(0.12)
            painter.setPen(QPen(QColor(THEME.accent), 0))
            painter.setBrush(wash)
            painter.drawRect(self._view.visible_area)

    def _refresh_boxes(self) -> None:
        scene = self._view.network
        if self._source is not scene.boxes:
            self._boxes = {name: rect_of(box) for name, box in scene.boxes.items()}
            self._source, self._whole = scene.boxes, union(self._boxes.values())

    def _follow(self) -> None:
        view = self._view
        self._refresh_boxes()
        self.move(view.width() - _WIDTH - _MARGIN, view.height() - _HEIGHT - _MARGIN)
        all_in_sight = view.is_fitting or view.visible_area.contains(self._whole)
        self.setVisible(bool(self._boxes) and not all_in_sight)
        self.update()

    def _scene_to_map(self) -> QTransform:
        whole = self._whole
        scale = min((_WIDTH - 12) / max(whole.width(), 1), (_HEIGHT - 12) / max(whole.height(), 1))
        transform = QTransform.fromTranslate(_WIDTH / 2, _HEIGHT / 2).scale(scale, scale)
        return transform.translate(-whole.center().x(), -whole.center().y())
