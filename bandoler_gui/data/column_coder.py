"""Gives the cells of one column their state numbers, adding states as they turn up."""

from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.data.arrow import from_texts
from bandoler_gui.data.cells import GAP_TEXTS, ColumnCells
from bandoler_gui.data.numbers import number_label, parse_measurements, parse_numbers
from bandoler_gui.data.schema import GAP_STATE, Column
from bandoler_gui.data.wording import quoted
from bandoler_gui.errors import BandolerError
from bandoler_gui.network.arrays import Codes, Ints
from bandoler_gui.network.variable import MAX_STATES, Variable

_UNKNOWN = -1
_MANY_STATES = 50
# Other spellings of a state, such as 1.0 for 1, are remembered up to this many texts.
_MOST_SPELLINGS = 4 * MAX_STATES


@dataclass(frozen=True)
class Change:
    """What a column has become by a given row, and what to tell the user about it."""

    row: int
    column: Column
    note: str | None = None


class ColumnCoder:
    def __init__(self, column: Column) -> None:
        self.column = column
        states = column.variable.states
        self._code_of = {state: code for code, state in enumerate(states)}
        # A schema that did not come from text may spell a number in its own way.
        for code, number in enumerate(parse_numbers(from_texts(states))):
            if not np.isnan(number):
                self._code_of.setdefault(number_label(number), code)
        self._has_refused = False

    def encode(self, cells: ColumnCells) -> tuple[Codes, list[Change]]:
        """Each row's state number, and the changes that the rows needed, in order."""
        codes = self._known_codes(cells)
        changes = []
        if (codes == _UNKNOWN).any():
            changes = self._resolve(cells, codes)
        return codes.astype(np.uint8).take(cells.indices), changes

    def _known_codes(self, cells: ColumnCells) -> Ints:
        if self.column.cuts is None:
            known = self._code_of
            return np.array([known.get(text, _UNKNOWN) for text in cells.texts.to_pylist()])
        numbers = parse_measurements(cells.texts)
        codes = np.searchsorted(self.column.cuts, numbers, side="right")
        return np.where(np.isnan(numbers), _UNKNOWN, codes)

    def _resolve(self, cells: ColumnCells, codes: Ints) -> list[Change]:
        """Fills in the unknown `codes`, taking the texts in the order of their first rows."""
        rows = np.flatnonzero((codes == _UNKNOWN).take(cells.indices))
        rows = np.sort(rows[np.unique(cells.indices[rows], return_index=True)[1]])
        positions = cells.indices[rows].astype(np.int64)
        texts = cells.texts_at(positions)
        numbers = parse_numbers(from_texts(texts))
        changes = []
        for row, position, text, number in zip(rows, positions, texts, numbers, strict=True):
            before = self.column
            codes[position], note = self._code(text if np.isnan(number) else number_label(number))
            if len(self._code_of) < _MOST_SPELLINGS:
                self._code_of[text] = int(codes[position])
            if note or self.column is not before:
                changes.append(Change(int(row), self.column, note))
        return changes

    def _code(self, state: str) -> tuple[int, str | None]:
        column = self.column
        if column.cuts is None and state in self._code_of:
            return self._code_of[state], None
        name = quoted(column.variable.name)
        if state in GAP_TEXTS:
            note = f"{name} now has gaps, kept as the state {GAP_STATE}."
            return self._gap(), note if column.gap is None else None
        # One place is always kept free for the gap state.
        has_room = len(column.variable.states) + (column.gap is None) < MAX_STATES
        if column.cuts is None and has_room:
            code = self._append(state)
            note = f"{name} has grown to {_MANY_STATES} states, more than its first rows suggested."
            return code, note if code + 1 == _MANY_STATES else None
        if self._has_refused:
            return self._gap(), None
        self._has_refused = True
        if column.cuts is None:
            cause = f"has no room for more than {MAX_STATES} states, so new values"
        else:
            cause = "holds numbers, so texts"
        return self._gap(), f"{name} {cause} such as {quoted(state)} count as gaps."

    def _gap(self) -> int:
        gap = self.column.gap
        if gap is None:
            gap = (
                self._code_of[GAP_STATE] if GAP_STATE in self._code_of else self._append(GAP_STATE)
            )
            self.column = replace(self.column, gap=gap)
        return gap

    def _append(self, state: str) -> int:
        name, states = self.column.variable.name, self.column.variable.states
        if len(states) == MAX_STATES:
            raise BandolerError(f"{quoted(name)} has {MAX_STATES} states and no room for another.")
        self.column = replace(self.column, variable=Variable(name, (*states, state)))
        self._code_of[state] = len(states)
        return len(states)
