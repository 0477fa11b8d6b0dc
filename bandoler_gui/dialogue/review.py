"""Checks the statements against the network that the data alone prefer."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import log

from bandoler_gui.biases.biases import Biases
from bandoler_gui.data.schema import Schema
from bandoler_gui.dialogue.breaches import Breach, Fault, find_breaches
from bandoler_gui.dialogue.independence import weigh_independence
from bandoler_gui.dialogue.objection import Objection
from bandoler_gui.dialogue.verdict import Status
from bandoler_gui.knowledge.scope import Scope
from bandoler_gui.knowledge.space_compiler import compile_space
from bandoler_gui.knowledge.stages import in_force
from bandoler_gui.knowledge.statements import HiddenCause, Knowledge, Statement, is_structural
from bandoler_gui.learners.lattice import Lattice
from bandoler_gui.learners.learner import Seed
from bandoler_gui.learners.path_keeper import PathKeeper
from bandoler_gui.learners.steady import steadied
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.equivalence import decided_arcs
from bandoler_gui.scores.scorer import Scorer


@dataclass(frozen=True)
class Findings:
    statuses: dict[Statement, Status]
    objections: tuple[Objection, ...] = ()


class Reviewer:
    """Always uses `lattice`, since a weaker search would blame its own errors on the expert."""

    MEMORY = ("_free", "_setting")

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._free = Lattice(scorer)
        self._setting: Knowledge | None = None

    def review(
        self, knowledge: Knowledge, schema: Schema, rows: int, shown: Dag, seed: Seed
    ) -> Findings:
        scope, holding = Scope(knowledge, schema), in_force(knowledge, rows)
        setting = tuple(statement for statement in holding if not is_structural(statement))
        if len(setting) == len(holding):
            return Findings({})
        biases = Biases(compile_space(setting, scope))
        if self._free.stale or self._setting != setting:
            self._free.search(biases, seed)
            self._setting = setting
        # Where the data leave a direction open, the expert's is as good as any.
        free = steadied(self._free.best.dag, shown, biases.space, self._scorer)
        return _Review(self._scorer, holding, scope, self._free, free, shown, seed).findings()


@dataclass
class _Review:
    """One check, on the rows so far."""

    scorer: Scorer
    knowledge: Knowledge
    scope: Scope
    free_learner: Lattice
    free: Dag
    shown: Dag
    seed: Seed

    def findings(self) -> Findings:
        hidden = [s for s in self.knowledge if isinstance(s, HiddenCause)]
        statuses: dict[Statement, Status] = {}
        # Statements about the same pair stand together, since each alone might cost nothing.
        groups: dict[frozenset[int], dict[Statement, Breach]] = defaultdict(dict)
        for statement in filter(is_structural, self.knowledge):
            space = compile_space([statement, *hidden], self.scope)
            breaches = list(find_breaches(space, self.free))
            for breach in breaches:
                groups[frozenset(breach.pair)][statement] = breach
            if any(breach.fault is not Fault.DIRECTION for breach in breaches):
                statuses[statement] = Status.UNCHECKED
            elif not (space.required or space.linked or space.required_paths):
                statuses[statement] = Status.UNOPPOSED
            else:
                settled = not space.required_paths and self._decided >= set(space.required)
                statuses[statement] = Status.SUPPORTED if settled else Status.UNDIRECTED
        objections = []
        for group in groups.values():
            if Status.CONTRADICTED in map(statuses.get, group):
                continue
            tentative = {statement: group[statement] for statement in group if not statement.fact}
            if tentative and (objection := self._objection(tentative)):
                objections.append(objection)
                statuses |= dict.fromkeys(tentative, Status.CONTRADICTED)
            elif len(tentative) < len(group) and self._objection(group):
                statuses |= dict.fromkeys(group, Status.TENSION)
        return Findings(statuses, tuple(sorted(objections, key=lambda found: -found.cost)))

    def _objection(self, group: dict[Statement, Breach]) -> Objection | None:
        # A denied link is firmer evidence than a direction, so it speaks for its group.
        breach = min(group.values(), key=lambda found: found.fault is Fault.DIRECTION)
        threshold = 2 * log(max(self.scorer.counts.weight, 2.0))
        independence = None
        if breach.fault is Fault.ABSENT:
            # Cost would be a poor alarm here: a weak true arc does not repay its penalty either.
            independence = weigh_independence(self.scorer.counts, self.free, *breach.pair)
            if not independence.established:
                return None
        elif self.scorer.gain(self._obedient, self.free) <= threshold:
            return None
        cost, obedient, preferred = self._cost(tuple(group))
        if independence is None and cost <= threshold:
            return None
        return Objection(tuple(group), breach, cost, threshold, obedient, preferred, independence)

    def _cost(self, statements: Knowledge) -> tuple[float, Dag, Dag]:
        """The best score without the statements minus the best with them, and those networks."""
        rest = Biases(compile_space([s for s in self.knowledge if s not in statements], self.scope))
        learner = PathKeeper(self.free_learner.fork(), self.scorer)
        without = max(learner.search(rest, self.seed), self._obedient, key=self.scorer.total)
        # Searching again from there keeps luck in the search from passing for a cost.
        best = max(self._obedient, learner.search(self._biases, self.seed), key=self.scorer.total)
        obedient = steadied(best, self.shown, self._biases.space, self.scorer)
        preferred = steadied(without, obedient, rest.space, self.scorer)
        return self.scorer.gain(obedient, preferred), obedient, preferred

    @cached_property
    def _biases(self) -> Biases:
        return Biases(compile_space(self.knowledge, self.scope))

    @cached_property
    def _obedient(self) -> Dag:
        return PathKeeper(self.free_learner.fork(), self.scorer).search(self._biases, self.seed)

    @cached_property
    def _decided(self) -> set[tuple[int, int]]:
        return decided_arcs(self.free)
