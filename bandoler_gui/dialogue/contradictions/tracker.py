"""Follows each statement's status over time, and prompts for those that the data contradict."""

from collections import defaultdict
from dataclasses import replace
from math import floor, log10

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.answers import answers_to
from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind, Finding
from bandoler_gui.dialogue.contradictions.contradiction import (
    Contradiction,
    prompt_for,
    what_the_data_show,
)
from bandoler_gui.dialogue.contradictions.statement_checker import Judgement, StatementChecker
from bandoler_gui.dialogue.prompts import Prompt, StatementCheck, Status
from bandoler_gui.knowledge.statements import Believe, Forbid, Knowledge, Statement
from bandoler_gui.scores.scorer import Scorer

_MOST_POINTS = 100


class ContradictionTracker:
    """The history of each statement's checks, from which contradictions are raised."""

    STATE_FIELDS = ("_by_tables", "_by_regressions")

    def __init__(self, of_tables: Scorer, of_regressions: Scorer) -> None:
        # A new column or learner can change which of the two a study needs.
        self._by_tables = StatementChecker(of_tables)
        self._by_regressions = StatementChecker(of_regressions)
        # By what a statement says, so that a note or making it a fact keeps its history.
        self.statement_checks: dict[Statement, StatementCheck] = {}

    def statement_check(self, statement: Statement) -> StatementCheck | None:
        return self.statement_checks.get(_key(statement))

    def check(self, context: DialogueContext) -> list[Prompt]:
        """One prompt for each pair at fault, the weightiest first."""
        checks = {_key(s): old for s in context.knowledge if (old := self.statement_check(s))}
        causes: dict[object, dict[Statement, Judgement]] = defaultdict(dict)
        for statement, judgement in self._checker(context).review(context).items():
            check = checks[_key(statement)] = self._next_check(statement, judgement, context)
            if check.status is Status.CONTRADICTED:
                claim = judgement.finding.claim
                subject = claim.second if claim.kind is ClaimKind.CHANCES else frozenset(claim.pair)
                causes[subject][statement] = judgement
        self.statement_checks = checks
        contradictions = []
        for group in causes.values():
            # Evidence about a link is firmer than about a direction, so it speaks for its group.
            findings, statements = [each.finding for each in group.values()], tuple(group)
            found = min(findings, key=lambda f: (f.obedient is not None, f.evidence))
            stated = _as_stated(found, statements, context)
            contradiction = Contradiction(statements, stated, self._checker(context).free)
            if not context.is_settled(contradiction.topic(context), found.nats):
                contradictions.append(contradiction)
        contradictions.sort(key=lambda contradiction: contradiction.finding.evidence)
        return [prompt_for(each, answers_to(each, context), context) for each in contradictions]

    def _checker(self, context: DialogueContext) -> StatementChecker:
        return self._by_regressions if context.has_regressions else self._by_tables

    def _next_check(
        self, statement: Statement, judgement: Judgement, context: DialogueContext
    ) -> StatementCheck:
        status, finding, old = judgement.status, judgement.finding, self.statement_check(statement)
        past = [point for point in (old.evidence if old else ()) if point[0] < context.rows]
        # A borderline result that the last check gave no hint of must appear at the next too.
        is_sudden = bool(past) and past[-1][1] > -0.5 and finding.evidence > -2
        if status is Status.CONTRADICTED and is_sudden and not context.finished:
            status, finding = Status.UNCHECKED, replace(finding, rows_needed=None)
        remark, needed = "", None
        if status is Status.CONTRADICTED and statement.fact:
            contradiction = Contradiction((statement,), finding, self._checker(context).free)
            status, remark = Status.TENSION, what_the_data_show(contradiction, context)
        if status is Status.UNCHECKED:
            rows = max(finding.rows_needed or 0.0, 1.5 * context.counts.weight, 10.0)
            needed = int(round(rows, 1 - floor(log10(rows))))
        past = past[::2] if len(past) >= _MOST_POINTS else past
        return StatementCheck(status, needed, (*past, (context.rows, finding.evidence)), remark)


def _as_stated(finding: Finding, statements: Knowledge, context: DialogueContext) -> Finding:
    """A pair that is kept apart is told in the order in which the expert named it."""
    claim, statement = finding.claim, statements[0]
    if claim.kind is not ClaimKind.APART or not isinstance(statement, Forbid | Believe):
        return finding
    is_turned = claim.first not in context.scope.numbers(statement.first)
    return replace(finding, claim=Claim(claim.kind, *claim.pair[::-1])) if is_turned else finding


def _key(statement: Statement) -> Statement:
    return replace(statement, fact=False, note="", enabled=True)
