"""Weighs each claim by what it implies of the rows. The score only proposes what to test."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, reduce
from itertools import pairwise
from operator import add

import numpy as np

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind, Subject
from bandoler_gui.dialogue.contradictions.directions import DirectionTester, Orientation
from bandoler_gui.dialogue.contradictions.error_budget import ErrorBudget
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.free_network import FreeNetwork
from bandoler_gui.dialogue.contradictions.links import (
    LINK_SHOWN,
    WEAK,
    CachedTests,
    Evidence,
    LinkTester,
    Separators,
)
from bandoler_gui.dialogue.independence_test import NEGLIGIBLE, CiTestResult, deviations_of
from bandoler_gui.graphs.dag import Arc, Parents
from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.statements import Believe, Knowledge, Statement, is_structural
from bandoler_gui.network.adjustment import with_latents
from bandoler_gui.support.arrays import Flags

# A direction, or a bound on a link, is supported at this level.
_LEVEL = 0.05
_SHOWN = deviations_of(_LEVEL)
# A link in a triangle, or of fewer deviations than this, is supported only once challenged.
_PLAIN = 6.0


class ClaimTester:
    """A tester of one check's claims.

    A claim is contradicted only by an independence that it implies and a test rejects, by a link
    that it asserts and whose upper bound is negligible, or by needing two effects to cancel.
    """

    def __init__(
        self,
        context: DialogueContext,
        free: FreeNetwork,
        stated: Mapping[Statement, list[Claim]],
        denied_links: int,
        tests: tuple[CachedTests, CachedTests],
    ) -> None:
        """`tests` are the quick and the thorough one."""
        self._context, self._free = context, free
        self._linked: set[Arc] = set()
        # For each way that a link is said to point, the hard statements that say so.
        self._directed: dict[Arc, list[Statement]] = defaultdict(list)
        for statement, claims in stated.items():
            for claim in claims:
                if claim.kind is ClaimKind.LINKED:
                    self._linked |= {claim.pair, claim.pair[::-1]}
                elif claim.arc is not None and not isinstance(statement, Believe):
                    self._directed[claim.arc].append(statement)
        claimed = {claim for claims in stated.values() for claim in claims}
        counts = Counter({Subject.NO_LINK: denied_links, Subject.LINK: len(self._linked) // 2})
        counts[Subject.LINK] += sum(claim.kind is ClaimKind.PATH for claim in claimed)
        counts[Subject.DIRECTION] = len({c.arc for c in claimed if c.arc and free.joins(*c.arc)})
        self._budget = ErrorBudget(counts, context.finished, lambda: free.faint_share)
        self._quick, self._thorough = tests
        self._separators = Separators(free.dag)
        space, terms = context.biases.space, context.schema.terms
        self._never_leads = _never_leads(space)
        self._links = LinkTester(
            self._quick,
            self._separators,
            Separators(context.shown),
            self._never_leads,
            with_latents(space.causal_part(context.shown), space.confounded)
            if space.confounded
            else None,
            frozenset(variable for variable, own in enumerate(terms) if own.is_tied),
        )
        self._thorough_links = replace(self._links, test=self._thorough)
        self._findings: dict[Claim, Finding] = {}

    def weigh(self, claim: Claim) -> Finding:
        if claim not in self._findings:
            match claim.kind:
                case ClaimKind.LINKED:
                    self._findings[claim] = self._asserted_link(claim)
                case ClaimKind.APART:
                    self._findings[claim] = self._denied_link(claim)
                case _:
                    self._findings[claim] = self._direction(claim)
        return self._findings[claim]

    def _asserted_link(self, claim: Claim) -> Finding:
        presence = self._supporting_links.presence(claim.pair)
        first, second = map(self._separators.neighbours, claim.pair)
        is_drawn = claim.second in first
        is_plain = is_drawn and presence.deviations >= _PLAIN and not first & second
        if presence.deviations >= LINK_SHOWN and not is_plain:
            presence = self._supporting_links.challenged(claim.pair)
        if presence.deviations >= LINK_SHOWN or is_drawn:
            return self._support(claim, presence)
        leaning = self._budget.to_lean(Subject.LINK)
        # The quick test may have missed a cause that acts only together with another.
        for links in (self._links, self._thorough_links):
            if links.absence(claim.pair).deviations < leaning or links.is_in_doubt(claim.pair):
                return self._support(claim, presence)
        absence = self._thorough_links.absence(claim.pair, self._budget.negligible)
        return (
            self._missing(claim, absence)
            if absence.test.is_quiet
            else self._support(claim, presence)
        )

    def _support(self, claim: Claim, presence: Evidence) -> Finding:
        """The support for a link, and the rows that would show it or else rule it out."""
        test = presence.test
        if presence.deviations >= _SHOWN:
            needed = self._rows_needed(test, test.information, LINK_SHOWN)
        else:
            needed = self._rows_needed(test, NEGLIGIBLE, self._budget.to_contradict(Subject.LINK))
        return Finding(claim, presence.deviations / LINK_SHOWN, rows_needed=needed, test=test)

    def _missing(self, claim: Claim, absence: Evidence) -> Finding:
        """The case against a link that is less than weak, and may be negligible."""
        evidence = -absence.deviations / self._budget.to_contradict(Subject.LINK)
        return Finding(claim, evidence, absence.deviations**2, leans=True, test=absence.test)

    def _denied_link(self, claim: Claim) -> Finding:
        presence, leaning = self._links.presence(claim.pair), self._budget.to_lean(Subject.NO_LINK)
        if presence.deviations >= leaning or self._free.dag.adjacent(*claim.pair):
            presence = self._thorough_links.challenged(claim.pair)
        if presence.deviations < leaning:
            return self._unlinked(claim, self._links.absence(claim.pair), presence)
        deviations = self._budget.to_contradict(Subject.NO_LINK)
        alone = replace(self._thorough_links, never_leads=None).challenged(claim.pair).deviations
        stands_alone = alone >= (deviations if presence.deviations >= deviations else leaning)
        return Finding(
            claim,
            -presence.deviations / deviations,
            presence.test.excess / 2,
            leans=True,
            test=presence.test,
            premises=() if stands_alone else self._ruling_out(claim.pair),
        )

    def _unlinked(self, claim: Claim, absence: Evidence, presence: Evidence) -> Finding:
        """The support for a denial, from there being no link to speak of."""
        if presence.deviations >= LINK_SHOWN or self._free.dag.adjacent(*claim.pair):
            return Finding(claim, 0.0, test=presence.test)
        needed = self._rows_needed(absence.test, WEAK, _SHOWN)
        return Finding(claim, absence.deviations / _SHOWN, rows_needed=needed, test=absence.test)

    def _direction(self, claim: Claim) -> Finding:
        assert claim.arc is not None
        tail, head = claim.arc
        is_direct = claim.kind in (ClaimKind.ARC, ClaimKind.NO_ARC)
        is_adjacent = self._free.dag.adjacent(tail, head)
        if not (is_adjacent if is_direct else self._free.joins(tail, head)):
            return self._undrawn(claim)
        backwards, forwards = self._free.path(head, tail), self._free.path(tail, head)
        test = self._links.presence(claim.pair).test if is_adjacent else self._quick(claim.pair, ())
        is_excused = self._context.biases.space.shares_cause[tail, head]
        against = self._against(claim, backwards) if backwards and not is_excused else None
        if against is not None and against.leans:
            return replace(against, test=test)
        if claim.kind is ClaimKind.ARC and self._never_leads[head, tail]:
            return Finding(claim, 1.0, test=test)
        if (found := self._along(forwards, self._supporting)) is None:
            return replace(against or Finding(claim, 0.0), is_tied=True, test=test)
        evidence = min(deviations_of(found.chance) / _SHOWN, 2.0)
        return Finding(claim, evidence, is_tied=evidence < 1, test=test)

    def _against(self, claim: Claim, path: tuple[int, ...]) -> Finding | None:
        """The case that the link or path runs as given, which is against the claim."""
        deviations = self._budget.to_contradict(Subject.DIRECTION)
        alone, assuming = self._accusing
        found = self._along(path, alone)
        if found is None or deviations_of(found.chance) < deviations:
            joint = self._along(path, assuming)
            if joint is not None and (found is None or deviations_of(joint.chance) >= deviations):
                found = joint
        if found is None:
            return None
        presence = deviations_of(found.chance)
        if presence >= (leaning := self._budget.to_lean(Subject.DIRECTION)):
            # A direction means nothing without its link.
            links = replace(self._thorough_links, never_leads=None)
            presence = min(
                presence, *(links.challenged(step).deviations for step in pairwise(path))
            )
        premises = (s for arc in found.assumed if arc != claim.arc for s in self._directed[arc])
        return Finding(
            claim,
            -presence / deviations,
            found.nats,
            presence >= leaning,
            opposite=found,
            premises=tuple(dict.fromkeys(premises)),
        )

    def _undrawn(self, claim: Claim) -> Finding:
        """For a pair that the data's network does not join in the way that the claim is about."""
        if claim.kind is ClaimKind.ARC:
            return Finding(claim, float(self._never_leads[claim.second, claim.first]), is_tied=True)
        if claim.kind is ClaimKind.NO_ARC:
            presence, absence = self._links.presence(claim.pair), self._links.absence(claim.pair)
        else:
            bare = self._quick(claim.pair, ())
            presence, absence = Evidence(bare.presence, bare), Evidence(bare.below(WEAK), bare)
        if presence.deviations >= LINK_SHOWN:
            return Finding(claim, 0.0, is_tied=True, test=presence.test)
        if claim.is_denial:
            return self._unlinked(claim, absence, presence)
        # A long path may leave its ends all but independent.
        first, second = (with_ancestors(self._free.dag, [end]) for end in claim.pair)
        bare = self._thorough(claim.pair, ())
        if first & second or bare.below(WEAK) < self._budget.to_lean(Subject.LINK):
            return self._support(claim, presence)
        return self._missing(claim, Evidence(bare.below(self._budget.negligible), bare))

    def _along(self, path: tuple[int, ...], tester: DirectionTester) -> Orientation | None:
        steps = [tester.orientation(step) for step in pairwise(path)]
        found = [step for step in steps if step is not None]
        return reduce(add, found) if steps and len(found) == len(steps) else None

    @cached_property
    def _supporting_links(self) -> LinkTester:
        """The floor for misfit guards against accusing. For support, a weak link is enough."""

        def test(pair: Arc, given: Parents) -> CiTestResult:
            result = self._quick(pair, given)
            return replace(result, floor=WEAK / 2) if result.faintest > WEAK else result

        return replace(self._links, test=CachedTests(test, self._free.poll_cancel))

    @cached_property
    def _supporting(self) -> DirectionTester:
        return self._direction_tester(self._quick, _LEVEL)

    @cached_property
    def _accusing(self) -> tuple[DirectionTester, DirectionTester]:
        """A tester by the rows alone, and one that takes the other stated directions as true."""
        level = self._budget.level(Subject.DIRECTION)
        alone = replace(self._direction_tester(self._thorough, level), checks=self._budget.checks)
        return alone, replace(alone, assumed=set(self._directed))

    def _direction_tester(self, test: CachedTests, enough: float) -> DirectionTester:
        free, hidden = self._free, self._context.biases.space.confounded
        linked = {*self._linked, *hidden, *(pair[::-1] for pair in hidden)}
        return DirectionTester(
            test, self._separators, free.compelled, linked, free.experiment, enough
        )

    def _rows_needed(self, test: CiTestResult, information: float, deviations: float) -> float:
        usable = test.rows / max(self._free.weight, 1.0)
        return test.rows_to_show(information, deviations) / min(max(usable, 0.1), 1.0)

    def _ruling_out(self, pair: Arc) -> Knowledge:
        """The statements by which a neighbour of the pair can be a cause of neither."""
        context, never = self._context, self._never_leads
        near = set().union(*map(self._separators.neighbours, pair)).difference(pair)
        others = [v for v in near if never[v, list(pair)].all()]
        return tuple(
            statement
            for statement in filter(is_structural, context.in_force)
            if _never_leads(compile_space([statement], context.scope))[np.ix_(others, pair)].any()
        )


def _never_leads(space: ModelSpace) -> Flags:
    """`result[a, b]`: an order, or a ban on all causes or all effects, keeps a from causing b."""
    on_causes = replace(space, forbidden=tuple(ban for ban in space.forbidden if ban.causal))
    banned = on_causes.banned | np.eye(space.size, dtype=np.bool_)
    is_root, is_leaf = banned.all(axis=0, keepdims=True), banned.all(axis=1, keepdims=True)
    never: Flags = space.barred | is_root | is_leaf
    return never
