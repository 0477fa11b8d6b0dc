"""Follows each statement's standing over time, and prompts for those that the data contradict."""

from collections import defaultdict
from dataclasses import replace
from math import floor, log10

from bandoler_gui.dialogue.context import Situation
from bandoler_gui.dialogue.contradictions.answers import answers_to
from bandoler_gui.dialogue.contradictions.claims import Claim, Finding, Kind
from bandoler_gui.dialogue.contradictions.contradiction import (
    Objection,
    prompt_for,
    what_the_data_show,
)
from bandoler_gui.dialogue.contradictions.statement_checker import Judgement, Reviewer
from bandoler_gui.dialogue.prompts import Prompt, Standing, Status
from bandoler_gui.knowledge.statements import Believe, Forbid, Knowledge, Statement
from bandoler_gui.scores.discrete.table_scorer import Scorer

_MOST_POINTS = 100


class Contradictions:
    MEMORY = ("_reviewer",)

    def __init__(self, scorer: Scorer) -> None:
        self._reviewer = Reviewer(scorer)
        # By what a statement says, so that a note or a change of standing keeps its history.
        self.standings: dict[Statement, Standing] = {}

    def standing(self, statement: Statement) -> Standing | None:
        return self.standings.get(_key(statement))

    def check(self, situation: Situation) -> list[Prompt]:
        """One prompt for each pair at fault, the weightiest first."""
        standings = {_key(s): old for s in situation.knowledge if (old := self.standing(s))}
        causes: dict[object, dict[Statement, Judgement]] = defaultdict(dict)
        for statement, judgement in self._reviewer.review(situation).items():
            standing = standings[_key(statement)] = self._followed(statement, judgement, situation)
            if standing.status is Status.CONTRADICTED:
                claim = judgement.finding.claim
                subject = (claim.second,) if claim.kind is Kind.CHANCES else frozenset(claim.pair)
                causes[subject][statement] = judgement
        self.standings = standings
        objections = []
        for group in causes.values():
            # Evidence about a link is firmer than about a direction, so it speaks for its group.
            found = min(
                (j.finding for j in group.values()),
                key=lambda f: (f.obedient is not None, f.evidence),
            )
            objection = Objection(
                tuple(group), _as_stated(found, tuple(group), situation), self._reviewer.free
            )
            if not situation.is_settled(objection.topic(situation), found.nats):
                objections.append(objection)
        objections.sort(key=lambda objection: objection.finding.evidence)
        return [prompt_for(each, answers_to(each, situation), situation) for each in objections]

    def _followed(
        self, statement: Statement, judgement: Judgement, situation: Situation
    ) -> Standing:
        status, finding, old = judgement.status, judgement.finding, self.standing(statement)
        past = [point for point in (old.evidence if old else ()) if point[0] < situation.rows]
        # A narrow verdict that the last check gave no hint of waits for the next one.
        is_sudden = bool(past) and past[-1][1] > -0.5 and finding.evidence > -2
        if status is Status.CONTRADICTED and is_sudden and not situation.finished:
            status, finding = Status.UNCHECKED, replace(finding, rows_needed=None)
        remark, needed = "", None
        if status is Status.CONTRADICTED and statement.fact:
            objection = Objection((statement,), finding, self._reviewer.free)
            status, remark = Status.TENSION, what_the_data_show(objection, situation)
        if status is Status.UNCHECKED:
            rows = max(finding.rows_needed or 0.0, 1.5 * situation.counts.weight, 10.0)
            needed = int(round(rows, 1 - floor(log10(rows))))
        past = past[::2] if len(past) >= _MOST_POINTS else past
        return Standing(status, needed, (*past, (situation.rows, finding.evidence)), remark)


def _as_stated(finding: Finding, statements: Knowledge, situation: Situation) -> Finding:
    """A pair that is kept apart is told in the order in which the expert named it."""
    claim, statement = finding.claim, statements[0]
    if claim.kind is not Kind.APART or not isinstance(statement, Forbid | Believe):
        return finding
    is_turned = claim.first not in situation.scope.numbers(statement.first)
    return replace(finding, claim=Claim(claim.kind, *claim.pair[::-1])) if is_turned else finding


def _key(statement: Statement) -> Statement:
    return replace(statement, fact=False, note="", enabled=True)
