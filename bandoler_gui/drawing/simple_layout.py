"""Places variables in rows, and bends the arcs round them."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, sqrt

import numpy as np

from bandoler_gui.drawing.curves import (
    NODE_HEIGHT,
    aim,
    beside,
    cheapest_way,
    leaving,
    smoothed,
)
from bandoler_gui.drawing.layering import assign_layers
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.support.arrays import Floats, Point

_GAP = 26.0
_PITCH = 78.0
_PAGE = 940.0
_CLEARANCE = 6.0
_STEP = 10.0
_MOST_STEPS = 150
# Gentle bows to try before a winding way, in pixels to the side.
_BOWS = (0, 12, -12, 24, -24, 38, -38, 54, -54, 72, -72)
_LANES = np.arange(-200, 201, 5.0)
# A longer jump between lanes could pass through a box unseen.
_JUMPS = np.abs(_LANES[:, None] - _LANES)
_SWERVES = np.where(_JUMPS <= 25, _JUMPS**2, np.inf)


def arranged(dag: Dag, widths: Sequence[float], given: Mapping[int, Point]) -> Floats:
    """Each variable's centre. Those that are not `given` go in rows below those that are."""
    centres = np.zeros((len(dag), 2))
    for variable, point in given.items():
        centres[variable] = point
    top = max((y + _PITCH for _, y in given.values()), default=0.0)
    middle = float(np.mean([x for x, _ in given.values()] or [0]))
    room = max(_PAGE, 1.6 * sqrt(sum(width + _GAP for width in widths) * _PITCH))
    layers, across = _layers(dag)
    rows = []
    for layer in ([v for v in layer if v not in given] for layer in layers):
        count = ceil(sum(widths[v] + _GAP for v in layer) / room)
        rows += [layer[start::count] for start in range(min(count, len(layer)))]
    spread = min(room, max([1.8 * sum(widths[v] + _GAP for v in row) for row in rows], default=0))
    for level, row in enumerate(rows):
        taken = np.cumsum([widths[v] + _GAP for v in row])
        # Each stands at its wanted place, less the room that those before it take, if it can.
        wanted = np.array([across.get(v, 0.5) for v in row]) * spread
        packed = taken - [(widths[v] + _GAP) / 2 for v in row]
        slack = wanted - packed
        evened = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        shifts = evened.clip(0, max(spread - taken[-1], 0))
        centres[row, 0] = middle - spread / 2 + packed + shifts
        centres[row, 1] = top + level * _PITCH
    return centres


def route(tail: int, head: int, centres: Floats, widths: Floats) -> Floats:
    """The points of a curve that keeps clear of the other boxes, from edge to edge."""
    start, end = (
        np.array([aim(centres[one, 0], widths[one], centres[other, 0]), centres[one, 1]])
        for one, other in ((tail, head), (head, tail))
    )
    chord = end - start
    along = np.linspace(0, 1, int(np.clip(np.hypot(*chord) / _STEP, 16, _MOST_STEPS)))
    halves = np.column_stack([widths / 2, np.full(len(widths), NODE_HEIGHT / 2)])
    near = (np.abs(centres - (start + end) / 2) < halves + np.abs(chord) / 2 + _LANES[-1]).all(1)
    near[[tail, head]] = False

    def room(offsets: Floats) -> Floats:
        """How far from the nearest box each point is, for offsets indexed [step, way]."""
        points = beside(start, end, offsets)
        gaps = (np.abs(points[..., None, a] - centres[near, a]) - halves[near, a] for a in (0, 1))
        return np.asarray(np.maximum(*gaps).min(axis=-1, initial=np.inf))

    bows = np.outer(4 * along * (1 - along), _BOWS)
    is_clear = room(bows).min(axis=0) >= _CLEARANCE
    offsets = bows[:, is_clear.argmax()] if is_clear.any() else _winding(room, len(along))
    points = leaving(beside(start, end, offsets[:, None])[:, 0], centres[tail], halves[tail])
    return leaving(points[::-1], centres[head], halves[head] + 2)[::-1]


def _winding(room: Callable[[Floats], Floats], steps: int) -> Floats:
    """The cheapest way through lanes beside the straight line, rounded where there is room."""
    gaps = room(np.tile(_LANES, (steps, 1)))
    tolls = 8 * np.maximum(2 * _CLEARANCE - gaps, 0) ** 2 + 1e5 * (gaps < 3)
    offsets = cheapest_way(_LANES, tolls, _SWERVES)
    for _ in range(12):
        smoother = smoothed(offsets)
        offsets = np.where(room(smoother[:, None])[:, 0] >= 4, smoother, offsets)
    return offsets


def _layers(dag: Dag) -> tuple[list[list[int]], dict[int, float]]:
    """Causes above effects and lone variables last; and each one's place, from 0 to 1."""
    layers, across = assign_layers(dag.arcs, grain=1)
    lone = [variable for variable in range(len(dag)) if variable not in across]
    width = max(across.values(), default=0) + 1
    return [*layers, lone], {variable: (x + 0.5) / width for variable, x in across.items()}
