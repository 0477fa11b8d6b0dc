"""Judges every statement on the rows so far."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

import networkx as nx

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.search import Strategy
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import ClaimTester
from bandoler_gui.dialogue.contradictions.claims import (
    Claim,
    ClaimKind,
    Finding,
    as_hard,
    claims_of,
)
from bandoler_gui.dialogue.contradictions.expectations import weigh_probabilities
from bandoler_gui.dialogue.contradictions.regression_claims import RegressionClaimTester
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.statements import (
    Expect,
    HiddenCause,
    Knowledge,
    PriorNetwork,
    Statement,
    is_structural,
)
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.scores.scorer import Scorer

# A search is made for only so many of one statement's disputed directions.
_MOST_SEARCHES = 3
# A statement about many directions has as many chances to be unlucky, so its threshold is higher.
_LENIENCY = 0.5
_DIRECTIONS = (ClaimKind.ARC, ClaimKind.NO_ARC, ClaimKind.PATH, ClaimKind.NO_PATH)


@dataclass(frozen=True)
class Judgement:
    """A statement's status at one check."""

    status: Status
    # The finding that decides it.
    finding: Finding


class StatementChecker:
    """A checker of statements against the network that the data alone prefer.

    It always uses `lattice`, since a weaker search would blame its own errors on the expert.
    """

    STATE_FIELDS = ("_learner", "_setting", "free")

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._learner = Lattice(scorer)
        self._setting: Knowledge | None = None
        # The network that the data alone prefer.
        self.free = Dag.empty(0)

    def review(self, context: DialogueContext) -> dict[Statement, Judgement]:
        """A judgement on each statement that data can check."""
        scope, in_force = context.scope, context.in_force
        hard = {s: tested for s in in_force if (tested := as_hard(s, scope)) is not None}
        judgements: dict[Statement, Judgement] = {
            statement: _judgement_of(weigh_probabilities(statement, context))
            for statement in in_force
            if isinstance(statement, Expect | PriorNetwork)
        }
        if not hard:
            return judgements
        tester = self._tester(context)
        hidden = [statement for statement in in_force if isinstance(statement, HiddenCause)]
        tied: dict[Claim, Statement] = {}
        for statement, tested in hard.items():
            space = compile_space([tested, *hidden], scope)
            claims = list(claims_of(space, tester.free, tester.leads))
            if findings := list(_findings(claims, tester)):
                judgements[statement] = _judgement_of(findings)
            if tested is statement:
                tied |= {found.claim: statement for found in findings if found.is_tied}
        for finding, statements in _joint_contradictions(tied, tester):
            for statement in statements:
                if judgements[statement].status is not Status.CONTRADICTED:
                    judgements[statement] = Judgement(Status.CONTRADICTED, finding)
        return judgements

    def _tester(self, context: DialogueContext) -> ClaimTester:
        setting = tuple(s for s in context.in_force if not is_structural(s))
        space = compile_space(setting, context.scope)
        if self._learner.stale or self._setting != setting:
            effort = Strategy(effort=1.0 if context.finished else 0.5)
            self._learner.search(Biases(space, strategy=effort), context.seed)
            self._setting = setting
        kind = RegressionClaimTester if context.has_regressions else ClaimTester
        tester = kind(context, self._scorer, self._learner, space)
        self.free = tester.free
        return tester


def _findings(claims: list[Claim], tester: ClaimTester) -> Iterator[Finding]:
    disputed = [claim for claim in claims if tester.is_disputed(claim)]
    # A path is against the order only if one of its arcs is, so arcs come first.
    disputed.sort(key=lambda claim: not tester.free.adjacent(*claim.pair))
    leniency = 1 + _LENIENCY * log(max(sum(claim.kind in _DIRECTIONS for claim in claims), 1))
    for claim in disputed[:_MOST_SEARCHES]:
        finding = tester.weigh(claim)
        yield replace(finding, evidence=finding.evidence / leniency)
    passed_over = set(disputed)
    yield from (tester.weigh(claim) for claim in claims if claim not in passed_over)


def _judgement_of(findings: list[Finding]) -> Judgement:
    """A statement's judgement, which is that of its weakest claim."""
    worst = min(findings, key=lambda finding: finding.evidence)
    if worst.evidence <= -1:
        return Judgement(Status.CONTRADICTED, worst)
    if unsure := [f for f in findings if f.evidence < 1 and not f.is_tied]:
        needed = max(finding.rows_needed or 0.0 for finding in unsure)
        weakest = min(unsure, key=lambda finding: finding.evidence)
        return Judgement(Status.UNCHECKED, replace(weakest, rows_needed=needed or None))
    return Judgement(Status.UNDIRECTED if worst.is_tied else Status.SUPPORTED, worst)


def _joint_contradictions(
    tied: dict[Claim, Statement], tester: ClaimTester
) -> Iterator[tuple[Finding, Knowledge]]:
    """Directions that each cost nothing may together make a common effect that the data deny."""
    free = tester.free
    undecided = nx.Graph([arc for arc in free.arcs if arc not in tester.compelled])
    part_of = {v: min(part) for part in nx.connected_components(undecided) for v in part}
    parts: dict[int, list[Claim]] = defaultdict(list)
    for claim in tied:
        if undecided.has_edge(*claim.pair):
            parts[part_of[claim.first]].append(claim)
    for claims in parts.values():
        # The free network is turned towards the shown one, which obeys them all.
        met = [
            (c.first in free.parents[c.second]) == (c.kind in (ClaimKind.ARC, ClaimKind.PATH))
            for c in claims
        ]
        if len(claims) < 2 or all(met) or (finding := tester.cost(claims)).evidence > -1:
            continue
        for claim in claims[: 2 * _MOST_SEARCHES]:
            rest = [other for other in claims if other != claim]
            if len(rest) > 1 and (smaller := tester.cost(rest)).evidence <= -1:
                claims, finding = rest, smaller
        yield finding, tuple(dict.fromkeys(tied[claim] for claim in claims))
