"""Tests the claims of every statement on the rows so far."""

from itertools import compress

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.search import Strategy
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import ClaimTester
from bandoler_gui.dialogue.contradictions.claims import Claims, as_hard
from bandoler_gui.dialogue.contradictions.directions import shields_a_triple
from bandoler_gui.dialogue.contradictions.expectations import weigh_probabilities
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.free_network import FreeNetwork, arc_gains
from bandoler_gui.dialogue.contradictions.links import CachedTests
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.statements import (
    Expect,
    Group,
    HiddenCause,
    Knowledge,
    PriorNetwork,
    Statement,
    is_structural,
)
from bandoler_gui.learners.base.nearest_equivalent import nearest_equivalent
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.scores.scorer import Scorer

_SEARCH = Strategy(effort=0.5)
# Evidence that comes this near to a contradiction is looked at again, after a search.
_AMISS = -0.7
_Findings = dict[Statement, list[Finding]]


class StatementChecker:
    """A checker of statements, which keeps the network that the data alone prefer.

    It always uses `lattice`, since a weaker search would blame its own errors on the expert.
    """

    STATE_FIELDS = ("_learner", "_setting", "free")

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._learner = Lattice(scorer)
        self._setting: Knowledge | None = None
        self.free = Dag.empty(0)
        # Each statement's claims, and all else that they depend on.
        self._claims: tuple[object, dict[Statement, Claims | None]] = None, {}

    def review(self, context: DialogueContext) -> _Findings:
        """The findings on each statement that data can check."""
        expected = [s for s in context.in_force if isinstance(s, Expect | PriorNetwork)]
        findings: _Findings = {
            each: weigh_probabilities(each, context, len(expected)) for each in expected
        }
        claims = self._claims_of(context)
        return findings | self._findings(claims, context) if claims else findings

    def _findings(self, claims: dict[Statement, Claims], context: DialogueContext) -> _Findings:
        setting = tuple(s for s in context.in_force if not is_structural(s))
        space, poll_cancel = compile_space(setting, context.scope), self._scorer.poll_cancel
        quick = CachedTests(context.independence_test.screen, poll_cancel)
        thorough = CachedTests(context.independence_test.test, poll_cancel)
        denied_links = sum(each.denied_links for each in claims.values())

        def findings_on(dag: Dag) -> _Findings:
            self.free, free = dag, FreeNetwork(dag, space, self._scorer, context)
            stated = {s: each.to_check(free.adjacent, free.leads) for s, each in claims.items()}
            tester = ClaimTester(context, free, stated, denied_links, (quick, thorough))
            return {s: list(map(tester.weigh, some)) for s, some in stated.items() if some}

        # A search is dear. Until the last row, the shown network stands in while nothing is amiss.
        has_end_ahead = not context.finished and context.counts.expected_rows > context.rows
        may_stand_in = has_end_ahead and not context.biases.data.interventions
        if may_stand_in and not shields_a_triple(
            context.shown, context.biases.space.allowed, quick
        ):
            found = findings_on(self._without_imposed_arcs(context))
            if all(finding.evidence > _AMISS for some in found.values() for finding in some):
                return found
        if self._learner.stale or self._setting != setting:
            self._learner.search(Biases(space, strategy=_SEARCH), context.seed)
            self._setting = setting
        # Where the data leave a direction open, the expert's is as good as any.
        best = self._learner.best.dag
        return findings_on(nearest_equivalent(best, context.shown, space, self._scorer))

    def _without_imposed_arcs(self, context: DialogueContext) -> Dag:
        """The shown network, less the required links that do not pay for themselves."""
        shown, space = context.shown, context.biases.space
        imposed = [
            (a, b) for a, b in shown.arcs if space.is_required[b, a] or a in space.partners[b]
        ]
        idle = set(compress(imposed, arc_gains(shown, imposed, self._scorer) < 0))
        return Dag.from_arcs(len(shown), set(shown.arcs) - idle)

    def _claims_of(self, context: DialogueContext) -> dict[Statement, Claims]:
        scope, in_force = context.scope, context.in_force
        hidden = [statement for statement in in_force if isinstance(statement, HiddenCause)]
        key = scope.names, hidden, [s for s in context.knowledge if isinstance(s, Group)]
        known = self._claims[1] if self._claims[0] == key else {}

        def compiled(statement: Statement) -> Claims | None:
            tested = as_hard(statement, scope)
            return Claims.of(compile_space([tested, *hidden], scope)) if tested else None

        self._claims = key, {s: known[s] if s in known else compiled(s) for s in in_force}
        return {s: claims for s, claims in self._claims[1].items() if claims is not None}
