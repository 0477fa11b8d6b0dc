"""The view on the network: it follows the study, zooms, and hands the mouse to gestures."""

from time import monotonic

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsView, QMenu

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.canvas.arc_item import ArcItem
from bandoler_gui.ui.canvas.gestures import Drag, Marquee, NodeDrag, Pan, node_at
from bandoler_gui.ui.canvas.menus import Menus
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.canvas.stillness import Stillness
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.stating.desk import Desk
from bandoler_gui.ui.theme import THEME

_MIN_ZOOM, _MAX_ZOOM = 0.05, 4.0
_MAX_FIT_ZOOM = 1.15
_READABLE_ZOOM = 0.5
_MARGIN = 12
_EXTENT = 50_000


class NetworkView(QGraphicsView):
    # What releasing the mouse would do, or nothing once it is released.
    hinted = Signal(str)

    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk = desk
        self._study = study = desk.study
        self._focus = focus
        self.network = NetworkScene(self)
        self._shown: Snapshot | None = None
        self._stillness = Stillness()
        # The view keeps the whole network in sight until the user zooms or pans.
        self._fitting = True
        # After a gesture it holds still, unless something would fall out of sight.
        self._editing = False
        # A study is first laid out before the view has its size, so that layout is provisional.
        self._untouched = False
        self._pressed: QPoint | None = None
        self._adding = False
        self._drag: Drag | None = None
        self.setScene(self.network)
        self.setSceneRect(-_EXTENT, -_EXTENT, 2 * _EXTENT, 2 * _EXTENT)
        self.setAccessibleName("Network")
        self.setAcceptDrops(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundBrush(QColor(THEME.canvas))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(320, 200)
        self.network.reshaped.connect(self._keep_fitted)
        study.replaced.connect(self._start)
        study.changed.connect(self._follow)
        focus.changed.connect(self._show_strokes)
        focus.sought.connect(self._reveal)

    def zoom(self, factor: float, about: QPoint | None = None) -> None:
        self._fitting = False
        about = self.viewport().rect().center() if about is None else about
        anchor = self.mapToScene(about)
        self._set_zoom(self.transform().m11() * factor)
        Pan(self, self.mapFromScene(anchor)).move(about)

    def fit(self) -> None:
        self._fitting, self._editing = True, False
        self._keep_fitted()

    def tidy(self) -> None:
        self.network.placement.moves += 1
        self._lay_out()
        self.fit()

    def tidy_all(self) -> None:
        self.network.placement.pinned.clear()
        self._show_strokes()
        self.tidy()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._editing = False
        if self._untouched and self._fitting:
            self._lay_out()
        self._keep_fitted()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._untouched, self._editing = False, True
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position().toPoint()
            self._adding = event.modifiers() != Qt.KeyboardModifier.NoModifier

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, start = event.position().toPoint(), self._pressed
        if start is None:
            super().mouseMoveEvent(event)
            return
        if not self._drag and (point - start).manhattanLength() >= QApplication.startDragDistance():
            if node := node_at(self, start):
                self._drag = NodeDrag(self, self.network, self._study, node, start)
            elif self._adding:
                self._drag = Marquee(self, self.network, self._focus, start)
            else:
                self._drag, self._fitting = Pan(self, start), False
        if self._drag:
            self.hinted.emit(self._drag.move(point))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        if self._drag:
            self._drag.move(event.position().toPoint())
            self._drag.finish()
        else:
            self._click(self._pressed, adding=self._adding)
        self._end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._drag:
            self._end_gesture()
        else:
            self._focus.select()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (self._study.editable and self._study.snapshot):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        node = node_at(self, event.pos())
        arc = None if node else self._arc_at(event.pos())
        chosen = [name for name in self._focus.names if name in self.network.nodes]
        Menus(menu, self._desk, self._study.snapshot).fill(
            chosen, node.name if node else None, arc.stroke if arc else None
        )
        menu.popup(event.globalPos())

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self._drag:
            self._drag.paint(painter)

    def _click(self, point: QPoint, *, adding: bool) -> None:
        if node := node_at(self, point):
            (self._focus.toggle if adding else self._focus.select)(node.name)
        elif arc := self._arc_at(point):
            self._focus.select(arc.stroke.source, arc.stroke.target)
        else:
            self._focus.select()

    def _arc_at(self, point: QPoint) -> ArcItem | None:
        arcs = [it for it in self.items(point) if isinstance(it, ArcItem) and it.wanted_opacity]
        return min(arcs, key=lambda arc: arc.distance_to(self.mapToScene(point)), default=None)

    def _end_gesture(self) -> None:
        self._pressed = self._drag = None
        self.hinted.emit("")
        self._show_strokes()
        self.viewport().update()

    def _start(self) -> None:
        self._shown = self._pressed = self._drag = None
        self._stillness = Stillness()
        self._fitting, self._editing = True, False
        # Reopening with the same statements keeps the variables where the user placed them.
        if not self._study.continues:
            self.network.reset(self._study.layout.positions, self._study.layout.pinned)

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        if snapshot is not self._shown:
            placed = (
                self.network.nodes or snapshot.network.positions or self._study.layout.positions
            )
            self._untouched = self._shown is None and not placed
            self._shown = snapshot
            self.network.show_variables(snapshot, self._aspect())
            self._show_strokes()
        drift = self.network.placement.drift(snapshot.network.arcs)
        running = self._study.activity.running
        if self._pressed is None and self._stillness.may_move(
            snapshot, drift, running, monotonic()
        ):
            self._lay_out()

    def _show_strokes(self) -> None:
        if self._shown is not None and self._shown is self._study.snapshot:
            self.network.show_strokes(self._shown, self._focus.names, self._focus.prompt)

    def _reveal(self) -> None:
        area = QRectF()
        for name in self.network.nodes.keys() & self._focus.names:
            area |= self.network.nodes[name].sceneBoundingRect()
        readable = self.transform().m11() >= _READABLE_ZOOM
        if not area.isNull() and not (readable and self._in_sight(area)):
            self._fitting = False
            self._frame(area, max(self.transform().m11(), 0.8))

    def _keep_fitted(self) -> None:
        if self._fitting and self._pressed is None and self.network.nodes:
            bounds = self.network.bounds()
            if not (self._editing and self._in_sight(bounds)):
                self._frame(bounds, _MAX_FIT_ZOOM)

    def _in_sight(self, area: QRectF) -> bool:
        return self.mapToScene(self.viewport().rect()).boundingRect().contains(area)

    def _lay_out(self) -> None:
        self._editing = False
        self.network.lay_out(self._aspect())

    def _frame(self, area: QRectF, max_zoom: float) -> None:
        room = self.viewport().rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._set_zoom(min(room.width() / area.width(), room.height() / area.height(), max_zoom))
        self.centerOn(area.center())

    def _set_zoom(self, zoom: float) -> None:
        zoom = min(max(zoom, _MIN_ZOOM), _MAX_ZOOM)
        self.setTransform(QTransform.fromScale(zoom, zoom))

    def _aspect(self) -> float:
        return min(max(self.width() / self.height(), 0.8), 2.4)
