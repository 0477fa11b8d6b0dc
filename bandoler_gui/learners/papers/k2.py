"""`k2`: Cooper and Herskovits's greedy choice of parents under an order (Algorithm 3)."""

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.feasible_orders import sparsest
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.learners.papers.family_scores import FamilyScores, extensions
from bandoler_gui.learners.papers.ordering import OrderedBatch
from bandoler_gui.scores.discrete.dirichlet import K2Score
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.scores.scorer import TOLERANCE, first_best


class K2(OrderedBatch):
    """The K2 algorithm. Its limit u reaches it in the model space, like one that is stated."""

    def __init__(self, scorer: TableScorer) -> None:
        super().__init__(scorer)
        self._k2 = scorer.with_score(K2Score())

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        space, sizes, g = biases.space, self._scorer.counts.sizes, FamilyScores(self._k2).of
        chosen = []
        for child, parents in sparsest(space, self.order).families:
            predecessors = self._ordering.predecessors(child, space)
            (old,) = g([(child, parents)])
            while len(parents) < space.parent_limits[child] and (
                grown := extensions((child, parents), predecessors, sizes)
            ):
                new = g(grown)
                best = first_best(new)
                if new[best] <= old + TOLERANCE:
                    break
                old, parents = new[best], grown[best][1]
            chosen.append(parents)
        return Dag(tuple(chosen))
