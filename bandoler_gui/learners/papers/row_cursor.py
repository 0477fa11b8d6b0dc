"""A reader's place in the rows, for a learner that looks at each row once."""

from math import exp

from bandoler_gui.counts.store import Counts


class RowCursor:
    """The next row to read, and whether those before it have since changed or faded."""

    STATE_FIELDS = ("_row", "_log_fade", "is_stale")

    def __init__(self, counts: Counts) -> None:
        self._counts, self._row = counts, 0
        self._basis: tuple[int, int] | None = None
        self._faded_to = counts.log_fade

    @property
    def row(self) -> int:
        """The first retained row that has not been read."""
        return min(max(self._row, self._counts.first), self._counts.stop)

    @property
    def is_stale(self) -> bool:
        """Whether what was read has since been excluded, refilled, or given new states."""
        return self._basis != (self._counts.reset_version, self._counts.shape_version)

    @is_stale.setter
    def is_stale(self, is_stale: bool) -> None:
        self._basis = None if is_stale else (self._counts.reset_version, self._counts.shape_version)

    def move_to(self, row: int) -> None:
        self._row, self.is_stale = row, False

    def fading(self) -> float:
        """What the weight of the rows read has been multiplied by since the last call."""
        factor, self._log_fade = exp(-self._log_fade), 0.0
        return factor

    @property
    def _log_fade(self) -> float:
        """Kept as a difference, since a reopened store counts its fading from another start."""
        return self._faded_to - self._counts.log_fade

    @_log_fade.setter
    def _log_fade(self, pending: float) -> None:
        self._faded_to = self._counts.log_fade + pending
