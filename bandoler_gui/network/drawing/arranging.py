"""Places variables in rows, and bends the arcs round them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import ceil, sqrt

import numpy as np
from fast_sugiyama import from_edges

from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.network import Point

HEIGHT = 28.0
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
        centres[row, 0], centres[row, 1] = (
            middle - spread / 2 + packed + shifts,
            top + level * _PITCH,
        )
    return centres


def route(tail: int, head: int, centres: Floats, widths: Floats) -> Floats:
    """The points of a curve that keeps clear of the other boxes, from edge to edge."""
    start, end = centres[tail].copy(), centres[head].copy()
    for point, other, variable in ((start, centres[head], tail), (end, centres[tail], head)):
        # Off centre, so that arrowheads do not pile up.
        reach = max(widths[variable] - HEIGHT, 0) / 2
        point[0] += np.clip((other[0] - point[0]) / 5, -reach, reach)
    length = max(float(np.hypot(*(chord := end - start))), 1e-9)
    along = np.linspace(0, 1, int(np.clip(length / _STEP, 16, _MOST_STEPS)))
    line, aside = start + along[:, None] * chord, np.array([-chord[1], chord[0]]) / length
    halves = np.column_stack([widths / 2, np.full(len(widths), HEIGHT / 2)])
    near = (np.abs(centres - line.mean(axis=0)) < halves + np.abs(chord) / 2 + _LANES[-1]).all(1)
    near[[tail, head]] = False

    def room(offsets: Floats) -> Floats:
        """How far from the nearest box each point is, for offsets indexed [step, way]."""
        points = line[:, None] + offsets[..., None] * aside
        gaps = (np.abs(points[..., None, a] - centres[near, a]) - halves[near, a] for a in (0, 1))
        return np.asarray(np.maximum(*gaps).min(axis=-1, initial=np.inf))

    bows = np.outer(4 * along * (1 - along), _BOWS)
    is_clear = room(bows).min(axis=0) >= _CLEARANCE
    offsets = bows[:, is_clear.argmax()] if is_clear.any() else _winding(room, len(along))
    points = _leaving(line + offsets[:, None] * aside, centres[tail], halves[tail])
    return _leaving(points[::-1], centres[head], halves[head] + 2)[::-1]


def _winding(room: Callable[[Floats], Floats], steps: int) -> Floats:
    """The cheapest way through lanes beside the straight line, rounded where there is room."""
    gaps = room(np.tile(_LANES, (steps, 1)))
    tolls = 8 * np.maximum(2 * _CLEARANCE - gaps, 0) ** 2 + 1e5 * (gaps < 3)
    costs, choices = np.where(_LANES == 0, 0, np.inf), []
    for toll in tolls[1:]:
        choices.append((costs + _SWERVES).argmin(axis=1))
        costs = (costs + _SWERVES).min(axis=1) + toll
    lanes = [len(_LANES) // 2]
    for came_from in reversed(choices):
        lanes.append(came_from[lanes[-1]])
    offsets = _LANES[lanes[::-1]]
    for _ in range(12):
        smoother = np.pad(np.convolve(offsets, (0.25, 0.5, 0.25), "valid"), 1)
        offsets = np.where(room(smoother[:, None])[:, 0] >= 4, smoother, offsets)
    return offsets


def _leaving(points: Floats, centre: Floats, half: Floats) -> Floats:
    """The points from where they first leave a box."""
    if not (first := int((np.abs(points - centre) > half).any(axis=1).argmax())):
        return points
    inside, step = points[first - 1], points[first] - points[first - 1]
    shares = (half - np.sign(step) * (inside - centre)) / np.maximum(np.abs(step), 1e-9)
    return np.vstack([inside + min(shares.min(), 0.99) * step, points[first:]])


def _layers(dag: Dag) -> tuple[list[list[int]], dict[int, float]]:
    """Causes above effects and lone variables last; and each one's place, from 0 to 1."""
    linked = sorted({variable for arc in dag.arcs for variable in arc})
    # The library wants its nodes numbered without holes, and numbers its bends after them.
    dense = {variable: place for place, variable in enumerate(linked)}
    edges = [(dense[parent], dense[child]) for parent, child in dag.arcs]
    levels: dict[int, list[int]] = defaultdict(list)
    across: dict[int, float] = {}
    left = 0.0
    for places, *_ in sorted(
        from_edges(edges, vertex_spacing=1) if edges else [], key=lambda c: -len(c[0])
    ):
        real = {linked[int(node)]: point for node, point in places if int(node) < len(linked)}
        top, start = max(y for _, y in real.values()), min(x for x, _ in real.values())
        for variable, (x, y) in real.items():
            levels[round(top - y)].append(variable)
            across[variable] = left + x - start + 0.5
        left = max(across.values()) + 0.5
    layers = [sorted(levels[level], key=across.__getitem__) for level in sorted(levels)]
    lone = [variable for variable in range(len(dag)) if variable not in dense]
    return [*layers, lone], {variable: x / left for variable, x in across.items()}
