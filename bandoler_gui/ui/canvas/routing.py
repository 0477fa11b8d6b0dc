"""Finds the curve by which an arc passes the variables in its way."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bandoler_gui.network.arrays import Floats
from bandoler_gui.ui.canvas.layout import NODE_HEIGHT, Point

# A route is the sideways distance from the straight line, at even steps along it.
STRAIGHT: Floats = np.zeros(2)

_STEP = 8.0
_MAX_STEPS = 120
_CLEARANCE = 7.0
_LANE = 5.0
_LANES = 40
_TRAFFIC_CELLS = 512
# Bows to try before a winding route, as shares of the arc's length.
_BOWS = np.array([0, 0.05, -0.05, 0.1, -0.1, 0.15, -0.15, 0.2, -0.2])
_ASIDE = 18.0


@dataclass(frozen=True)
class Box:
    """A variable's outline."""

    x: float
    y: float
    width: float

    def anchor(self, other: "Box") -> Floats:
        """Where an arc to `other` aims: off centre, so that arrowheads do not pile up."""
        reach = max(self.width - NODE_HEIGHT, 0) / 2
        return np.array([self.x + min(max((other.x - self.x) / 5, -reach), reach), self.y])


def curve(source: Box, target: Box, route: Floats) -> Floats:
    """The route's points, from the edge of the source to the edge of the target."""
    points = _along(source.anchor(target), target.anchor(source), route[:, None])[:, 0]
    return _leaving(_leaving(points, source, 1.0)[::-1], target, 2.5)[::-1]


class Router:
    """Routes arcs among fixed variables, keeping each clear of those routed before it."""

    def __init__(self, positions: Mapping[str, Point], widths: Mapping[str, float]) -> None:
        self._boxes = {name: Box(*positions[name], width) for name, width in widths.items()}
        self._names = np.array(list(self._boxes), dtype=object)
        self._centres = np.array([(box.x, box.y) for box in self._boxes.values()]).reshape(-1, 2)
        self._halves = np.array([(w / 2, NODE_HEIGHT / 2) for w in widths.values()]).reshape(-1, 2)
        self._traffic = np.zeros((_TRAFFIC_CELLS, _TRAFFIC_CELLS))

    def route(self, source: str, target: str, *, aside: bool) -> Floats:
        """`aside` leaves the straight line to another stroke between the same two variables."""
        first, last = self._boxes[source], self._boxes[target]
        start, end = first.anchor(last), last.anchor(first)
        length = float(np.hypot(*(end - start)))
        steps = int(np.clip(length / _STEP, 16, _MAX_STEPS))
        others = (self._names != source) & (self._names != target)
        along = np.linspace(0, 1, steps)[:, None]
        depths = _BOWS * length
        if aside:
            depths = depths[1:] + np.sign(depths[1:]) * _ASIDE
        bows = 4 * along * (1 - along) * depths
        points = _along(start, end, bows)
        clear = np.flatnonzero(self._distance(points, others).min(axis=0) >= _CLEARANCE)
        if clear.size:
            shared = self._traffic[_cells(points[:, clear])].mean(axis=0)
            route: Floats = bows[:, clear[np.argmax(shared <= shared.min() + 0.25)]].astype(float)
        else:
            route = self._winding(start, end, steps, others)
        self._traffic[_cells(_along(start, end, route[:, None]))] = 1
        return route if route.any() else STRAIGHT

    def _winding(
        self, start: Floats, end: Floats, steps: int, others: np.typing.NDArray[np.bool_]
    ) -> Floats:
        """The cheapest way through a grid of lanes beside the straight line, by Viterbi."""
        lanes = np.arange(-_LANES, _LANES + 1) * _LANE
        points = _along(start, end, np.tile(lanes, (steps, 1)))
        distance = self._distance(points, others)
        toll = 3 * np.clip(2 * _CLEARANCE - distance, 0, None) ** 2 + 2000 * (distance < 3)
        toll += 25 * self._traffic[_cells(points)]
        swerve = (lanes[:, None] - lanes) ** 2 * 0.4
        cost = np.where(lanes == 0, 0.0, np.inf)
        came_from = []
        for step in range(1, steps):
            totals = cost + swerve
            came_from.append(totals.argmin(axis=1))
            cost = totals.min(axis=1) + toll[step]
        path = [_LANES]
        for choices in reversed(came_from):
            path.append(choices[path[-1]])
        # Round the corners for as long as the curve stays clear.
        route: Floats = lanes[path[::-1]]
        for round_ in range(12):
            smoother = route.copy()
            for _ in range(2 + round_):
                smoother[1:-1] = (smoother[:-2] + 2 * smoother[1:-1] + smoother[2:]) / 4
            if round_ and self._distance(_along(start, end, smoother[:, None]), others).min() < 5:
                break
            route = smoother
        return route

    def _distance(self, points: Floats, others: np.typing.NDArray[np.bool_]) -> Floats:
        """From each point to the nearest of the other variables; negative inside one."""
        reach = self._halves + 2 * _CLEARANCE
        low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
        near = others & ((self._centres + reach > low) & (self._centres - reach < high)).all(axis=1)
        gaps = [
            np.abs(points[..., axis, None] - self._centres[near, axis]) - self._halves[near, axis]
            for axis in (0, 1)
        ]
        distance: Floats = np.maximum(*gaps).min(axis=-1, initial=np.inf)
        return distance


def _along(start: Floats, end: Floats, offsets: Floats) -> Floats:
    """Points indexed [step, route, axis] for offsets indexed [step, route]."""
    chord = end - start
    sideways = np.array([-chord[1], chord[0]]) / max(float(np.hypot(*chord)), 1e-6)
    line = start + np.linspace(0, 1, len(offsets))[:, None] * chord
    points: Floats = line[:, None, :] + offsets[..., None] * sideways
    return points


def _cells(points: Floats) -> tuple[np.typing.NDArray[np.intp], ...]:
    cells = (points // _STEP).astype(np.intp) % _TRAFFIC_CELLS
    return cells[..., 0], cells[..., 1]


def _leaving(points: Floats, box: Box, margin: float) -> Floats:
    """The points from where they first leave the box."""
    half = np.array([box.width / 2 + margin, NODE_HEIGHT / 2 + margin])
    relative = points - (box.x, box.y)
    first = int(np.argmax((np.abs(relative) > half).any(axis=1)))
    if first == 0:
        return points
    step = points[first] - points[first - 1]
    share = ((half - np.sign(step) * relative[first - 1]) / np.maximum(np.abs(step), 1e-9)).min()
    return np.vstack([points[first - 1] + share * step, points[first:]])
