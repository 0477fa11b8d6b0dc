"""A learner on its own counts, without a study round it."""

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.store import Counts
from bandoler_gui.learners.base.descriptions import values_of
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.scores.discrete.table_scorer import TableScorer


class Bare:
    def __init__(self, name, table, order=(), budget_bytes=2**40, **parameters):
        self.counts = Counts([len(v.states) for v in table.schema.variables], budget_bytes)
        self.scorer, self._block = TableScorer(self.counts, SCORES["mdl"]), table.block
        orders = {tuple((variable,) for variable in order): ()} if order else {}
        self.biases = Biases(ModelSpace(len(self.counts.sizes), orders=orders))
        self.learner = LEARNERS[name].local(self.scorer, values_of(name, parameters))

    def take(self, rows):
        start = self.counts.stop
        self.counts.append(self._block.rows(start, start + rows))
        return (self.learner.follow if start else self.learner.search)(self.biases, (start,))

    def run(self, chunk):
        """The network after each chunk."""
        return [self.take(chunk) for _ in range(self.counts.stop, len(self._block), chunk)]
