"""Weighs claims in a study whose families may be regressions."""

from dataclasses import replace

from bandoler_gui.dialogue.contradictions.claim_tester import ELSEWHERE, THRESHOLD, ClaimTester
from bandoler_gui.dialogue.contradictions.claims import Cancellation, Claim, Finding
from bandoler_gui.dialogue.independence_test import NEGLIGIBLE, CiTestResult, cancellation_evidence
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.scores.catalogue import CHECKING, make_scorer
from bandoler_gui.scores.scorer import Demand

# The most evidence for a link that the free network does without.
_UNCONVINCING = 0.9


class RegressionClaimTester(ClaimTester):
    """A tester of claims that takes neither a penalty nor the shape of a relation for evidence.

    A score of regressions holds both. So it only proposes the networks, and tests judge them.
    """

    def _against(self, claim: Claim, obedient: Dag) -> Finding:
        """A direction is contradicted by a link that it needs and the rows hide."""
        by_score = super()._against(claim, obedient)
        if by_score.is_tied:
            return by_score
        if not self._set_by_hand.isdisjoint(claim.pair):
            nats = min(by_score.nats, self._table_loss(obedient))
            if nats >= THRESHOLD:
                return replace(by_score, evidence=-nats / THRESHOLD, nats=nats)
        if (found := self._cancellation(obedient, self.free)) is None:
            return Finding(claim, 0.0, is_tied=True, obedient=obedient)
        # The free network may need a coincidence of its own.
        rival = self._cancellation(self.free, obedient)
        evidence = max(found.evidence - (rival.evidence if rival else 0.0), 0.0)
        needed = self._scorer.progress.weight / max(evidence**2, 0.1)
        nats = found.shown.rows * found.shown.information
        return Finding(claim, -evidence, nats, False, needed, None, obedient, cancellation=found)

    def _cancellation(self, needing: Dag, other: Dag) -> Cancellation | None:
        """The clearest case of a link that one network needs, where the other finds none."""
        cases = []
        for pair in (arc for arc in needing.arcs if not other.adjacent(*arc)):
            early, late = sorted(pair, key=other.topological_order().index)
            hidden = self._test((early, late), other.parents[late])
            if hidden.is_quiet:
                shown = self._test(pair, needing.parents[pair[1]])
                evidence = cancellation_evidence(shown, hidden)
                cases.append(Cancellation(pair, shown, hidden, evidence))
        return max(cases, key=lambda case: case.evidence, default=None)

    def _table_loss(self, obedient: Dag) -> float:
        """What obeying costs under BDeu, which sees an experiment and is blind to shape."""
        tables = make_scorer(CHECKING, self._context.counts, 0, self._scorer.poll_cancel)
        changed = set(obedient.families) ^ set(self.free.families)
        fits = tables.admits(sorted(changed), Demand.WANTED)
        return tables.gain(obedient, self.free) if fits else 0.0

    def _absence(self, test: CiTestResult) -> float:
        return test.below(NEGLIGIBLE)

    def _presence(self, pair: Arc, sharp: CiTestResult, full: CiTestResult) -> float:
        """Shape may have turned the free network's arcs, so other conditions are tried too."""
        presence = super()._presence(pair, sharp, full)
        if not self.free.adjacent(*pair):
            return min(presence, _UNCONVINCING)
        if presence < 1:
            return presence
        (early, late), shown = pair, self._context.shown
        parents = set(self.free.parents[late])
        # One that is linked to both may be their common cause, or their common effect.
        shared = {v for v in range(len(shown)) if all(self.free.adjacent(v, end) for end in pair)}
        sets = [{*parents, *self.free.parents[early]}, *(parents ^ {each} for each in shared)]
        others = [self._test(pair, given) for given in (*sets, parents - shared)]
        # The expert's conditions. A curve may show only one way round.
        given = shown.parents[max(pair, key=shown.topological_order().index)]
        both_ways = (self._test(way, given) for way in (pair, (late, early)))
        others.append(max(both_ways, key=lambda test: test.z_score))
        return min([presence, *(test.shows(ELSEWHERE) for test in others if test.dof)])
