"""A probability table as a file fills it in, and the checks that it must then pass."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import did_you_mean
from bandoler_gui.support.phrases import quoted

Row = tuple[int, ...]


class TableDraft:
    """A CPT under construction, with a `Network` table's axes and the line that gave each row."""

    def __init__(self, child: Variable, parents: Sequence[Variable], line: int) -> None:
        self.child = child
        self.parents = parents
        self.line = line
        self.sizes = tuple(len(parent.states) for parent in parents)
        self.states = len(child.states)
        self.values = np.zeros((*self.sizes, self.states))
        self.rows = self.values.size // self.states
        self._lines = np.full(self.sizes, -1, np.int32)

    def numbers(self, words: Sequence[str], expected: int, line: int) -> Floats:
        """The words as numbers, of which there must be exactly `expected`."""
        name = self.child.name
        numbers = np.full(len(words), np.nan)
        with suppress(ValueError):
            for place, word in enumerate(words):
                numbers[place] = float(word)
        # The bound also keeps sums from overflowing.
        if not (fine := np.abs(numbers) < 1e300).all():
            raise FormatError(line, f'{quoted(words[fine.argmin()])} in "{name}" is not a number.')
        if len(words) != expected:
            cause = f'"{name}" needs {expected:,} probabilities here, not {len(words):,}.'
            raise FormatError(line, cause)
        return numbers

    def set(self, row: Row, values: Floats, line: int) -> None:
        """Fills one row, or all of them if `row` is empty."""
        if (self._lines[row] >= 0).any():
            raise FormatError(line, f'a row of "{self.child.name}" is given twice.')
        self.values[row] = values.reshape(self.values[row].shape)
        self._lines[row] = line

    def set_row(self, row: Row, words: Sequence[str], line: int) -> None:
        self.set(row, self.numbers(words, self.states, line), line)

    def set_rows(self, words: Sequence[str], line: int) -> None:
        """Fills the table, with the child's state changing fastest and then the last parent's."""
        self.set((), self.numbers(words, self.values.size, line), line)

    def set_columns(self, words: Sequence[str], line: int) -> None:
        """Fills the table, with the child's state changing slowest."""
        self.set((), self.numbers(words, self.values.size, line).reshape(self.states, -1).T, line)

    def set_missing(self, values: Floats, line: int) -> None:
        """Fills every row that is still missing, from one row or from a whole table."""
        missing = self._lines < 0
        self.values[missing] = np.broadcast_to(values, self.values.shape)[missing]
        self._lines[missing] = line

    def set_default(self, words: Sequence[str], line: int) -> None:
        self.set_missing(self.numbers(words, self.states, line), line)

    def set_outcomes(self, states: Sequence[str], line: int) -> None:
        """Fills a deterministic table, from the one state that each row gives."""
        if len(states) != self.rows:
            cause = f"needs {self.rows:,} resulting states, not {len(states):,}"
            raise FormatError(line, f'"{self.child.name}" {cause}.')
        self.set((), np.eye(self.states)[[_place(s, self.child, line) for s in states]], line)

    def row_of(self, states: Sequence[str], line: int) -> Row:
        """The row for a state of each parent."""
        if len(states) != len(self.parents):
            cause = f"must name {len(self.parents)} parent states, not {len(states)}"
            raise FormatError(line, f'a row of "{self.child.name}" {cause}.')
        return tuple(
            _place(s, parent, line) for s, parent in zip(states, self.parents, strict=True)
        )

    def finish(self) -> Floats:
        """The checked CPT, with rounded rows scaled to 1."""
        sums = self.values.sum(axis=-1)
        for faulty, cause in (
            (self._lines < 0, "are missing"),
            ((self.values < 0).any(axis=-1), "include a negative value"),
            (np.abs(sums - 1) > SUM_TOLERANCE, "sum to {:.6g}, not 1"),
        ):
            if faulty.any():
                row = np.unravel_index(faulty.argmax(), self.sizes)
                given = ", ".join(
                    f"{p.name} = {p.states[i]}" for p, i in zip(self.parents, row, strict=True)
                )
                subject = f'"{self.child.name}"' + (f" given {given}" if given else "")
                raise FormatError(
                    max(int(self._lines[row]), 0) or self.line,
                    f"the probabilities of {subject} {cause.format(sums[row])}.",
                )
        # Rows that are right to a float's precision keep their exact values.
        scaled: Floats = self.values / np.where(np.abs(sums - 1) > 1e-12, sums, 1)[..., np.newaxis]
        return scaled


def _place(state: str, variable: Variable, line: int) -> int:
    if state not in variable.states:
        hint = did_you_mean(state, variable.states)
        raise FormatError(line, f'"{variable.name}" has no state {quoted(state)}.{hint}')
    return variable.states.index(state)
