"""Carries positions between our pixels and each tool's own canvas."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from bandoler_gui.formats.common.details import languages
from bandoler_gui.network.network import Network
from bandoler_gui.support.arrays import Point

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_PROPERTY = re.compile(r"\bposition\s*=\s*\(([^()]*)\)")
_FARTHEST = 1e7
# The room that a variable wants, and the least distance of its centre from the canvas's edge.
_PITCH = (170, 100)
_MARGIN = (70, 30)


def coordinates(text: str) -> list[float]:
    """The numbers in the text, or none if one is wild. A bad layout never stops a file."""
    numbers = [float(word) for word in _NUMBER.findall(text)]
    return numbers if all(abs(number) < _FARTHEST for number in numbers) else []


def point_in(text: str) -> Point | None:
    """The point that the text's first two numbers give, if it has two."""
    numbers = coordinates(text)
    return (numbers[0], numbers[1]) if len(numbers) > 1 else None


def position_property(properties: str) -> Point | None:
    """The `position = (x, y)` of BIF and XMLBIF."""
    found = _PROPERTY.search(properties)
    return point_in(found[1]) if found else None


def is_position(text: str) -> bool:
    """Whether a property of BIF or XMLBIF is just a position."""
    return bool(_PROPERTY.fullmatch(text.strip(' "')))


def point_text(point: Point, separator: str = ", ") -> str:
    """The point's coordinates, rounded to whole pixels."""
    return f"{round(point[0])}{separator}{round(point[1])}"


def upside_down(
    positions: Mapping[str, Point], within: Mapping[str, Point] | None = None
) -> dict[str, Point]:
    """The positions mirrored in place, for tools whose y runs up. Doing it twice undoes it.

    The mirror lies across the middle of `within`, if that is given.
    """
    ys = [y for _, y in (within or positions).values()] or [0]
    mirror = min(ys) + max(ys)
    return {name: (x, mirror - y) for name, (x, y) in positions.items()}


def in_pixels(positions: Mapping[str, Point]) -> dict[str, Point]:
    """The positions of a format without a unit, rescaled if far too small or large for pixels."""
    span = max((max(axis) - min(axis) for axis in zip(*positions.values(), strict=True)), default=0)
    wanted = _PITCH[0] * math.sqrt(len(positions))
    scale = wanted / span if span > 1e-9 and not 0.1 < span / wanted < 8 else 1
    return {name: (x * scale, y * scale) for name, (x, y) in positions.items()}


def on_canvas(network: Network, language: str, *, is_bounded: bool = True) -> dict[str, Point]:
    """A positive position for every variable, since editors pile up those that have none.

    A drawing that came in this format stays where it is, unless it has left a bounded canvas.
    """
    names = network.names
    placed = {name: network.positions[name] for name in names if name in network.positions}
    top = max((y + _PITCH[1] for _, y in placed.values()), default=0)
    depths: dict[int, int] = {}
    rows = defaultdict(list)
    for child in network.dag.topological_order():
        depths[child] = max((depths[p] + 1 for p in network.dag.parents[child]), default=0)
        if names[child] not in placed:
            rows[depths[child]].append(child)

    def under_parents(child: int) -> float:
        return fmean([placed[names[p]][0] for p in network.dag.parents[child]] or [0])

    for level, depth in enumerate(sorted(rows)):
        for column, child in enumerate(sorted(rows[depth], key=under_parents)):
            across = column - (len(rows[depth]) - 1) / 2
            placed[names[child]] = (across * _PITCH[0], top + level * _PITCH[1])
    is_off = is_bounded and any(min(point) < 0 for point in placed.values())
    if language in languages(network) and not is_off:
        return placed
    right, down = (
        max([0, *(_MARGIN[axis] - point[axis] for point in placed.values())]) for axis in (0, 1)
    )
    return {name: (x + right, y + down) for name, (x, y) in placed.items()}
