"""A view that zooms and pans over the network, and keeps it in sight until the user takes over."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsView

from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.widgets.theme import THEME, font

_MIN_ZOOM, _MAX_ZOOM = 0.03, 4.0
_MAX_FIT_ZOOM = 1.15
_READABLE_ZOOM = 0.5
_MARGIN = 12
_EXTENT = 50_000
_SLOW_TO_LAY_OUT = 60
_LAYING_OUT = "Laying out the network…"


class Camera(QGraphicsView):
    """A view of the network's scene that zooms, pans and fits it to the window."""

    # Another part of the scene is in sight.
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.network = NetworkScene(self)
        # The view keeps the whole network in sight until the user zooms or pans.
        self.is_fitting = True
        # After a gesture it holds still, unless something would fall out of sight.
        self._holding_still = False
        self._pressed: QPoint | None = None
        # Where `FarLabels` last drew each name, in the view.
        self.label_areas: dict[str, QRectF] = {}
        self.setScene(self.network)
        self.setSceneRect(-_EXTENT, -_EXTENT, 2 * _EXTENT, 2 * _EXTENT)
        self.setAcceptDrops(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(320, 200)
        self.network.reshaped.connect(self._keep_fitted)

    @property
    def magnification(self) -> float:
        return self.transform().m11()

    @property
    def is_readable(self) -> bool:
        return self.magnification >= _READABLE_ZOOM

    @property
    def visible_area(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def zoom(self, factor: float, about: QPoint | None = None) -> None:
        about = self.viewport().rect().center() if about is None else about
        anchor = self.mapToScene(about)
        self._set_zoom(self.magnification * factor)
        self.pan(about - self.mapFromScene(anchor))

    def pan(self, step: QPoint) -> None:
        self.is_fitting = False
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        across.setValue(across.value() - step.x())
        down.setValue(down.value() - step.y())
        self.moved.emit()

    def look_at(self, point: QPointF) -> None:
        self.pan(self.viewport().rect().center() - self.mapFromScene(point))

    def fit(self) -> None:
        self.is_fitting, self._holding_still = True, False
        self._keep_fitted()

    def hold_still(self) -> None:
        """Do not fit the view again for as long as the whole network is in sight."""
        self._holding_still = True

    def reveal(self, area: QRectF) -> None:
        """Bring an area into sight, large enough to read if it fits."""
        if not area.isNull() and not (self.is_readable and self.visible_area.contains(area)):
            self.is_fitting = False
            self._frame(area, max(self.magnification, 0.8))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._holding_still = False
        self._keep_fitted()
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Two fingers on a touchpad scroll, in phases. A wheel has none, and zooms.
        scrolls = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if scrolls and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(event.pixelDelta())
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position().toPoint())
            return True
        return super().viewportEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(THEME.canvas))
        self.network.paint_bands(painter, self.visible_area, 11 / self.magnification)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.network.layout_state.is_planning and len(self.network.boxes) > _SLOW_TO_LAY_OUT:
            painter.resetTransform()
            painter.setFont(font(12))
            area = painter.boundingRect(QRectF(12, 8, 0, 0), 0, _LAYING_OUT)
            painter.fillRect(area.adjusted(-6, -3, 6, 3), QColor(THEME.accent_wash))
            painter.setPen(QColor(THEME.ink))
            painter.drawText(area, _LAYING_OUT)

    def _keep_fitted(self) -> None:
        if self.is_fitting and self._pressed is None and self.network.boxes:
            bounds = self.network.bounds()
            if not (self._holding_still and self.visible_area.contains(bounds)):
                self._frame(bounds, _MAX_FIT_ZOOM)

    def _look_at_origin(self) -> None:
        self._set_zoom(1.0)
        self.centerOn(0, 0)

    def _frame(self, area: QRectF, max_zoom: float) -> None:
        room = self.viewport().rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._set_zoom(min(room.width() / area.width(), room.height() / area.height(), max_zoom))
        self.centerOn(area.center())
        self.moved.emit()

    def _set_zoom(self, zoom: float) -> None:
        zoom = min(max(zoom, _MIN_ZOOM), _MAX_ZOOM)
        self.setTransform(QTransform.fromScale(zoom, zoom))
