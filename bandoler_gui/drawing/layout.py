"""Lays a network out in rows, causes above effects, to fill a given shape."""

from collections.abc import Callable, Generator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import ceil, inf, sqrt
from statistics import fmean

import numpy as np

from bandoler_gui.drawing.boxes import NODE_HEIGHT
from bandoler_gui.drawing.layering import Tiers, assign_layers, tiered_layers
from bandoler_gui.drawing.reduce_crossings import reduce_crossings
from bandoler_gui.drawing.refine_positions import refine_positions
from bandoler_gui.drawing.stress_layout import stress_layout
from bandoler_gui.support.arrays import Point

Pair = tuple[str, str]
Row = list[str]
# Work that yields often, so that it can be spread over frames, and returns each variable's centre.
Plan = Generator[None, None, dict[str, Point]]

# With more linked variables than this, short arcs matter more than few rows.
_MOST_IN_LAYERS = 60
_LOOSENESS = 3.0
_GAP = 22.0
_MIN_PITCH = 54.0
_MAX_PITCH = 96.0
# A row of lone variables needs no room for arcs.
_LONE_PITCH = 42.0
# How far apart two neighbours are spread when there is room to spare.
_ROOMY_GAP = 90.0


def plan_layout(
    widths: Mapping[str, float], arcs: Sequence[Pair], aspect: float, tiers: Tiers = ()
) -> Plan:
    """A drawing about `aspect` times as wide as it is high."""
    tiered = {name for tier in tiers for name in tier if name in widths}
    linked = {name for arc in arcs for name in arc}
    if not (linked or tiered):
        return _grid(widths, aspect)
    if len(linked) > _MOST_IN_LAYERS and not tiered:
        return (yield from _by_stress(widths, arcs, aspect))
    layers, across = _layers(list(widths), arcs)
    if tiered:
        loose = [name for name in widths if name in tiered - linked]
        across |= {name: (place + 0.5) / len(loose) for place, name in enumerate(loose)}
        layers = tiered_layers(list(across), arcs, tiers)
        layers = [sorted(layer, key=across.__getitem__) for layer in layers]
    return (yield from _by_layers(widths, arcs, aspect, layers, across))


def finish_layout(plan: Plan, poll_cancel: Callable[[], None] = lambda: None) -> dict[str, Point]:
    """Run a plan to its end, and return each variable's centre."""
    while True:
        poll_cancel()
        try:
            next(plan)
        except StopIteration as end:
            positions: dict[str, Point] = end.value
            return positions


def _by_stress(widths: Mapping[str, float], arcs: Sequence[Pair], aspect: float) -> Plan:
    linked = {name for arc in arcs for name in arc}
    numbers = {name: n for n, name in enumerate(name for name in widths if name in linked)}
    ends = np.array([(numbers[parent], numbers[child]) for parent, child in arcs])
    points = yield from stress_layout(len(numbers), ends)
    levels = np.unique(np.floor(points[:, 1]), return_inverse=True)[1]
    # Half by rank, so that a few outliers do not squeeze all the others together.
    x = points[:, 0] - points[:, 0].min()
    across = (x / x.max() + x.argsort().argsort() / (len(x) - 1)) / 2 - 0.5
    rows: list[Row] = [[] for _ in range(levels.max() + 1)]
    for name in sorted(numbers, key=lambda name: across[numbers[name]]):
        rows[levels[numbers[name]]].append(name)
    # Room enough for the rows, and for the variables to fill only a share of them.
    area = _LOOSENESS * sum(_length(row, widths) for row in rows) * _MIN_PITCH
    spread = max(aspect * len(rows) * _MIN_PITCH, sqrt(area * aspect))
    rows = [part for row in rows for part in _staggered(row, widths, 0.8 * spread)]
    pitch = max(_MIN_PITCH, min(_MAX_PITCH, round(spread / aspect / len(rows))))
    for level, row in enumerate(rows):
        wanted = [float(across[numbers[name]]) * spread for name in row]
        for name, centre in zip(row, spread_out(row, wanted, widths, spread), strict=True):
            points[numbers[name]] = (centre, level * pitch)
    points = yield from refine_positions(
        points, np.array([widths[name] for name in numbers]), ends, pitch
    )
    positions = {name: (x, y) for name, (x, y) in zip(numbers, points.tolist(), strict=True)}
    lone = _flowed([name for name in widths if name not in linked], widths, spread)
    return positions | _beneath(lone, widths, spread, float(points[:, 1].max()) + pitch)


def _by_layers(
    widths: Mapping[str, float],
    arcs: Sequence[Pair],
    aspect: float,
    layers: list[Row],
    across: Mapping[str, float],
) -> Plan:
    lone = [name for name in widths if name not in across]

    def shape(width: float) -> tuple[list[Row], list[Row]]:
        rows = [row for layer in layers for row in _staggered(layer, widths, width)]
        return rows, _flowed(lone, widths, width)

    def room_needed(width: float) -> float:
        rows, lone_rows = shape(width)
        return max(width, aspect * (len(rows) * _MIN_PITCH + len(lone_rows) * _LONE_PITCH))

    # Even a small drawing is not magnified much, so it may as well spread out.
    narrowest = max(*widths.values(), 520 * aspect)
    room, width = min((room_needed(w), -w) for w in (narrowest * 1.06**i for i in range(60)))
    width = -width
    rows, lone_rows = shape(width)
    spare_height = room / aspect - len(lone_rows) * _LONE_PITCH
    pitch = min(_MAX_PITCH, max(_MIN_PITCH, spare_height / len(rows)))
    longest = max(_length(row, widths, _ROOMY_GAP) for row in rows)
    # Many arcs need all the room there is; few look better drawn together.
    crowding = len(arcs) / len(across)
    spread = min(room, max(longest, 1.5 * crowding * pitch * len(rows)))

    positions: dict[str, Point] = {}
    for level, row in enumerate(rows):
        wanted = [(across[name] - 0.5) * (spread - widths[name]) for name in row]
        for name, x in zip(row, spread_out(row, wanted, widths, spread), strict=True):
            positions[name] = (x, level * pitch)
    sizes = {name: (widths[name], NODE_HEIGHT) for name in positions}
    positions = yield from reduce_crossings(positions, sizes, arcs, spread)
    return positions | _beneath(lone_rows, widths, width, len(rows) * pitch)


def _beneath(
    rows: list[Row], widths: Mapping[str, float], width: float, top: float
) -> dict[str, Point]:
    return {
        name: (x, top + level * _LONE_PITCH)
        for level, row in enumerate(rows)
        for name, x in zip(row, spread_out(row, [0.0] * len(row), widths, width), strict=True)
    }


def _grid(widths: Mapping[str, float], aspect: float) -> dict[str, Point]:
    """Variables without arcs, spaced so that the first arcs can be drawn between them."""
    column = max(widths.values(), default=0.0) + 2 * _GAP
    columns = max(round(sqrt(len(widths) * aspect * _MAX_PITCH / column)), 1)
    return {
        name: ((place % columns - (columns - 1) / 2) * column, place // columns * _MAX_PITCH)
        for place, name in enumerate(widths)
    }


def _layers(names: Row, arcs: Sequence[Pair]) -> tuple[list[Row], dict[str, float]]:
    """The linked variables by layer, and where each stands between left (0) and right (1)."""
    # With names for ids, the library's result would depend on the hash seed.
    ids = {name: number for number, name in enumerate(names)}
    edges = sorted((ids[parent], ids[child]) for parent, child in arcs)
    layers, places = assign_layers(edges, grain=10)
    # Half by rank, so that a few outliers do not squeeze all the others together.
    ranks = {x: rank for rank, x in enumerate(sorted(set(places.values())))}
    width = max(ranks, default=0)
    across = {
        names[number]: (x / width + ranks[x] / (len(ranks) - 1)) / 2 if width else 0.5
        for number, x in places.items()
    }
    return [[names[number] for number in layer] for layer in layers], across


def _length(row: Row, widths: Mapping[str, float], gap: float = _GAP) -> float:
    return sum(widths[name] + gap for name in row) - gap


def _staggered(layer: Row, widths: Mapping[str, float], width: float) -> list[Row]:
    """A layer dealt into as many rows as it needs, so that neighbours stay near each other."""
    count = ceil(_length(layer, widths) / width)
    return [layer[start::count] for start in range(min(count, len(layer)))]


def _flowed(names: Row, widths: Mapping[str, float], width: float) -> list[Row]:
    rows: list[Row] = []
    used = width
    for name in names:
        if used + widths[name] > width:
            rows.append([])
            used = 0.0
        rows[-1].append(name)
        used += widths[name] + _GAP
    return rows


def spread_out(
    row: Row, wanted: list[float], widths: Mapping[str, float], width: float = inf
) -> list[float]:
    """The centres nearest to those wanted that keep order and gaps: pool adjacent violators."""
    length = _length(row, widths)
    gap = _GAP + min(_GAP, max(0.0, width - length) / len(row))
    steps = ((widths[left] + widths[right]) / 2 + gap for left, right in pairwise(row))
    packed = list(accumulate(steps, initial=widths[row[0]] / 2))
    pools: list[list[float]] = []
    for x, least in zip(wanted, packed, strict=True):
        pools.append([x - least])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    length = _length(row, widths, gap)
    half = max(width, length) / 2
    shifts = [min(max(fmean(pool), -half), half - length) for pool in pools for _ in pool]
    return [shift + least for shift, least in zip(shifts, packed, strict=True)]
