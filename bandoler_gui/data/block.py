"""A run of encoded rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandoler_gui.network.arrays import Codes, Flags


@dataclass(frozen=True, eq=False)
class Block:
    """Immutable rows of one weight. Every array is indexed `[variable, row]`."""

    codes: Codes
    # Cells that were not observed, or None if all were.
    gaps: Flags | None = None
    # Cells that do not count for the variable's own family, as when it was set by intervention.
    uncounted: Flags | None = None
    weight: float = 1.0

    def __len__(self) -> int:
        return int(self.codes.shape[1])

    def rows(self, start: int, stop: int) -> "Block":
        return self._indexed((slice(None), slice(start, stop)))

    def columns(self, variables: Sequence[int]) -> "Block":
        return self._indexed((list(variables), slice(None)))

    def _indexed(self, index: tuple[slice | list[int], slice]) -> "Block":
        return Block(
            self.codes[index],
            None if self.gaps is None else self.gaps[index],
            None if self.uncounted is None else self.uncounted[index],
            self.weight,
        )
