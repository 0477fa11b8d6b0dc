"""Tests the claims of every statement on the rows so far."""

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.search import Strategy
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import ClaimTester
from bandoler_gui.dialogue.contradictions.claims import Claims, as_hard
from bandoler_gui.dialogue.contradictions.expectations import weigh_probabilities
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.free_network import FreeNetwork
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

    def review(self, context: DialogueContext) -> dict[Statement, list[Finding]]:
        """The findings on each statement that data can check."""
        expected = [s for s in context.in_force if isinstance(s, Expect | PriorNetwork)]
        findings: dict[Statement, list[Finding]] = {
            each: weigh_probabilities(each, context, len(expected)) for each in expected
        }
        if not (claims := self._claims_of(context)):
            return findings
        free = self._free_network(context)
        stated = {s: each.to_check(free.adjacent, free.leads) for s, each in claims.items()}
        denied_links = sum(each.denied_links for each in claims.values())
        tester = ClaimTester(context, free, stated, denied_links)
        return findings | {s: list(map(tester.weigh, some)) for s, some in stated.items() if some}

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

    def _free_network(self, context: DialogueContext) -> FreeNetwork:
        setting = tuple(s for s in context.in_force if not is_structural(s))
        space = compile_space(setting, context.scope)
        if self._learner.stale or self._setting != setting:
            effort = Strategy(effort=1.0 if context.finished else 0.5)
            self._learner.search(Biases(space, strategy=effort), context.seed)
            self._setting = setting
        # Where the data leave a direction open, the expert's is as good as any.
        self.free = nearest_equivalent(self._learner.best.dag, context.shown, space, self._scorer)
        return FreeNetwork(self.free, space, self._scorer, context)
