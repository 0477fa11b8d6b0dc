"""An objection row by row, so that it can be weighed again on any part of the rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.data.joining import joined_blocks
from bandoler_gui.dialogue.claims import Kind
from bandoler_gui.dialogue.examiner import SCORE, THRESHOLD
from bandoler_gui.dialogue.independence import g_test
from bandoler_gui.dialogue.objection import Objection
from bandoler_gui.dialogue.situation import Situation
from bandoler_gui.network.arrays import Codes, Flags, Floats, Ints
from bandoler_gui.scores.score import Context


@dataclass(frozen=True, eq=False)
class _Table:
    """A family: each row's cell, and 1 if it is the free network's or -1 if the expert's."""

    cells: Ints
    shape: tuple[int, ...]
    side: int

    def counts(self, rows: Flags) -> Floats:
        counts = np.bincount(self.cells[rows], minlength=int(np.prod(self.shape)))
        return counts.reshape(self.shape).astype(np.float64)

    def log_chances(self, rows: Flags) -> Floats:
        """Of every row, with the probabilities that these rows give."""
        counts = self.counts(rows) + 0.5
        chances: Floats = np.log(counts / counts.sum(axis=-1, keepdims=True)).ravel()[self.cells]
        return chances


@dataclass(frozen=True, eq=False)
class Dispute:
    codes: Codes
    gaps: Flags | None
    places: Ints
    # The variables of the families that differ, and the rows in which all of them were observed.
    members: list[int]
    seen: Flags
    tables: tuple[_Table, ...]
    is_about_link: bool

    @classmethod
    def of(cls, objection: Objection, situation: Situation) -> Self | None:
        """None where no choice of rows could help: dropping some never makes a link appear."""
        finding = objection.finding
        if finding.obedient is not None:
            pairs = zip(objection.free.families, finding.obedient.families, strict=True)
            sides = [pair for pair in pairs if pair[0] != pair[1]]
        elif finding.claim.kind is Kind.APART and finding.dependence is not None:
            (first, second), given = finding.claim.pair, finding.dependence.given
            sides = [((second, (*given, first)), (second, given))]
        else:
            return None
        block = joined_blocks(situation.blocks, situation.schema)
        if block.places is None or not len(block):
            return None
        tables, seen = [], np.ones(len(block), np.bool_)
        for pair in sides:
            for side, (child, parents) in zip((1, -1), pair, strict=True):
                members = [*parents, child]
                shape = tuple(situation.counts.sizes[members].tolist())
                cells = np.ravel_multi_index(tuple(block.codes[members]), shape)
                tables.append(_Table(cells.astype(np.int64), shape, side))
                seen &= situation.observed(block, members)
        members = sorted(
            {v for pair in sides for child, parents in pair for v in (child, *parents)}
        )
        is_about_link = finding.obedient is None
        return cls(
            block.codes, block.gaps, block.places, members, seen, tuple(tables), is_about_link
        )

    def evidence(self, rows: Flags) -> float:
        """Against the expert, on these rows alone. The threshold is 1."""
        counts = [table.counts(rows & self.seen) for table in self.tables]
        if self.is_about_link:
            return g_test(counts[0], ()).presence
        states = np.array([each.shape[-1] for each in counts])
        starts = np.cumsum([0, *(each.size for each in counts)])
        flat = np.concatenate([each.ravel() for each in counts])
        tables = Tables(flat, starts, np.diff(starts) // states, states, states * 0)
        scores = SCORE.of(tables, Context(max(float(rows.sum()), 1.0), len(self.codes)))
        return float(scores @ [table.side for table in self.tables]) / THRESHOLD

    def pull(self, rows: Flags) -> Floats:
        """How strongly each row favours the free network, as these rows fit the two."""
        each = [table.side * table.log_chances(rows & self.seen) for table in self.tables]
        return np.where(self.seen, np.sum(each, axis=0), 0.0)

    def contrast(self, inside: Flags) -> Floats:
        """How much more each row is like those inside than like the others."""
        each = [
            table.log_chances(inside & self.seen) - table.log_chances(~inside & self.seen)
            for table in self.tables
            if table.side > 0
        ]
        return np.where(self.seen, np.sum(each, axis=0), 0.0)

    def holding(self, variable: int, state: int) -> Flags:
        """The rows that a condition on this state selects."""
        found: Flags = self.codes[variable] == state
        return (
            found
            if self.gaps is None or self.gaps[variable][found].all()
            else found & ~self.gaps[variable]
        )
