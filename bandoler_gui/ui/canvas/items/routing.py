"""Finds the curve by which an arc passes the variables in its way."""

from collections.abc import Mapping

import numpy as np

from bandoler_gui.drawing.boxes import Box, ClearanceMap
from bandoler_gui.drawing.curves import NODE_HEIGHT, beside, cheapest_way, leaving, smoothed
from bandoler_gui.support.arrays import Floats
from bandoler_gui.ui.canvas.items.strokes import Key

# A route is the sideways distance from the straight line, at even steps along it.
STRAIGHT: Floats = np.zeros(2)

_Cells = tuple[np.typing.NDArray[np.intp], ...]
_STEP = 8.0
_MAX_STEPS = 120
_CLEARANCE = 7.0
_LANE = 5.0
_LANES = 40
_TRAFFIC_CELLS = 512
# Bows to try before a winding route, as shares of the arc's length.
_BOWS = np.array([0, 0.05, -0.05, 0.1, -0.1, 0.15, -0.15, 0.2, -0.2, 0.26, -0.26])
# Longer arcs bow no deeper, or they would enlarge the whole drawing.
_LONGEST_BOW = 320.0
_ASIDE = 18.0
_SMOOTHINGS = 24
# A change of direction between two steps that the eye sees as a corner.
_KINK = 3.0


def curve(source: Box, target: Box, route: Floats) -> Floats:
    """The route's points, from the edge of the source to the edge of the target."""
    points = beside(source.anchor(target), target.anchor(source), route[:, None])[:, 0]
    return _outside(_outside(points, source, 1.0)[::-1], target, 2.5)[::-1]


class Router:
    """Routes arcs among fixed variables, keeping each clear of those routed before it."""

    def __init__(self, boxes: Mapping[str, Box]) -> None:
        self._boxes = boxes
        self._numbers = {name: number for number, name in enumerate(boxes)}
        self._map = ClearanceMap(list(self._boxes.values()), reach=2 * _CLEARANCE)
        self._traffic = np.zeros((_TRAFFIC_CELLS, _TRAFFIC_CELLS))
        self._taken: dict[Key, _Cells] = {}

    def route(self, key: Key, *, aside: bool) -> Floats:
        """`aside` leaves the straight line to another stroke between the same two variables."""
        self.forget(key)
        source, target, _ = key
        first, last = self._boxes[source], self._boxes[target]
        start, end = first.anchor(last), last.anchor(first)
        length = float(np.hypot(*(end - start)))
        steps = int(np.clip(length / _STEP, 16, _MAX_STEPS))
        ends = (self._numbers[source], self._numbers[target])
        along = np.linspace(0, 1, steps)[:, None]
        depths = _BOWS * min(length, _LONGEST_BOW)
        if aside:
            depths = depths[1:] + np.sign(depths[1:]) * _ASIDE
        # A bow also starts and ends to one side, clear of the straight arcs' heads.
        bows = 4 * along * (1 - along) * depths + np.clip(depths / 4, -9, 9)
        points = beside(start, end, bows)
        clear = np.flatnonzero(self._map.distance(points, ends).min(axis=0) >= _CLEARANCE)
        if clear.size:
            shared = self._traffic[_cells(points[:, clear])].mean(axis=0)
            # The gentlest bow among those that share least of their way.
            route = bows[:, clear[np.argmax(shared <= shared.min() + 0.25)]]
        else:
            route = self._winding(start, end, steps, ends)
        self._taken[key] = _cells(beside(start, end, route[:, None]))
        self._traffic[self._taken[key]] += 1
        return route if route.any() else STRAIGHT

    def forget(self, key: Key) -> None:
        """Let later arcs use the way that this one took."""
        if key in self._taken:
            self._traffic[self._taken.pop(key)] -= 1

    def _winding(self, start: Floats, end: Floats, steps: int, ends: tuple[int, int]) -> Floats:
        """The cheapest way through a grid of lanes beside the straight line."""
        lanes = np.arange(-_LANES, _LANES + 1.0) * _LANE
        points = beside(start, end, np.tile(lanes, (steps, 1)))
        distance = self._map.distance(points, ends)
        toll = 3 * np.clip(2 * _CLEARANCE - distance, 0, None) ** 2 + 50_000 * (distance < 3)
        toll += 25 * self._traffic[_cells(points)]
        jumps = np.abs(lanes[:, None] - lanes)
        # A longer jump could pass through a variable unseen.
        swerve = np.where(jumps <= NODE_HEIGHT, 0.4 * jumps**2, np.inf)
        return self._rounded(start, end, cheapest_way(lanes, toll, swerve), ends)

    def _rounded(self, start: Floats, end: Floats, route: Floats, ends: tuple[int, int]) -> Floats:
        """Smooths the route everywhere for as long as it stays clear, or else where it can."""
        for _ in range(_SMOOTHINGS):
            smoother = smoothed(smoothed(route))
            clear = self._map.distance(beside(start, end, smoother[:, None]), ends)[:, 0] >= 5
            if not clear.all() and np.abs(np.diff(route, 2)).max() < _KINK:
                break
            route = np.where(clear, smoother, route)
        return route


def _cells(points: Floats) -> _Cells:
    cells = (points // _STEP).astype(np.intp) % _TRAFFIC_CELLS
    return cells[..., 0], cells[..., 1]


def _outside(points: Floats, box: Box, margin: float) -> Floats:
    half = np.array([box.width / 2 + margin, box.height / 2 + margin])
    return leaving(points, np.array([box.x, box.y]), half)
