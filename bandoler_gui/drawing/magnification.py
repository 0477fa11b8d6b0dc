"""Magnifies a drawing that was made for smaller boxes, and undoes that for saving it."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations
from math import dist, hypot

from bandoler_gui.drawing.boxes import NODE_HEIGHT
from bandoler_gui.support.arrays import Point

MOST_SPREAD = 2.0
# The drawing is still the author's if this share of it stands exactly as they placed it.
_LEAST_SHARE = 0.25
# The canvas nudges a variable by no more than about this, to clear its neighbours.
_NUDGE = 120.0


def least_spread(
    positions: Mapping[str, Point], widths: Mapping[str, float], clearance: float
) -> float:
    """The least magnification at which no two boxes crowd each other."""
    most = 1.0
    for one, other in combinations(positions.keys() & widths.keys(), 2):
        across, down = (abs(a - b) for a, b in zip(positions[one], positions[other], strict=True))
        wide = (widths[one] + widths[other]) / 2 + clearance
        if 0 < (room := max(across / wide, down / (NODE_HEIGHT + clearance))) < 1:
            most = max(most, 1.001 / room)
    return most


def as_first_drawn(
    shown: Mapping[str, Point], drawn: Mapping[str, Point], moved: Collection[str]
) -> dict[str, Point]:
    """The positions on show, in the terms of the drawing from which they came.

    A variable that the user has not `moved` goes back exactly. After a new layout, none does.
    """
    known = [name for name in shown if name in drawn and name not in moved and any(drawn[name])]
    ratios = {name: hypot(*shown[name]) / hypot(*drawn[name]) for name in known}
    votes = Counter(
        round(ratio, 9)
        for name, ratio in ratios.items()
        if ratio > 0 and dist(shown[name], _scaled(drawn[name], ratio)) < 0.01
    )
    scale, count = next(iter(votes.most_common(1)), (1.0, 0))
    if count < max(_LEAST_SHARE * len(known), 2):
        return dict(shown)
    kept = {
        name: point
        for name, point in drawn.items()
        if name in shown and name not in moved and dist(shown[name], _scaled(point, scale)) < _NUDGE
    }
    return {name: kept.get(name, _scaled(point, 1 / scale)) for name, point in shown.items()}


def _scaled(point: Point, scale: float) -> Point:
    return point[0] * scale, point[1] * scale
