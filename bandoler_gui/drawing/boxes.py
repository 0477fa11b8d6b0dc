"""The variables' outlines, as obstacles to arcs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandoler_gui.drawing.curves import NODE_HEIGHT, aim
from bandoler_gui.support.arrays import Floats

_FINEST_CELL = 2.0
_MAX_CELLS_A_SIDE = 1200


@dataclass(frozen=True)
class Box:
    """A variable's outline."""

    x: float
    y: float
    width: float
    height: float = NODE_HEIGHT

    def anchor(self, other: "Box") -> Floats:
        """Where an arc to `other` aims."""
        return np.array([aim(self.x, self.width, other.x), self.y])


class ClearanceMap:
    """A grid of distances to the nearest box, so that a look-up costs the same among many."""

    def __init__(self, boxes: Sequence[Box], reach: float) -> None:
        centres = np.array([(box.x, box.y) for box in boxes]).reshape(-1, 2)
        halves = np.array([(box.width / 2, box.height / 2) for box in boxes]).reshape(-1, 2)
        lows, highs = centres - halves - reach, centres + halves + reach
        self._origin = lows.min(axis=0, initial=0)
        extent = highs.max(axis=0, initial=0) - self._origin
        self._cell = max(_FINEST_CELL, extent.max() / _MAX_CELLS_A_SIDE)
        self._last = (extent // self._cell).astype(np.intp)
        self._gaps: Floats = np.full(self._last + 1, reach)
        self._nearest = np.full(self._last + 1, -1, dtype=np.int32)
        for number, (low, high) in enumerate(
            zip(self._cells(lows), self._cells(highs), strict=True)
        ):
            across, down = (
                np.abs(
                    self._origin[axis]
                    + (np.arange(low[axis], high[axis]) + 0.5) * self._cell
                    - centres[number, axis]
                )
                - halves[number, axis]
                for axis in (0, 1)
            )
            gaps = np.maximum.outer(across, down)
            patch = np.s_[low[0] : high[0], low[1] : high[1]]
            self._nearest[patch][gaps < self._gaps[patch]] = number
            np.minimum(self._gaps[patch], gaps, out=self._gaps[patch])

    def distance(self, points: Floats, ends: tuple[int, int]) -> Floats:
        """Negative inside a box, and exact within `reach`. The boxes at the ends do not count."""
        cells = self._cells(points)
        place = (cells[..., 0], cells[..., 1])
        nearest = self._nearest[place]
        return np.where((nearest == ends[0]) | (nearest == ends[1]), np.inf, self._gaps[place])

    def _cells(self, points: Floats) -> np.typing.NDArray[np.intp]:
        cells: np.typing.NDArray[np.intp] = ((points - self._origin) / self._cell).astype(np.intp)
        return np.clip(cells, 0, self._last, out=cells)
