"""The tables of a network that has large families, which are made only on demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import overload

from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.tabulation import table_of
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted

# A regression whose table would have more cells than this has it made only on demand.
LARGE_CELLS = 1 << 16
# Past this, its table is refused.
MOST_CELLS = 1 << 20


def check_table_size(name: str, parents: int, cells: int) -> None:
    """Refuse to make the table of a regression, if it is past the limit."""
    if cells > MOST_CELLS:
        raise BandolerError(
            f'"{name}" is a regression on {counted(parents, "parent")}. As a table it would have '
            f"{cells:,} cells, and the limit is {MOST_CELLS:,}. A project, a .json network and "
            "the formats for a structure alone need no table."
        )


@dataclass(frozen=True, eq=False)
class LazyTables(Sequence[Floats]):
    """A table for each variable. One that is held as a regression is made anew at each reading."""

    names: tuple[str, ...]
    entries: tuple[Floats | Regression, ...]

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Floats: ...

    @overload
    def __getitem__(self, index: slice) -> "LazyTables": ...

    def __getitem__(self, index: int | slice) -> "Floats | LazyTables":
        if isinstance(index, slice):
            return LazyTables(self.names[index], self.entries[index])
        if not isinstance(entry := self.entries[index], Regression):
            return entry
        cells = prod(terms.states for terms in (*entry.parents, entry.child))
        check_table_size(self.names[index], len(entry.parents), cells)
        return table_of(entry)


def tables_from(names: Sequence[str], entries: Sequence[Floats | Regression]) -> Sequence[Floats]:
    """`Network.tables` for these tables and regressions: a plain tuple, if all are tables."""
    tables = tuple(entry for entry in entries if not isinstance(entry, Regression))
    return tables if len(tables) == len(entries) else LazyTables(tuple(names), tuple(entries))
