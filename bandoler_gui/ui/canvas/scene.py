"""The items that show a snapshot, and their gentle motion from one snapshot to the next."""

from collections.abc import Iterable, Mapping
from math import inf
from time import monotonic

from PySide6.QtCore import QObject, QPointF, QRectF, QTimer, Signal
from PySide6.QtWidgets import QGraphicsScene

from bandoler_gui.dialogue.verdict import Prompt
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.canvas.arc_item import ArcItem
from bandoler_gui.ui.canvas.layout import Point
from bandoler_gui.ui.canvas.node_item import NodeItem
from bandoler_gui.ui.canvas.placement import Placement
from bandoler_gui.ui.canvas.routing import Router
from bandoler_gui.ui.canvas.strokes import Key, Stroke, strokes_of

_FRAME_MS = 16
_FADE_SECONDS = 0.45
_GLIDE_SECONDS = 0.6
_ROUTING_SECONDS_A_FRAME = 0.02
# Larger networks jump to a new layout, because moving them would stutter.
_MAX_GLIDING_ARCS = 150
_DIMMED = 0.22


class NetworkScene(QGraphicsScene):
    # Variables have moved, come or gone, or an arc has taken a new route.
    reshaped = Signal()
    # The kinds of stroke on show may have changed.
    restyled = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # The index is reported to crash when items change their bounds.
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.placement = Placement()
        # An item that Python holds no reference to can vanish.
        self.nodes: dict[str, NodeItem] = {}
        self.arcs: dict[Key, ArcItem] = {}
        self._drawing: Mapping[str, Point] = {}
        self._pairs: tuple[tuple[str, str], ...] = ()
        self._router = Router({}, {})
        self._unrouted: dict[Key, None] = {}
        self._glide_from: dict[str, QPointF] = {}
        self._glided = 0.0
        self._last_frame = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._frame)

    @property
    def is_still(self) -> bool:
        return not self._timer.isActive()

    @property
    def strokes(self) -> list[Stroke]:
        return [arc.stroke for arc in self.arcs.values() if arc.wanted_opacity]

    def bounds(self) -> QRectF:
        result = QRectF()
        for item in (*self.nodes.values(), *self.arcs.values()):
            result |= item.sceneBoundingRect()
        return result

    def reset(self, drawing: Mapping[str, Point], pinned: Iterable[str]) -> None:
        """Empty the scene. The next variables stand as in the drawing, if there is one."""
        self._drop_arcs(list(self.arcs))
        self._drop_nodes(list(self.nodes))
        self.placement = Placement()
        self.placement.pinned.update(pinned)
        self._drawing = drawing

    def show_variables(self, snapshot: Snapshot, aspect: float) -> None:
        self._pairs = snapshot.network.arcs
        variables = {variable.name: variable for variable in snapshot.network.variables}
        for name in self.nodes.keys() & variables.keys():
            self.nodes[name].describe(variables[name])
        if self.nodes.keys() == variables.keys():
            return
        gone = self.nodes.keys() - variables.keys()
        self._drop_arcs([key for key in self.arcs if gone.intersection(key[:2])])
        self._drop_nodes(gone)
        newcomers = [NodeItem(each) for name, each in variables.items() if name not in self.nodes]
        self.nodes.update((node.name, node) for node in newcomers)
        if self.placement.positions:
            self.placement.admit(self._widths())
        elif drawing := self._drawing or snapshot.network.positions:
            self.placement.adopt(drawing, self._widths(), self._pairs)
        else:
            self.placement.lay_out(self._widths(), self._pairs, aspect)
        for node in newcomers:
            node.setPos(*self.placement.positions[node.name])
            self.addItem(node)
        self.take_places()

    def show_strokes(
        self, snapshot: Snapshot, chosen: tuple[str, ...] = (), prompt: Prompt | None = None
    ) -> None:
        """Bring the arcs up to date, and bring out the chosen variables and the prompt's place."""
        for name, node in self.nodes.items():
            lit = prompt is not None and name in prompt.variables
            node.mark(chosen=name in chosen, lit=lit, pinned=name in self.placement.pinned)
        picked = self.nodes.keys() & chosen
        strokes = strokes_of(snapshot, prompt)
        for key in self.arcs.keys() - {stroke.key for stroke in strokes}:
            self.arcs[key].wanted_opacity = 0.0
            self._router.forget(key)
        for stroke in strokes:
            relevant = not picked or picked.intersection(stroke.key[:2]) or stroke.disputed
            self._arc_for(stroke).wanted_opacity = 1.0 if relevant else _DIMMED
        self.restyled.emit()
        self._wake()

    def lay_out(self, aspect: float) -> None:
        self.placement.lay_out(self._widths(), self._pairs, aspect)
        self.take_places()

    def take_places(self) -> None:
        """Send each variable to where the placement has it, and route the arcs for that."""
        self._router = Router(self.placement.positions, self._widths())
        self._unrouted = dict.fromkeys(self.arcs)
        self._glide_from = {name: node.pos() for name, node in self.nodes.items()}
        self._glided = 0.0 if len(self.arcs) <= _MAX_GLIDING_ARCS else 1.0
        self._wake()

    def settle(self) -> None:
        """Finish all motion at once."""
        self._advance(inf, inf)

    def _widths(self) -> dict[str, float]:
        return {name: node.width for name, node in self.nodes.items()}

    def _arc_for(self, stroke: Stroke) -> ArcItem:
        arc = self.arcs.get(stroke.key)
        if arc is None or not arc.wanted_opacity or arc.stroke.aside != stroke.aside:
            self._unrouted[stroke.key] = None
        if arc is None:
            arc = ArcItem(stroke, self.nodes[stroke.source], self.nodes[stroke.target])
            self.arcs[stroke.key] = arc
            self.addItem(arc)
        elif arc.stroke != stroke:
            arc.restyle(stroke)
        return arc

    def _drop_arcs(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self._unrouted.pop(key, None)
            self.removeItem(self.arcs.pop(key))

    def _drop_nodes(self, names: Iterable[str]) -> None:
        for name in names:
            self._glide_from.pop(name, None)
            self.removeItem(self.nodes.pop(name))

    def _wake(self) -> None:
        if self.is_still:
            self._last_frame = monotonic()
            self._timer.start()

    def _frame(self) -> None:
        now = monotonic()
        seconds, self._last_frame = now - self._last_frame, now
        self._advance(seconds, now + _ROUTING_SECONDS_A_FRAME)

    def _advance(self, seconds: float, deadline: float) -> None:
        reshaping = bool(self._unrouted or self._glide_from)
        self._glide(seconds)
        self._route(deadline)
        fading = self._fade(seconds)
        if reshaping:
            self.reshaped.emit()
        elif not fading:
            self._timer.stop()

    def _route(self, deadline: float) -> None:
        for key in list(self._unrouted):
            del self._unrouted[key]
            arc = self.arcs[key]
            if arc.wanted_opacity:
                arc.route = self._router.route(key, aside=arc.stroke.aside)
                arc.follow_ends()
            if monotonic() > deadline:
                return

    def _glide(self, seconds: float) -> None:
        if not self._glide_from:
            return
        self._glided = min(self._glided + seconds / _GLIDE_SECONDS, 1.0)
        eased = self._glided**2 * (3 - 2 * self._glided)
        for name, start in self._glide_from.items():
            end = QPointF(*self.placement.positions[name])
            self.nodes[name].setPos(start * (1 - eased) + end * eased)
        for arc in self.arcs.values():
            arc.follow_ends()
        if self._glided == 1.0:
            self._glide_from = {}

    def _fade(self, seconds: float) -> bool:
        step = seconds / _FADE_SECONDS
        fading = False
        for arc in self.arcs.values():
            if abs(gap := arc.wanted_opacity - arc.opacity()) > 1e-6:
                fading = True
                arc.setOpacity(arc.opacity() + min(max(gap, -step), step))
        self._drop_arcs(
            [key for key, arc in self.arcs.items() if arc.wanted_opacity + arc.opacity() < 1e-6]
        )
        return fading
