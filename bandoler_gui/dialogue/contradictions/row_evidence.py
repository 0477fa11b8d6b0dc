"""A contradiction row by row, so that it can be weighed again on any part of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from bandoler_gui.counts.patterns import distinct_patterns
from bandoler_gui.counts.tables import Tables
from bandoler_gui.data.encoded.block import join_blocks
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import THRESHOLD
from bandoler_gui.dialogue.contradictions.claims import ClaimKind
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction
from bandoler_gui.dialogue.g_test import g_test
from bandoler_gui.scores.catalogue import CHECKING_SCORE
from bandoler_gui.scores.discrete.score import ScoreContext
from bandoler_gui.support.arrays import Codes, Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class _Table:
    """A family: each pattern's cell, and 1 if it is the free network's or -1 if the expert's."""

    cells: Ints
    shape: tuple[int, ...]
    side: int

    def counts(self, tally: Ints) -> Floats:
        counts = np.bincount(self.cells, tally, minlength=int(np.prod(self.shape)))
        return counts.reshape(self.shape).astype(np.float64)

    def log_chances(self, tally: Ints) -> Floats:
        """Of every pattern, with the probabilities that so many rows of each give."""
        counts = self.counts(tally) + 0.5
        chances: Floats = np.log(counts / counts.sum(axis=-1, keepdims=True)).ravel()[self.cells]
        return chances


@dataclass(frozen=True, eq=False)
class RowEvidence:
    """The evidence for a contradiction, row by row, under the G-test or the checking score."""

    codes: Codes
    missing: Flags | None
    row_ids: Ints
    # The variables of the families that differ, and the rows in which all of them were observed.
    members: list[int]
    seen: Flags
    # Each row's pattern of the members' states. There are far fewer patterns than rows to weigh.
    patterns: Ints
    tables: tuple[_Table, ...]
    is_about_link: bool

    @classmethod
    def of(cls, contradiction: Contradiction, context: DialogueContext) -> Self | None:
        """None where no choice of rows could help: dropping some never makes a link appear."""
        finding = contradiction.finding
        if finding.obedient is not None:
            pairs = zip(contradiction.free.families, finding.obedient.families, strict=True)
            sides = [pair for pair in pairs if pair[0] != pair[1]]
        elif finding.claim.kind is ClaimKind.APART and finding.test is not None:
            (first, second), given = finding.claim.pair, finding.test.given
            sides = [((second, (*given, first)), (second, given))]
        else:
            return None
        block = join_blocks(context.blocks, context.schema)
        if block.row_ids is None or not len(block):
            return None
        members = sorted({v for child, parents in chain(*sides) for v in (child, *parents)})
        firsts, patterns = distinct_patterns(block.codes[members])
        tables, seen = [], np.ones(len(block), np.bool_)
        for pair in sides:
            for side, (child, parents) in zip((1, -1), pair, strict=True):
                family = [*parents, child]
                shape = tuple(context.counts.sizes[family].tolist())
                cells = np.ravel_multi_index(tuple(block.codes[family][:, firsts]), shape)
                tables.append(_Table(cells.astype(np.int64), shape, side))
                seen &= context.observed(block, family)
        rows = block.codes, block.missing, block.row_ids
        return cls(*rows, members, seen, patterns, tuple(tables), finding.obedient is None)

    def strength(self, rows: Flags) -> float:
        """The evidence against the expert on these rows alone. The threshold is 1."""
        tally = self._tally(rows)
        counts = [table.counts(tally) for table in self.tables]
        if self.is_about_link:
            return g_test(counts[0], ()).presence
        states = np.array([each.shape[-1] for each in counts])
        starts = np.cumsum([0, *(each.size for each in counts)])
        flat = np.concatenate([each.ravel() for each in counts])
        tables = Tables(flat, starts, np.diff(starts) // states, states, states * 0)
        context = ScoreContext(max(float(rows.sum()), 1.0), len(self.codes))
        scores = CHECKING_SCORE.of(tables, context)
        return float(scores @ [table.side for table in self.tables]) / THRESHOLD

    def pull(self, rows: Flags) -> Floats:
        """How strongly each row favours the free network, as these rows fit the two."""
        tally = self._tally(rows)
        return self._by_row([table.side * table.log_chances(tally) for table in self.tables])

    def contrast(self, inside: Flags) -> Floats:
        """How much more each row is like those inside than like the others."""
        these, others = self._tally(inside), self._tally(~inside)
        free = [table for table in self.tables if table.side > 0]
        return self._by_row([each.log_chances(these) - each.log_chances(others) for each in free])

    def rows_with(self, variables: Sequence[int], states: Sequence[int]) -> Flags:
        """The rows that conditions on these states select."""
        selected = np.ones(len(self.row_ids), np.bool_)
        for variable, state in zip(variables, states, strict=True):
            found = self.codes[variable] == state
            # An imputed value meets no condition, but a state that means "missing" does.
            if self.missing is not None and not self.missing[variable][found].all():
                found &= ~self.missing[variable]
            selected &= found
        return selected

    def _tally(self, rows: Flags) -> Ints:
        return np.bincount(self.patterns[rows & self.seen], minlength=len(self.tables[0].cells))

    def _by_row(self, terms: list[Floats]) -> Floats:
        return np.where(self.seen, np.sum(terms, axis=0)[self.patterns], 0.0)
