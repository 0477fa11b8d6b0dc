"""Lets an algorithm that learns from scratch follow a stream."""

from math import log
from typing import ClassVar

from bandoler_gui.biases.biases import Biases
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.base.learner import Learner, Seed
from bandoler_gui.scores.discrete.table_scorer import TableScorer


class Batch(Learner):
    """A learner that starts from scratch whenever the rows have grown enough."""

    STATE_FIELDS: ClassVar[tuple[str, ...]] = ("_dag", "_learned")
    # It learns again once the rows have grown by this factor.
    GROWTH = 1.1

    def __init__(self, scorer: TableScorer) -> None:
        self._scorer = scorer
        self._dag, self._learned = Dag.empty(0), 0.0

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        raise NotImplementedError

    def start_from(self, dag: Dag) -> None:
        self._dag = dag

    def search(self, biases: Biases, seed: Seed) -> Dag:
        return self._learn_again(biases, seed)

    def follow(self, biases: Biases, seed: Seed) -> Dag:
        is_due = self._scorer.counts.log_growth - self._learned >= log(self.GROWTH)
        return self._learn_again(biases, seed) if is_due else self._dag

    def _learn_again(self, biases: Biases, seed: Seed) -> Dag:
        self._dag, self._learned = self.learn(biases, seed), self._scorer.counts.log_growth
        return self._dag
