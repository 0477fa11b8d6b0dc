"""Applies the options that act on cells as they are read: new names and missing-value markers."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandoler_gui.data.cells.arrow import BLANK, as_flags, from_numpy, from_texts
from bandoler_gui.data.cells.cells import Cells, ColumnCells, ColumnHints
from bandoler_gui.data.cells.numbers import parse_numbers, plain_number
from bandoler_gui.data.options import DEFAULT_MISSING, ImportOptions
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import quoted

_NO_HINTS = ColumnHints()


def apply_cell_options(cells: Cells, options: ImportOptions) -> Cells:
    """The cells under their new names, with missing markers blanked."""
    columns, declared = {}, {}
    for name, column in cells.columns.items():
        new = options.new_name(name)
        if new in columns:
            raise BandolerError(f"Two columns would be called {quoted(new)}. Rename one of them.")
        hints = cells.declared.get(name, _NO_HINTS)
        markers = _markers(name, hints, options)
        columns[new] = _blank_markers(column, markers)
        if name in cells.declared:
            states = tuple(state for state in hints.states if state not in markers)
            declared[new] = replace(hints, states=states)
    return Cells(columns, cells.notes, declared)


def _markers(name: str, hints: ColumnHints, options: ImportOptions) -> tuple[str, ...]:
    for chosen in (options.column(name).missing, options.missing):
        if chosen is not None:
            return chosen
    # A source that declares a state "NA" has its own way to mark a gap.
    return tuple(marker for marker in DEFAULT_MISSING if marker not in hints.states)


def _blank_markers(column: ColumnCells, markers: tuple[str, ...]) -> ColumnCells:
    texts, numbers = _as_arrays(markers)
    if not (numbers or column.may_hold(markers)):
        return column
    marked = as_flags(pc.is_in(column.texts, value_set=texts))
    if numbers:
        marked = marked | np.isin(parse_numbers(column.texts), numbers)
    if not marked.any():
        return column
    places = np.where(marked, len(marked), np.arange(len(marked)))
    blanked = pa.concat_arrays([column.texts, BLANK]).take(from_numpy(places))
    return ColumnCells(blanked, column.indices)


@lru_cache
def _as_arrays(markers: tuple[str, ...]) -> tuple[pa.Array, list[float]]:
    """The markers, and those that are numbers: -999 also stands for -999.0."""
    return from_texts(markers), [n for n in map(plain_number, markers) if n is not None]
