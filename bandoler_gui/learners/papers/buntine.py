"""`buntine`: a lattice of reasonable parent sets for each variable (1999 paper, section 5.1)."""

from dataclasses import dataclass, replace
from math import log

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.feasible_orders import Order, sparsest
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag, Parents
from bandoler_gui.learners.base.combined_network import CombinedNetwork, best_set
from bandoler_gui.learners.base.descriptions import Values
from bandoler_gui.learners.base.learner import Learner, Seed
from bandoler_gui.learners.papers.family_scores import FamilyScores, extensions
from bandoler_gui.learners.papers.ordering import Ordering
from bandoler_gui.scores.discrete.dirichlet import K2Score
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.scores.scorer import TOLERANCE


@dataclass(frozen=True)
class Node:
    """A parent set that is not dead. If it is not alive either, it is asleep."""

    # The logarithm of eq. 27.
    posterior: float
    alive: bool = False
    open: bool = False
    expanded: bool = False

    @property
    def waits(self) -> bool:
        return self.open and not self.expanded


_NEW = Node(0.0)


class Buntine(Learner):
    """Buntine's theory refinement, which keeps the likely parent sets under an order."""

    STATE_FIELDS = ("_ordering", "_lattices", "_dead", "_updated")

    def __init__(self, scorer: TableScorer, values: Values) -> None:
        self._scorer, self._ordering = scorer, Ordering(scorer)
        self._scores = FamilyScores(scorer.with_score(K2Score()))
        self._e, self._f, self._g = (log(values[name]) - TOLERANCE for name in "EFG")
        self._slack, self._growth = log(values["hysteresis"]), log(values["growth"])
        self._most_expansions = int(values["expansions"])
        self._lattices: list[dict[Parents, Node]] = []
        self._dead: list[set[Parents]] = []
        # When the last full update was.
        self._updated = 0.0

    @property
    def order(self) -> Order:
        return self._ordering.order

    @property
    def combined(self) -> CombinedNetwork:
        alive = ({p: n.posterior for p, n in nodes.items() if n.alive} for nodes in self._lattices)
        return CombinedNetwork(tuple(alive))

    def start_from(self, dag: Dag) -> None:
        self._ordering.start_from(dag)

    def search(self, biases: Biases, seed: Seed) -> Dag:
        self._ordering.choose(biases, seed)
        self._plant(biases.space)
        return self._full_update(biases.space)

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        if self._ordering.is_due:
            former = self.order
            self._ordering.choose(biases, seed)
            if self.order != former:
                self._plant(biases.space)
                return self._full_update(biases.space)
        if self._scorer.counts.log_growth - self._updated >= self._growth:
            return self._full_update(biases.space)
        return self._quick_update()

    def _plant(self, space: ModelSpace) -> None:
        """Each lattice starts from its root: the empty set, or the parents that are required."""
        self._lattices = [{root: _NEW} for root in sparsest(space, self.order).parents]
        self._dead = [set() for _ in self._lattices]

    def _quick_update(self) -> Dag:
        """Eq. 32 for each new row, on the alive sets only. The lattices keep their shape."""
        for child, alive in enumerate(self.combined.posteriors):
            self._update(child, list(alive))
        return self.combined.best

    def _full_update(self, space: ModelSpace) -> Dag:
        """Algorithm 6, from the lattices as they stand."""
        sizes = self._scorer.counts.sizes
        for child, lattice in enumerate(self._lattices):
            predecessors = self._ordering.predecessors(child, space)
            former = dict(lattice)
            self._update(child, list(lattice))
            self._classify(child, former)
            for _ in range(self._most_expansions):
                if not (waiting := {p: n.posterior for p, n in lattice.items() if n.waits}):
                    break
                parents = best_set(waiting)
                lattice[parents] = replace(lattice[parents], expanded=True)
                if len(parents) < space.parent_limits[child]:
                    grown = extensions((child, parents), predecessors, sizes)
                    known = lattice.keys() | self._dead[child]
                    self._update(child, [found for _, found in grown if found not in known])
                    self._classify(child, former)
        self._updated, combined = self._scorer.counts.log_growth, self.combined
        self._scores.follow((v, p) for v, alive in enumerate(combined.posteriors) for p in alive)
        return combined.best

    def _update(self, child: int, sets: list[Parents]) -> None:
        lattice, posteriors = self._lattices[child], self._scores.of([(child, p) for p in sets])
        for parents, posterior in zip(sets, posteriors.tolist(), strict=True):
            lattice[parents] = replace(lattice.get(parents, _NEW), posterior=posterior)

    def _classify(self, child: int, former: dict[Parents, Node]) -> None:
        """Procedure 7. A set that the last update left on a list must fall further to leave it."""
        lattice = self._lattices[child]
        best = max(node.posterior for node in lattice.values())
        for parents, node in list(lattice.items()):
            below, was = node.posterior - best, former.get(parents, _NEW)
            if below < self._g:
                self._dead[child].add(parents)
                del lattice[parents]
                continue
            is_alive = below >= self._e + self._slack * was.alive
            is_open = below >= self._f + self._slack * was.open
            if (is_alive, is_open) != (node.alive, node.open):
                lattice[parents] = replace(node, alive=is_alive, open=is_open)
