"""Turns findings into the verdicts on pairs that the expert sees."""

from collections.abc import Iterable

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.reasons import size_of, statistics_of
from bandoler_gui.dialogue.prompts import Status, Verdict


def by_pair(findings: Iterable[Finding]) -> dict[Claim, Finding]:
    """The weakest finding on each pair. A required arc's link and direction become one "arc"."""
    findings = sorted(findings, key=lambda finding: finding.standing)
    arcs = {each.claim.pair for each in findings if each.claim.kind is ClaimKind.ARC}
    weakest: dict[Claim, Finding] = {}
    for finding in findings:
        claim = finding.claim
        if claim.kind is ClaimKind.LINKED and claim.pair in arcs:
            claim = Claim(ClaimKind.ARC, *claim.pair)
        weakest.setdefault(claim, finding)
    return weakest


def verdict_on(
    claim: Claim, finding: Finding, status: Status, context: DialogueContext, *, sized: bool
) -> Verdict:
    """The verdict, with the size of the pair's link if `sized`."""
    first, second = (context.scope.names[variable] for variable in claim.pair)
    return Verdict(
        claim.kind.value,
        first,
        second,
        status,
        size_of(finding, context) if sized else None,
        finding.test.p_value if finding.test and finding.test.dof else None,
        statistics_of(finding, context.scope.names),
    )
