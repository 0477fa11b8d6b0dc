"""The rows so far, and the network that they and the knowledge make."""

from hashlib import blake2b

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.running import RunningTables
from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.workers import Pulse
from bandoler_gui.data.block import Block
from bandoler_gui.data.schema import Schema
from bandoler_gui.knowledge.compiler import compile_knowledge
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.learners.learner import Seed
from bandoler_gui.learners.steady import steadied
from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.estimation import Prior
from bandoler_gui.network.variable import Variable
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.scores.scorer import Scorer
from bandoler_gui.study.probabilities import Probabilities
from bandoler_gui.study.settings import Settings

# Weights fall in this many steps a half-life, since rows of one weight are counted together.
_FADES_A_HALF_LIFE = 4


class Learning:
    """Variables are numbered by a hash of their names, so the order of columns changes nothing."""

    def __init__(
        self, schema: Schema, settings: Settings, knowledge: Knowledge, pulse: Pulse
    ) -> None:
        self.schema = schema
        # The column of each variable.
        self.columns = _by_hash(schema, 0)
        self.counts = Counts(self._sizes, settings.row_bytes)
        self._half_life = settings.half_life
        self._scorer = Scorer(self.counts, SCORES[settings.score], settings.cache_bytes, pulse)
        self._learner = LEARNERS[settings.learner](self._scorer)
        self._probabilities = Probabilities(self.counts)
        self._scored = RunningTables(self.counts)
        self._found: Dag | None = None
        self.obey(knowledge)

    @property
    def variables(self) -> list[Variable]:
        return [self.schema.columns[column].variable for column in self.columns]

    @property
    def score(self) -> float:
        """The shown network's score on the retained rows."""
        # Until a row leaves, the probabilities' tables are the window's too.
        running = self._scored if self.counts.first else self._probabilities.running
        return float(self._scorer.rescore(running, self.families).sum())

    def obey(self, knowledge: Knowledge) -> None:
        """Take new statements. Once there are rows, the network follows at the next `revise`."""
        self._knowledge = knowledge
        self.biases = compile_knowledge(knowledge, [variable.name for variable in self.variables])
        self._scorer.obey(self.biases)
        self._found = None
        space = self.biases.space
        started = self.counts.stop > 0
        self._show(
            self.dag.widened(space.size) if started else space.sparsest(space.starting_order)
        )

    def absorb(self, block: Block, schema: Schema, prior: Prior) -> float:
        """Count new rows. Return the nats that the network lost in predicting them."""
        if schema is not self.schema:
            self._grow_to(schema)
        block, loss = block.columns(self.columns), 0.0
        if self._half_life is None:
            return self._probabilities.predict_and_add(block, self.families, prior)
        era = self._half_life // _FADES_A_HALF_LIFE
        while len(block):
            if self.counts.stop and self.counts.stop % era == 0:
                self.counts.fade(0.5 ** (era / self._half_life))
            left = era - self.counts.stop % era
            loss += self._probabilities.predict_and_add(block.rows(0, left), self.families, prior)
            block = block.rows(left, len(block))
        return loss

    def revise(self, seed: Seed, *, thoroughly: bool) -> None:
        if not self.counts.stop:
            return
        if thoroughly or self._found is None:
            found = self._learner.search(self.biases, seed)
        elif (found := self._learner.follow(self.biases, seed)) is self._found:
            return
        self._found = found
        if (dag := steadied(found, self.dag, self.biases.space, self._scorer)) is not self.dag:
            self._show(dag)

    def family_counts(self) -> list[Floats]:
        return self._probabilities.counts(self.families)

    @property
    def _sizes(self) -> list[int]:
        return [len(variable.states) for variable in self.variables]

    def _show(self, dag: Dag) -> None:
        self.dag = dag
        ignored = self.biases.data.ignored
        # The families of the variables that are not ignored.
        self.families = Families.of([family for family in dag.families if family[0] not in ignored])

    def _grow_to(self, schema: Schema) -> None:
        late = _by_hash(schema, len(self.columns))
        self.schema, self.columns = schema, self.columns + late
        if self._sizes != self.counts.sizes.tolist():
            self.counts.resize(self._sizes, [schema.columns[column].gap or 0 for column in late])
            self.obey(self._knowledge)


def _by_hash(schema: Schema, first: int) -> list[int]:
    names = schema.names
    return sorted(
        range(first, len(names)), key=lambda column: blake2b(names[column].encode()).digest()
    )
