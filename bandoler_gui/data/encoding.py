"""Encodes batches of cells under a schema that grows with them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.data.block import Block
from bandoler_gui.data.cells import ABSENT, Cells, ColumnCells
from bandoler_gui.data.column_coder import Change, ColumnCoder
from bandoler_gui.data.numbers import parse_measurements
from bandoler_gui.data.planning import lookalikes, plan_column
from bandoler_gui.data.schema import GAP_STATE, Column, Schema, SetAside
from bandoler_gui.data.wording import counted, listed, quoted
from bandoler_gui.errors import BandolerError
from bandoler_gui.network.arrays import Codes, Floats


@dataclass(frozen=True, eq=False)
class Run:
    """Rows that share a schema, and the notes that their first row brings."""

    schema: Schema
    block: Block
    notes: tuple[str, ...]


class Encoder:
    def __init__(self, title: str, continuing: Schema | None = None) -> None:
        self.schema = continuing or Schema(())
        self._title = title
        self._coders = [ColumnCoder(column) for column in self.schema.columns]
        self._notes: list[str] = []

    @property
    def names(self) -> tuple[str, ...]:
        """Every column that has been decided on, whether it is learned from or not."""
        return (*self.schema.names, *(column.name for column in self.schema.set_aside))

    def admit(self, sample: Cells, names: Sequence[str], *, more_to_come: bool) -> None:
        """Decides on new columns from a joined sample of the rows that are about to be encoded."""
        late = bool(self.schema.columns)
        plans = [
            plan_column(name, sample.columns[name], more_to_come=more_to_come, needs_gap=late)
            for name in names
        ]
        columns = tuple(plan for plan in plans if isinstance(plan, Column))
        set_aside = tuple(plan for plan in plans if isinstance(plan, SetAside))
        if not columns and not late:
            reasons = [f"{quoted(column.name)} ({column.reason})" for column in set_aside]
            raise BandolerError(f"{self._title} has no column to learn from: {listed(reasons)}.")
        self.schema = Schema(
            self.schema.columns + columns,
            self.schema.set_aside + set_aside,
            (*self.schema.header, *names),
        )
        self._coders += map(ColumnCoder, columns)
        self._notes += [f"Left out {quoted(column.name)}: {column.reason}." for column in set_aside]
        self._notes += _describe(columns, sample, late=late, more_to_come=more_to_come)

    def encode(self, cells: Cells) -> list[Run]:
        """The rows, split wherever one of them changes the schema or calls for a note."""
        codes = np.empty((len(self._coders), len(cells)), np.uint8)
        changes: dict[int, list[tuple[int, Change]]] = defaultdict(list, {0: []})
        for place, coder in enumerate(self._coders):
            codes[place], found = coder.encode(cells.column(coder.column.variable.name))
            for change in found:
                changes[change.row].append((place, change))
        block = self._with_masks(codes, cells)
        starts = sorted(changes)
        notes, self._notes = [*cells.notes, *self._notes], []
        runs = []
        for start, stop in zip(starts, [*starts[1:], len(cells)], strict=True):
            columns = list(self.schema.columns)
            for place, change in changes[start]:
                columns[place] = change.column
                notes += [change.note] if change.note else []
            if tuple(columns) != self.schema.columns:
                self.schema = replace(self.schema, columns=tuple(columns))
            runs.append(Run(self.schema, block.rows(start, stop), tuple(notes)))
            notes = []
        return runs

    def _with_masks(self, codes: Codes, cells: Cells) -> Block:
        gaps = uncounted = None
        for place, coder in enumerate(self._coders):
            if coder.column.gap is None or not (found := codes[place] == coder.column.gap).any():
                continue
            gaps = np.zeros(codes.shape, np.bool_) if gaps is None else gaps
            gaps[place] = found
            if (absent := cells.column(coder.column.variable.name).rows_holding(ABSENT)).any():
                uncounted = np.zeros(codes.shape, np.bool_) if uncounted is None else uncounted
                uncounted[place] = absent
        return Block(codes, gaps, uncounted, measurements=self._measurements(cells))

    def _measurements(self, cells: Cells) -> dict[int, Floats]:
        binned = {
            place: cells.column(coder.column.variable.name)
            for place, coder in enumerate(self._coders)
            if coder.column.cuts is not None
        }
        return {place: parse_measurements(c.texts).take(c.indices) for place, c in binned.items()}


def _describe(
    columns: Sequence[Column], sample: Cells, *, late: bool, more_to_come: bool
) -> list[str]:
    notes = []
    names = [quoted(column.variable.name) for column in columns]
    rows = f"{'the next' if late else 'the first'} {counted(len(sample), 'row')}"
    if late and names:
        notes.append(f"Added {listed(names)}, which the earlier rows lack.")
    if binned := [name for name, column in zip(names, columns, strict=True) if column.cuts]:
        basis = f", going by {rows}" if more_to_come else ""
        notes.append(f"Cut {listed(binned)} into bins of about equal counts{basis}.")
    gaps = [
        f"{count:,} in {name}"
        for name, column in zip(names, columns, strict=True)
        if column.gap is not None and (count := _count_gaps(sample.columns[column.variable.name]))
    ]
    if gaps:
        basis = f". In {rows}" if more_to_come else ""
        notes.append(
            f"Gaps (blank, ? or NA) are kept as the state {GAP_STATE}{basis}: {listed(gaps)}."
        )
    for name, column in zip(names, columns, strict=True):
        if groups := lookalikes(column.variable.states):
            alike = listed([" beside ".join(f'"{state}"' for state in group) for group in groups])
            notes.append(f"{name} has states that look alike and are kept apart: {alike}.")
    return notes


def _count_gaps(cells: ColumnCells) -> int:
    return int(cells.counts()[cells.gap_texts()].sum())
