"""Names the variables that matter most when the view is too far out to read any, as a map does."""

from collections import Counter

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bandoler_gui.ui.canvas.camera import Camera
from bandoler_gui.ui.canvas.node_item import LEGIBLE_ZOOM, NodeItem
from bandoler_gui.ui.theme import THEME, font

_HEIGHT = 15.0
_MOST = 40
# The space that a mere landmark keeps clear round itself, in pixels.
_ELBOW_ROOM = 30


class Signposts:
    def __init__(self, view: Camera) -> None:
        self._view = view
        self._font = font(11)
        self._metrics = QFontMetricsF(self._font)
        # The variables in the order in which they claim room, and whether each is only a landmark.
        self._ranked: list[tuple[NodeItem, bool]] = []
        view.network.restyled.connect(self._ranked.clear)

    def paint(self, painter: QPainter) -> None:
        self._view.posted = self._placed() if self._view.magnification < LEGIBLE_ZOOM else {}
        painter.save()
        painter.resetTransform()
        painter.setFont(self._font)
        for name, area in self._view.posted.items():
            node = self._view.network.nodes[name]
            border, fill = THEME.faint, THEME.surface
            if node.marks.chosen:
                border, fill = THEME.accent, THEME.accent_wash
            elif node.marks.lit:
                border, fill = THEME.warning, THEME.warning_wash
            elif node.marks.traced:
                border = THEME.accent
            painter.setPen(QColor(border))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(area, 4, 4)
            painter.setPen(QColor(THEME.ink))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, node.label)
        painter.restore()

    def _rank(self) -> None:
        scene = self._view.network
        links = [key[:2] for key, arc in scene.arcs.items() if arc.wanted_opacity]
        degrees = Counter(name for link in links for name in link)
        nodes = sorted(map(scene.nodes.__getitem__, scene.boxes), key=lambda n: -degrees[n.name])
        chosen = {node.name for node in nodes if node.marks.chosen}
        near = {name for link in links if not chosen.isdisjoint(link) for name in link}
        marked = [node for node in nodes if node.marks.chosen or node.lit or node.marks.traced]
        marked.sort(key=lambda node: not node.marks.chosen)
        wanted = dict.fromkeys([*marked, *(node for node in nodes if node.name in near)])
        self._ranked[:] = [(node, not wanted) for node in wanted or nodes]

    def _placed(self) -> dict[str, QRectF]:
        if not self._ranked:
            self._rank()
        transform, sight = self._view.viewportTransform(), QRectF(self._view.viewport().rect())
        areas: dict[str, QRectF] = {}
        for node, is_landmark in self._ranked:
            area = QRectF(0, 0, self._metrics.horizontalAdvance(node.label) + 8, _HEIGHT)
            area.moveCenter(transform.map(node.pos()))
            room = _ELBOW_ROOM if is_landmark else 0
            for nudge in (0,) if is_landmark else (0, -_HEIGHT / 2, _HEIGHT / 2):
                place = area.translated(QPointF(0, nudge))
                claim = place.adjusted(-room, -room, room, room)
                if sight.contains(place) and not any(map(claim.intersects, areas.values())):
                    areas[node.name] = place
                    break
            if len(areas) == _MOST:
                break
        return areas
