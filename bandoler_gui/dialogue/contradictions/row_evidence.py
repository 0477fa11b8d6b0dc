"""A contradiction row by row, so that it can be weighed again on any part of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from bandoler_gui.counts.patterns import distinct_patterns
from bandoler_gui.counts.tables import Tables
from bandoler_gui.data.encoded.block import Block, join_blocks
from bandoler_gui.dialogue.context import TESTED_ROWS, DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import THRESHOLD
from bandoler_gui.dialogue.contradictions.claims import ClaimKind
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction
from bandoler_gui.dialogue.contradictions.regression_evidence import RegressionEvidence
from bandoler_gui.dialogue.g_test import GTest, g_test
from bandoler_gui.dialogue.measured_rows import spread_over
from bandoler_gui.dialogue.regression_test import REGRESSION, RegressionTest
from bandoler_gui.graphs.dag import Family
from bandoler_gui.scores.catalogue import CHECKING_SCORE
from bandoler_gui.scores.discrete.score import ScoreContext
from bandoler_gui.support.arrays import Codes, Flags, Floats, Ints

# Families that differ: each as the free network has it, and as the expert's does.
_Sides = list[tuple[Family, Family]]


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
class TableEvidence:
    """The evidence of the G-test or of the checking score, on any part of the kept rows."""

    # The variables of the families that differ, and the rows in which all of them were observed.
    members: list[int]
    seen: Flags
    # Each row's pattern of the members' states. There are far fewer patterns than rows to weigh.
    patterns: Ints
    tables: tuple[_Table, ...]
    is_about_link: bool
    variables: int

    @classmethod
    def of(
        cls, sides: _Sides, block: Block, context: DialogueContext, *, is_about_link: bool
    ) -> Self:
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
        return cls(members, seen, patterns, tuple(tables), is_about_link, len(block.codes))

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
        context = ScoreContext(max(float(rows.sum()), 1.0), self.variables)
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

    def _tally(self, rows: Flags) -> Ints:
        return np.bincount(self.patterns[rows & self.seen], minlength=len(self.tables[0].cells))

    def _by_row(self, terms: list[Floats]) -> Floats:
        return np.where(self.seen, np.sum(terms, axis=0)[self.patterns], 0.0)


@dataclass(frozen=True, eq=False)
class RowEvidence:
    """The kept rows, and the test or score that weighs a contradiction on them."""

    codes: Codes
    missing: Flags | None
    row_ids: Ints
    weighing: TableEvidence | RegressionEvidence

    @classmethod
    def of(cls, contradiction: Contradiction, context: DialogueContext) -> Self | None:
        """None where no choice of rows could help: dropping some never makes a link appear."""
        finding = contradiction.finding
        pair, test = finding.claim.pair, finding.test
        if finding.cancellation is not None:
            pair, test = finding.cancellation.pair, finding.cancellation.shown
        elif finding.obedient is None and finding.claim.kind is not ClaimKind.APART:
            return None
        block = join_blocks(context.blocks, context.schema)
        if block.row_ids is None or not len(block):
            return None
        rows = block.codes, block.missing, block.row_ids
        if test is not None and test.method == REGRESSION:
            places = spread_over(len(block), TESTED_ROWS)
            tested = context.measured(block.picked(places), np.ones(len(places)))
            again = RegressionTest(tested, GTest(context.counts), test.floor)
            return cls(*rows, RegressionEvidence(again, places, test.pair or pair, test.given))
        sides: _Sides = []
        if test is not None:
            sides = [((pair[1], (*test.given, pair[0])), (pair[1], test.given))]
        elif finding.obedient is not None:
            pairs = zip(contradiction.free.families, finding.obedient.families, strict=True)
            sides = [each for each in pairs if each[0] != each[1]]
        return cls(*rows, TableEvidence.of(sides, block, context, is_about_link=test is not None))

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
