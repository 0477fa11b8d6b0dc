"""Slides variables along their rows so that fewer arcs cross, or run through a variable."""

from collections.abc import Generator, Mapping, Sequence

import numpy as np

from bandoler_gui.support.arrays import Flags, Floats, Ints, Point

# The work of a sweep grows with the square of the arcs, so larger networks get fewer.
_SWEEPS = 4
_ARCS_IN_ALL_SWEEPS = 800
_CANDIDATES = 41
_GAP = 26.0
# The tolls are in crossings.
_HIT_TOLL = 2.5
_SLANT_TOLL = 1 / 180**2


def reduce_crossings(
    positions: Mapping[str, Point],
    sizes: Mapping[str, tuple[float, float]],
    arcs: Sequence[tuple[str, str]],
    width: float,
) -> Generator[None, None, dict[str, Point]]:
    """The same rows, within `width` round zero. No arc may lie within a row."""
    if not arcs:
        return dict(positions)
    numbers = {name: number for number, name in enumerate(positions)}
    centres = np.array(list(positions.values()))
    halves = np.array([sizes[name] for name in positions]) / 2
    ends = np.array([(numbers[parent], numbers[child]) for parent, child in arcs])
    for _ in range(min(_SWEEPS, _ARCS_IN_ALL_SWEEPS // len(arcs))):
        for node in range(len(centres)):
            yield
            places = _free_places(node, centres, halves, width)
            centres[node, 0] = places[_tolls(node, places, centres, halves, ends).argmin()]
    return {name: (x, y) for name, (x, y) in zip(positions, centres.tolist(), strict=True)}


def _free_places(node: int, centres: Floats, halves: Floats, width: float) -> Floats:
    """Where it could stand in its row. Its present place is first, and so wins ties."""
    reach = max(width / 2 - halves[node, 0], 0.0)
    places = np.linspace(-reach, reach, _CANDIDATES)
    beside = centres[:, 1] == centres[node, 1]
    beside[node] = False
    gaps = np.abs(places[:, None] - centres[beside, 0]) - halves[beside, 0] - halves[node, 0]
    return np.append(centres[node, 0], places[(gaps >= _GAP).all(axis=1)])


def _tolls(node: int, places: Floats, centres: Floats, halves: Floats, ends: Ints) -> Floats:
    """The part of the whole drawing's toll that depends on this variable, at each place."""
    is_own = (ends == node).any(axis=1)
    drawings = np.tile(centres, (len(places), 1, 1))
    drawings[:, node, 0] = places
    # Indexed [place, arc, end, axis].
    own, rest = drawings[:, ends[is_own]], centres[ends[~is_own]][None]
    hits = _hits(own, drawings, halves) + _hits(rest, drawings[:, [node]], halves[[node]])
    slant = ((own[:, :, 0, 0] - own[:, :, 1, 0]) ** 2).sum(axis=1)
    mine, theirs = own[:, :, None], rest[:, None]
    crossings = (_straddles(mine, theirs) & _straddles(theirs, mine)).sum(axis=(1, 2))
    # The more arcs a variable has, the more they need to fan out.
    crowding = max(len(ends) / len(centres), 1.0)
    tolls: Floats = crossings + _HIT_TOLL * hits + _SLANT_TOLL * slant / crowding**3
    return tolls


def _hits(lines: Floats, centres: Floats, halves: Floats) -> Floats:
    """How often a line runs through a box, at each place. Its own two add the same everywhere."""
    top, bottom, box = lines[:, :, None, 0], lines[:, :, None, 1], centres[:, None]
    slope = (bottom[..., 0] - top[..., 0]) / (bottom[..., 1] - top[..., 1])
    miss = np.abs(top[..., 0] + slope * (box[..., 1] - top[..., 1]) - box[..., 0])
    between = (top[..., 1] <= box[..., 1]) & (box[..., 1] <= bottom[..., 1])
    hits: Floats = (between & (miss < halves[:, 0] + np.abs(slope) * halves[:, 1] + 10)).sum((1, 2))
    return hits


def _straddles(line: Floats, other: Floats) -> Flags:
    """Whether the other's ends lie on opposite sides of the line."""
    along = line[..., 1:, :] - line[..., :1, :]
    towards = other - line[..., :1, :]
    sides = along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]
    return np.less(sides[..., 0] * sides[..., 1], 0)
