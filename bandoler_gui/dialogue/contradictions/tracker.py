"""Follows each statement's status over time, and prompts for those that the data contradict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import floor, log10

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.answers import answers_to
from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction, prompt_for
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.reasons import what_the_data_show
from bandoler_gui.dialogue.contradictions.statement_checker import StatementChecker
from bandoler_gui.dialogue.contradictions.verdicts import by_pair, verdict_on
from bandoler_gui.dialogue.prompts import Prompt, StatementCheck, Status
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.statements import Believe, Forbid, Statement
from bandoler_gui.scores.scorer import Scorer

_MOST_POINTS = 100
# A statement has at most so many prompts open. Its other disputes follow as these are answered.
_MOST_OPEN = 5
# Beyond so many verdicts, a denial that the data do not object to goes without a size.
_MOST_SIZES = 100
# The objections that raise no prompt, and so are told in a remark.
_QUIET = (Status.TENSION, Status.OVERRULED, Status.LEANING)
_Findings = Mapping[Statement, dict[Claim, Finding]]


class ContradictionTracker:
    """The history of each statement's checks, from which contradictions are raised."""

    STATE_FIELDS = ("_checker",)

    def __init__(self, scorer: Scorer) -> None:
        self._checker = StatementChecker(scorer)
        # By what a statement says, so that a note or making it a fact keeps its history.
        self.statement_checks: dict[Statement, StatementCheck] = {}

    def statement_check(self, statement: Statement) -> StatementCheck | None:
        return self.statement_checks.get(_key(statement))

    def check(self, context: DialogueContext, *, briskly: bool = False) -> list[Prompt]:
        """One prompt for each pair at fault, the weightiest first. Sizes wait if `briskly`."""
        findings = {s: by_pair(found) for s, found in self._checker.review(context).items()}
        are_few = sum(map(len, findings.values())) <= _MOST_SIZES
        checks = {}
        for statement in context.knowledge:
            old = self.statement_checks.get(key := _key(statement))
            if found := findings.get(statement):
                check = _next_check(statement, found, old, context)
                verdicts = []
                for claim, finding in found.items():
                    status = _status(statement, finding, context)
                    sized = not briskly and (are_few or finding.leans or not claim.is_denial)
                    verdicts.append(verdict_on(claim, finding, status, context, sized=sized))
                checks[key] = replace(check, verdicts=tuple(verdicts))
            elif old is not None:
                checks.setdefault(key, old)
        self.statement_checks = checks
        contradictions = _contradictions(findings, self._checker.free, context)
        return [prompt_for(each, answers_to(each, context), context) for each in contradictions]


def _next_check(
    statement: Statement,
    findings: dict[Claim, Finding],
    old: StatementCheck | None,
    context: DialogueContext,
) -> StatementCheck:
    """A statement stands as its weakest claim does."""
    statuses = [(_status(statement, each, context), each) for each in findings.values()]
    status, weakest = min(statuses, key=lambda pair: pair[0] is not Status.CONTRADICTED)
    remark, needed = what_the_data_show(weakest, context) if status in _QUIET else "", None
    if status is Status.UNCHECKED:
        unsure = (each.rows_needed or 0.0 for standing, each in statuses if standing is status)
        rows = max(*unsure, 1.5 * context.counts.weight, 10.0)
        needed = int(round(rows, 1 - floor(log10(rows))))
    past = [point for point in (old.evidence if old else ()) if point[0] < context.rows]
    past = past[::2] if len(past) >= _MOST_POINTS else past
    return StatementCheck(status, needed, (*past, (context.rows, weakest.evidence)), remark)


def _status(statement: Statement, finding: Finding, context: DialogueContext) -> Status:
    if finding.status is not Status.CONTRADICTED:
        return finding.status
    if isinstance(statement, Believe) and _has_given_way(finding.claim, context):
        return Status.OVERRULED
    return Status.TENSION if statement.fact else Status.CONTRADICTED


def _has_given_way(claim: Claim, context: DialogueContext) -> bool:
    """Whether the network goes against a belief, and there is nothing to tell the expert.

    That is so of a mere doubt, and of a belief whose dispute they have already answered.
    """
    dag, names = context.shown, sorted(context.scope.names[v] for v in claim.pair)
    is_drawn = claim.first in dag.parents[claim.second] if claim.arc else dag.adjacent(*claim.pair)
    is_known = claim.is_denial or context.is_settled(("contradiction", *names), 0.0)
    return is_known and is_drawn == claim.is_denial


def _contradictions(
    findings: _Findings, free: Dag, context: DialogueContext
) -> Iterator[Contradiction]:
    disputes: dict[object, dict[Statement, Finding]] = defaultdict(dict)
    for statement, found in findings.items():
        for finding in found.values():
            if _status(statement, finding, context) in (Status.CONTRADICTED, Status.TENSION):
                claim = finding.claim
                subject = claim.second if claim.kind is ClaimKind.CHANCES else frozenset(claim.pair)
                disputes[subject].setdefault(statement, finding)
    contradictions = []
    # A fact raises nothing, but is named beside any other statement that claims the same.
    for group in (each for each in disputes.values() if not all(s.fact for s in each)):
        statements = tuple(sorted(group, key=lambda statement: statement.fact))
        finding = min((group[s] for s in statements if not s.fact), key=_firmness)
        premises = tuple(each for each in finding.premises if each not in group)
        finding = replace(
            finding, claim=_as_stated(finding.claim, statements[0], context), premises=premises
        )
        contradictions.append(Contradiction(statements, finding, free))
    opened: Counter[Statement] = Counter()
    for each in sorted(contradictions, key=lambda contradiction: _firmness(contradiction.finding)):
        if not context.is_settled(each.topic(context), each.finding.nats):
            opened[each.statements[0]] += 1
            if opened[each.statements[0]] <= _MOST_OPEN:
                yield each


def _firmness(finding: Finding) -> tuple[bool, bool, float]:
    """What needs no other statement comes first, and then links before directions."""
    return bool(finding.premises), finding.opposite is not None, finding.evidence


def _as_stated(claim: Claim, statement: Statement, context: DialogueContext) -> Claim:
    """A pair that is kept apart is told in the order in which the expert named it."""
    if claim.kind is not ClaimKind.APART or not isinstance(statement, Forbid | Believe):
        return claim
    is_turned = claim.first not in context.scope.numbers(statement.first)
    return Claim(claim.kind, claim.second, claim.first) if is_turned else claim


def _key(statement: Statement) -> Statement:
    is_bare = statement.enabled and not (statement.fact or statement.note)
    return statement if is_bare else replace(statement, fact=False, note="", enabled=True)
