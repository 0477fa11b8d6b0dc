"""An order of all the variables, for the learners that need one: the expert's, completed."""

from math import log

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.feasible_orders import Order
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.biases.search import Strategy
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import common_order
from bandoler_gui.learners.base.feasible import feasible_order
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.learners.base.nearest_equivalent import nearest_equivalent
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.learners.papers.batch import Batch
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.scores.scorer import Scorer

# Between searches, the order is looked for again each time the rows have grown by this much.
_RENEWAL = log(2)


class Ordering:
    """A total order of the variables: the stated one, completed from what `lattice` finds."""

    STATE_FIELDS = ("_lattice", "_dag", "_chosen", "order")

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._lattice = scorer, Lattice(scorer)
        self._dag, self._chosen = Dag.empty(0), 0.0
        self.order: Order = ()

    @property
    def is_due(self) -> bool:
        return self._scorer.progress.log_growth - self._chosen >= _RENEWAL

    def start_from(self, dag: Dag) -> None:
        self._dag = dag
        self._lattice.start_from(dag)

    def choose(self, biases: Biases, seed: Seed) -> None:
        space, self._chosen = biases.space, self._scorer.progress.log_growth
        if fixes_the_order(space):
            self.order = feasible_order(space, (), self._scorer)
            return
        plain = Biases(space, strategy=Strategy(guess=biases.strategy.guess))
        found = self._lattice.search(plain, seed)
        self._dag = nearest_equivalent(found, self._dag.widened(space.size), space, self._scorer)
        self.order = common_order(space.precedes, self._dag) or ()

    def predecessors(self, child: int, space: ModelSpace) -> list[int]:
        """Those before the child that may be its parents."""
        return [v for v in self.order[: self.order.index(child)] if space.allowed[child, v]]


class OrderedBatch(Batch):
    """A batch algorithm that is given an order."""

    STATE_FIELDS = (*Batch.STATE_FIELDS, "_ordering")

    def __init__(self, scorer: TableScorer) -> None:
        super().__init__(scorer)
        self._ordering = Ordering(scorer)

    @property
    def order(self) -> Order:
        return self._ordering.order

    def start_from(self, dag: Dag) -> None:
        self._ordering.start_from(dag)

    def search(self, biases: Biases, seed: Seed) -> Dag:
        self._ordering.choose(biases, seed)
        return self._learn_again(biases, seed)

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        return (self.search if self._ordering.is_due else super().follow)(biases, seed)


def fixes_the_order(space: ModelSpace) -> bool:
    """Whether the statements say, of any two variables in use, which comes first."""
    used = [variable for variable in range(space.size) if variable not in space.isolated]
    return bool(space.precedes[np.ix_(used, used)].sum() == len(used) * (len(used) - 1) // 2)
