"""Checks the statements against the network that the data alone prefer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import networkx as nx

from bandoler_gui.biases.biases import Biases
from bandoler_gui.dialogue.breaches import Breach, Fault, find_breach
from bandoler_gui.dialogue.independence import weigh_independence
from bandoler_gui.dialogue.objection import Objection
from bandoler_gui.dialogue.verdict import Status
from bandoler_gui.knowledge.compiler import compile_knowledge
from bandoler_gui.knowledge.statements import (
    Ignore,
    Knowledge,
    Relation,
    Require,
    Statement,
)
from bandoler_gui.learners.lattice import Lattice
from bandoler_gui.learners.learner import Seed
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

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._free = Lattice(scorer)
        self._free_for: object = None

    def review(
        self, knowledge: Knowledge, names: Sequence[str], shown: Dag, seed: Seed
    ) -> Findings:
        filters = tuple(statement for statement in knowledge if isinstance(statement, Ignore))
        if len(filters) == len(knowledge):
            return Findings(dict.fromkeys(knowledge, Status.UNTESTABLE))
        biases = compile_knowledge(filters, names)
        self._scorer.obey(biases)
        if self._free_for != (self._scorer.stamp, filters):
            self._free.search(biases, seed)
            self._free_for = (self._scorer.stamp, filters)
        # Where the data leave a direction open, the expert's is as good as any.
        free = steadied(self._free.best.dag, shown, biases.space, self._scorer)
        return _Review(self._scorer, knowledge, names, self._free, free, shown, seed).findings()


@dataclass
class _Review:
    """One check, on the rows so far."""

    scorer: Scorer
    knowledge: Knowledge
    names: Sequence[str]
    free_learner: Lattice
    free: Dag
    shown: Dag
    seed: Seed

    def findings(self) -> Findings:
        graph = self._graph(self.free)
        breaches = {statement: find_breach(statement, graph) for statement in self.knowledge}
        statuses = {
            statement: self._quiet_status(statement, breach)
            for statement, breach in breaches.items()
        }
        # Statements about the same pair stand together, since each alone might cost nothing.
        groups: dict[frozenset[str], dict[Statement, Breach]] = defaultdict(dict)
        for statement, breach in breaches.items():
            if breach is not None:
                groups[frozenset(breach.pair)][statement] = breach
        objections = []
        for group in groups.values():
            tentative = {statement: group[statement] for statement in group if not statement.fact}
            if tentative and (objection := self._objection(tentative)):
                objections.append(objection)
                statuses |= dict.fromkeys(tentative, Status.CONTRADICTED)
            elif len(tentative) < len(group) and self._objection(group):
                statuses |= dict.fromkeys(group, Status.TENSION)
        return Findings(statuses, tuple(sorted(objections, key=lambda found: -found.cost)))

    def _quiet_status(self, statement: Statement, breach: Breach | None) -> Status:
        """The status unless the data turn out to object."""
        if isinstance(statement, Ignore):
            return Status.UNTESTABLE
        if breach is not None and breach.fault is not Fault.DIRECTION:
            return Status.UNCHECKED
        if not isinstance(statement, Require):
            return Status.UNOPPOSED
        arc = (self.names.index(statement.first), self.names.index(statement.second))
        settled = statement.relation is Relation.LINK or arc in self._decided
        return Status.SUPPORTED if settled else Status.UNDIRECTED

    def _objection(self, group: dict[Statement, Breach]) -> Objection | None:
        # A denied link is firmer evidence than a direction, so it speaks for its group.
        breach = min(group.values(), key=lambda found: found.fault is Fault.DIRECTION)
        threshold = 2 * log(max(self.scorer.counts.weight, 2.0))
        independence = None
        if breach.fault is Fault.ABSENT:
            # Cost would be a poor alarm here: a weak true arc does not repay its penalty either.
            first, second = map(self.names.index, breach.pair)
            independence = weigh_independence(self.scorer.counts, self.free, first, second)
            if not independence.established:
                return None
        elif self.free_learner.best.score - self._obedient.best.score <= threshold:
            return None
        cost, obedient, preferred = self._cost(tuple(group))
        if independence is None and cost <= threshold:
            return None
        return Objection(tuple(group), breach, cost, threshold, obedient, preferred, independence)

    def _cost(self, statements: Knowledge) -> tuple[float, Dag, Dag]:
        """The best score without the statements minus the best with them, and those networks."""
        rest = compile_knowledge([s for s in self.knowledge if s not in statements], self.names)
        without = self._searched(self._obedient, rest)
        # Searching again from there keeps luck in the search from passing for a cost.
        again = self._searched(without, self._biases)
        best = max(self._obedient.best, again.best, key=lambda solution: solution.score)
        obedient = steadied(best.dag, self.shown, self._biases.space, self.scorer)
        preferred = steadied(without.best.dag, obedient, rest.space, self.scorer)
        return self.scorer.gain(obedient, preferred), obedient, preferred

    @cached_property
    def _biases(self) -> Biases:
        return compile_knowledge(self.knowledge, self.names)

    @cached_property
    def _obedient(self) -> Lattice:
        return self._searched(self.free_learner, self._biases)

    @cached_property
    def _decided(self) -> set[tuple[int, int]]:
        return decided_arcs(self.free)

    def _searched(self, start: Lattice, biases: Biases) -> Lattice:
        learner = start.fork()
        learner.search(biases, self.seed)
        return learner

    def _graph(self, dag: Dag) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(name for statement in self.knowledge for name in statement.names)
        graph.add_edges_from((self.names[parent], self.names[child]) for parent, child in dag.arcs)
        return graph
