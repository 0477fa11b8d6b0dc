"""`lam-bacchus`: best-first search for the shortest description (Algorithm 4, Procedure 5)."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

import networkx as nx
import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.limits import MAX_CELLS
from bandoler_gui.learners.batch import Batch
from bandoler_gui.learners.descriptions import Values
from bandoler_gui.learners.family_scores import FamilyScores, first_best, toggled
from bandoler_gui.learners.feasible import cells, feasible_dag
from bandoler_gui.learners.information import pair_weights
from bandoler_gui.learners.learner import Seed
from bandoler_gui.network.arrays import Flags
from bandoler_gui.network.dag import Arc, Dag, Family
from bandoler_gui.network.reachability import leads_to
from bandoler_gui.scores.entropy import Entropy
from bandoler_gui.scores.mdl import Mdl
from bandoler_gui.scores.scorer import TOLERANCE, Scorer


class LamBacchus(Batch):
    GROWTH = 2.0

    def __init__(self, scorer: Scorer, values: Values) -> None:
        super().__init__(scorer)
        self._expansions, self._connected = int(values["expansions"]), bool(values["connected"])

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        search = BestFirst(self._scorer, biases.space, np.ones(biases.space.size, np.bool_))
        found = search.run(self._expansions)
        final = [dag for dag in found if self._connected and search.is_connected(dag)] or [*found]
        return final[first_best(np.array([found[dag] for dag in final]))]


class BestFirst:
    """Networks are grown by their mutual information, among the variables that are `covered`."""

    def __init__(self, scorer: Scorer, space: ModelSpace, covered: Flags) -> None:
        entropy = scorer.using(Entropy())
        self._information, self._mdl = FamilyScores(entropy), FamilyScores(scorer.using(Mdl()))
        self._space, self._sizes, self._pulse = space, scorer.counts.sizes, scorer.pulse
        self._covered = covered
        weights = pair_weights(entropy, space.allowed & covered & covered[:, None])
        weights = np.maximum(weights, weights.T).round(5)
        pairs = np.argwhere(np.triu(np.isfinite(weights))).tolist()
        self._pairs: list[Arc] = sorted(((a, b) for a, b in pairs), key=lambda pair: -weights[pair])
        self._fewest_parts = nx.number_connected_components(self._graph(self._pairs))

    def run(self, expansions: int) -> dict[Dag, float]:
        """Every network met, with minus its description length. Each set has so many turns."""
        start = feasible_dag(self._space, Dag.empty(self._space.size), self._sizes)
        found, serial = {start: self.mdl(start)}, count()
        # `opened[i]` is OPEN of the set of networks with i more arcs than the start.
        opened: list[list[tuple[float, int, Dag, int]]] = [[] for _ in range(len(self._pairs) + 1)]
        # The elements that are, or were, on an OPEN list.
        met: set[tuple[Dag, int]] = set()

        def insert(arcs: int, dag: Dag, after: int) -> None:
            if (pair := self._next_pair(dag, after)) is not None and (dag, pair) not in met:
                met.add((dag, pair))
                heappush(opened[arcs], (-round(self._weight(dag), 4), next(serial), dag, pair))

        insert(0, start, -1)
        for _ in range(expansions):
            for arcs, elements in enumerate(opened):
                if elements:
                    self._pulse()
                    *_, old, pair = heappop(elements)
                    new = self._directed(old, self._pairs[pair])
                    found[new] = self.mdl(new)
                    # Past the start's own length, more arcs would only fill large tables.
                    if found[new] > found[start] - TOLERANCE:
                        insert(arcs + 1, new, pair)
                    insert(arcs, old, pair)
        return found

    def mdl(self, dag: Dag) -> float:
        return float(self._mdl.of(dag.families).sum())

    def is_connected(self, dag: Dag) -> bool:
        """As far as the pairs that may be linked can connect it."""
        return nx.number_connected_components(self._graph(dag.arcs)) <= self._fewest_parts

    def _weight(self, dag: Dag) -> float:
        return float(self._information.of(dag.families).sum())

    def _next_pair(self, dag: Dag, after: int) -> int | None:
        later = range(after + 1, len(self._pairs))
        return next((p for p in later if any(self._with_link(dag, self._pairs[p]))), None)

    def _with_link(self, dag: Dag, pair: Arc) -> Iterator[tuple[Dag, int]]:
        """The network with each arc between the pair that may be added, and that arc's head."""
        for parent, child in () if dag.adjacent(*pair) else (pair, pair[::-1]):
            if self._admits(grown := dag.toggled(parent, child), parent, child):
                yield grown, child

    def _directed(self, dag: Dag, pair: Arc) -> Dag:
        """The PD-procedure."""
        both = [self._settled(grown, head) for grown, head in self._with_link(dag, pair)]
        return both[first_best(np.array([self._weight(found) for found in both]))]

    def _settled(self, dag: Dag, head: int) -> Dag:
        """Turn the arcs at a variable while that gains, and then those at each one affected."""
        pending = [head]
        while pending:
            if (turn := self._best_turn(dag, pending[0])) is None:
                pending.pop(0)
            else:
                dag, arc = turn
                pending += [end for end in arc if end not in pending]
        return dag

    def _best_turn(self, dag: Dag, variable: int) -> tuple[Dag, Arc] | None:
        arcs, families = [], list[Family]()
        for parent, child in (arc for arc in dag.arcs if variable in arc):
            tail, head = dag.families[parent], dag.families[child]
            if self._covered[parent] and self._covered[child] and self._fits(toggled(tail, child)):
                arcs.append((parent, child))
                families += [toggled(tail, child), toggled(head, parent), tail, head]
        gains = self._information.of(families).reshape(-1, 4) @ [1, 1, -1, -1]
        for index in np.argsort(-gains.round(5), kind="stable")[: (gains > 10 * TOLERANCE).sum()]:
            parent, child = arcs[index]
            if self._admits(
                turned := dag.toggled(*arcs[index]).toggled(child, parent), child, parent
            ):
                return turned, arcs[index]
        return None

    def _fits(self, family: Family) -> bool:
        has_room = len(family[1]) <= self._space.parent_limits[family[0]]
        return bool(has_room and cells(family, self._sizes) <= MAX_CELLS)

    def _admits(self, dag: Dag, parent: int, child: int) -> bool:
        """Whether a network that has just got this arc is still one of the model space."""
        return (
            self._fits((child, dag.parents[child]))
            and not leads_to(dag, child, parent)
            and self._space.contains(dag)
        )

    def _graph(self, links: Iterable[Arc]) -> "nx.Graph[int]":
        graph: nx.Graph[int] = nx.empty_graph(self._space.size)
        graph.add_edges_from(links)
        return graph
