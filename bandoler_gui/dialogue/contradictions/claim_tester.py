"""Weighs claims against the network that the data alone prefer."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import cast

import networkx as nx

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.feasible_network import find_witness
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.biases.search import Strategy
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind, Finding
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.graphs.reachability import path_matrix
from bandoler_gui.learners.base.nearest_equivalent import nearest_equivalent
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.scores.scorer import Demand, Scorer
from bandoler_gui.support.arrays import Flags

# A direction is contradicted when obeying it costs this many nats of the `CHECKING` score.
THRESHOLD = 18.0
# A link must also show this many deviations given each other set that could explain it.
ELSEWHERE = 2.0
_NEARBY = Strategy(effort=0.5)


class ClaimTester:
    """A tester of claims: of links by an independence test, and of directions by the score.

    Each claim is weighed alone, so that one wrong statement casts no blame on the others.
    """

    def __init__(
        self, context: DialogueContext, scorer: Scorer, learner: Lattice, space: ModelSpace
    ) -> None:
        """`learner` has just searched `space`, which holds no statement about structure."""
        self._context, self._scorer = context, scorer
        self._learner, self._space = learner, space
        self._independence = context.independence_test
        # Where the data leave a direction open, the expert's is as good as any.
        self.free = nearest_equivalent(learner.best.dag, context.shown, space, scorer)
        self.leads = path_matrix(space.causal_part(self.free))
        self._links: dict[Arc, tuple[CiTestResult, float, float]] = {}
        self._results: dict[tuple[Arc, tuple[int, ...]], CiTestResult] = {}
        self._findings: dict[Claim, Finding] = {}

    @cached_property
    def compelled(self) -> set[Arc]:
        known = [arc for arc in self.free.arcs if not self._set_by_hand.isdisjoint(arc)]
        return compelled_arcs(self.free, known)

    def is_disputed(self, claim: Claim) -> bool:
        """Whether the free network's whole equivalence class is against a claimed direction."""
        first, second = claim.pair
        match claim.kind:
            case ClaimKind.ARC:
                return (second, first) in self.compelled
            case ClaimKind.NO_ARC:
                return claim.pair in self.compelled
            case ClaimKind.PATH:
                return bool(self._firmly_leads[second, first])
            case ClaimKind.NO_PATH:
                return bool(self._firmly_leads[first, second])
        return False

    def weigh(self, claim: Claim) -> Finding:
        if claim not in self._findings:
            self._findings[claim] = self._weigh(claim)
        return self._findings[claim]

    def cost(self, claims: Sequence[Claim]) -> Finding:
        """What it costs to obey these directions together, as a finding on the first."""
        space = reduce(lambda so_far, claim: claim.imposed_on(so_far), claims, self._space)
        if find_witness(space) is None:
            return Finding(claims[0], 0.0)
        found = self._learner.fork().search(Biases(space, strategy=_NEARBY), self._context.seed)
        obedient = nearest_equivalent(found, self.free, space, self._scorer)
        return self._against(claims[0], obedient)

    def _against(self, claim: Claim, obedient: Dag) -> Finding:
        """The case against the best network that obeys a claim."""
        nats = max(self._scorer.gain(obedient, self.free), 0.0)
        needed = self._rows_to_reach(nats)
        return Finding(claim, -nats / THRESHOLD, nats, nats < 0.01, needed, None, obedient)

    def _weigh(self, claim: Claim) -> Finding:
        first, second = claim.pair
        if self.is_disputed(claim):
            return self.cost([claim])
        match claim.kind:
            case ClaimKind.ARC if self.free.adjacent(first, second):
                return self._direction(claim, (first, second))
            case ClaimKind.NO_ARC | ClaimKind.NO_PATH if self.free.adjacent(first, second):
                return self._direction(claim, (second, first))
            case ClaimKind.PATH if self._firmly_leads[first, second]:
                return Finding(claim, 1.0)
            case ClaimKind.PATH | ClaimKind.NO_PATH if (
                self.leads[first, second] or self.leads[second, first]
            ):
                is_firm = self._firmly_leads[second, first]
                return Finding(claim, float(is_firm), is_tied=not is_firm)
            case ClaimKind.ARC:
                return Finding(claim, 0.0)
        return self._link(claim)

    def _direction(self, claim: Claim, arc: Arc) -> Finding:
        """For an arc that the free network has, or could have at no cost."""
        if arc not in self.compelled:
            return Finding(claim, 0.0, is_tied=True)
        turned = self.free.toggled(*arc).toggled(*arc[::-1])
        too_large = not self._scorer.admits([turned.families[arc[0]]], Demand.WANTED)
        loss = THRESHOLD if too_large else max(self._scorer.gain(turned, self.free), 0.0)
        return Finding(claim, loss / THRESHOLD, rows_needed=self._rows_to_reach(loss))

    def _rows_to_reach(self, nats: float) -> float:
        return self._scorer.progress.weight * THRESHOLD / max(nats, THRESHOLD / 10)

    def _link(self, claim: Claim) -> Finding:
        """A claim of a path, or of none, needs the pair to go together at all, or is then idle."""
        is_direct = claim.kind in (ClaimKind.LINKED, ClaimKind.APART, ClaimKind.NO_ARC)
        test, presence, absence = self._tests(claim.pair) if is_direct else self._bare(claim.pair)
        if claim.kind in (ClaimKind.LINKED, ClaimKind.PATH):
            evidence, nats = presence - absence, absence**2
        else:
            evidence, nats = absence - presence, test.rows * test.information
        if claim.kind not in (ClaimKind.LINKED, ClaimKind.APART) and presence >= 1:
            return Finding(claim, 0.0, is_tied=True)
        needed = test.rows_needed * self._scorer.progress.weight / max(test.rows, 1.0)
        return Finding(claim, evidence, nats, False, needed, test)

    def _bare(self, pair: Arc) -> tuple[CiTestResult, float, float]:
        test = self._independence.test(pair, ())
        return test, test.presence, self._absence(test) * (test.presence < 1)

    def _tests(self, pair: Arc) -> tuple[CiTestResult, float, float]:
        """The sharpest test, and the evidence that the link is present and that it is absent."""
        early, late = pair = pair if self._place[pair[0]] < self._place[pair[1]] else pair[::-1]
        if pair not in self._links:
            parents = set(self.free.parents[late]) - {early}
            both = parents | set(self.free.parents[early])
            graph = cast("nx.DiGraph[int]", nx.restricted_view(self._graph, [], [pair]))
            # The fewer the conditions, the sharper the test.
            fewest = nx.find_minimal_d_separator(graph, early, late, restricted=both)
            sets = (parents if fewest is None else fewest, parents)
            sharp, full = (self._test(pair, given) for given in sets)
            presence = self._presence(pair, sharp, full)
            is_quiet = not self.free.adjacent(*pair) and full.z_score < 3 and presence < 1
            absence = max(self._absence(sharp), self._absence(full)) * is_quiet
            sharpest = full if full.presence > sharp.presence else sharp
            self._links[pair] = sharpest, presence, absence
        return self._links[pair]

    def _presence(self, pair: Arc, sharp: CiTestResult, full: CiTestResult) -> float:
        """The evidence of a link, from its tests given the fewest conditions and given more."""
        # Some causes act only together with the child's other parents.
        return max(min(sharp.presence, full.shows(ELSEWHERE)), full.presence * 0.8)

    def _absence(self, test: CiTestResult) -> float:
        return test.absence

    def _test(self, pair: Arc, given: Iterable[int]) -> CiTestResult:
        """The pair's test, given those of these variables that are not its own."""
        key = pair, tuple(sorted(set(given) - set(pair)))
        if key not in self._results:
            self._scorer.poll_cancel()
            self._results[key] = self._independence.test(*key)
        return self._results[key]

    @cached_property
    def _set_by_hand(self) -> set[int]:
        rules = self._context.biases.data.interventions
        return {rule.intervened for rule in rules if rule.intervened is not None}

    @cached_property
    def _firmly_leads(self) -> Flags:
        causal = [arc for arc in self.compelled if not self._space.is_confounded[arc]]
        return path_matrix(Dag.from_arcs(len(self.free), causal))

    @cached_property
    def _place(self) -> dict[int, int]:
        return {variable: place for place, variable in enumerate(self.free.topological_order())}

    @cached_property
    def _graph(self) -> "nx.DiGraph[int]":
        graph = nx.DiGraph(self.free.arcs)
        graph.add_nodes_from(range(len(self.free)))
        return graph
