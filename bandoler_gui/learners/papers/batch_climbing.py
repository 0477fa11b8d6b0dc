"""`fg-naive` and `b`: hill climbing from scratch on all the rows, at each chunk."""

from bandoler_gui.biases.biases import Biases
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.base.feasible import first_network
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.learners.papers.arc_climber import ArcClimber, additions_only
from bandoler_gui.learners.papers.batch import Batch
from bandoler_gui.learners.papers.climbing import climb
from bandoler_gui.learners.papers.family_scores import FamilyScores


class FgNaive(Batch):
    """Friedman and Goldszmidt's naive approach, which is the 2004 paper's batch FG."""

    GROWTH = 1.0

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        climber = ArcClimber(biases, self._scorer, FamilyScores(self._scorer).of)
        return climb(climber, first_network(biases, self._scorer))


class AlgorithmB(FgNaive):
    """Buntine's algorithm B, which only adds arcs."""

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        return super().learn(additions_only(biases), seed)
