"""The rows so far, and the network that they and the knowledge make."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import accumulate, pairwise

import numpy as np

from bandoler_gui.biases.data_filter import DataFilter
from bandoler_gui.counts.families import Families
from bandoler_gui.counts.running import RunningTables
from bandoler_gui.counts.store import Counts, RetainedRows
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.joining import joined_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.compile.filter_compiler import compile_filter
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.compile.stages import in_force, is_staged, strength
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.learners.base.descriptions import values_of
from bandoler_gui.learners.base.feasible import first_network, is_countable
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.learners.base.nearest_equivalent import nearest_equivalent
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.network.estimation import Prior
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.study.online.events import EventThrottle
from bandoler_gui.study.online.learner_limits import check_feasible_for_learner
from bandoler_gui.study.online.learner_report import (
    LearnerReport,
    alternatives_of,
    learner_notes,
    report_of,
)
from bandoler_gui.study.online.not_yet import fit_badly, split_ready
from bandoler_gui.study.online.parameters import CptEstimator
from bandoler_gui.study.online.row_buffer import RowBuffer
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Alternatives
from bandoler_gui.support.arrays import Flags, Floats
from bandoler_gui.support.errors import CancelledError
from bandoler_gui.support.phrases import counted
from bandoler_gui.support.workers import PollCancel


@dataclass(frozen=True, eq=False)
class LearningState:
    schema: Schema
    # The column of each variable, by whose numbers `dag` goes.
    columns: tuple[int, ...]
    dag: Dag
    rows: int
    excluded: int
    log_growth: float
    # The last rows, and the lengths of the blocks that they came in.
    kept: Block
    batches: tuple[int, ...]
    # If rows have left the memory, the counts of the shown families.
    lasting_counts: Floats | None
    # The rows in the "not yet" buffer, which `rows` leaves out.
    waiting: Block
    # The counted rows, if a replay of the kept ones would not give just the same.
    window: RetainedRows | None = None
    report: LearnerReport = field(default_factory=LearnerReport)


class Learning:
    """Variables are numbered by a hash of their names, so the order of columns changes nothing."""

    STATE_FIELDS = ("_learner", "_found", "_events", "score_calls")

    # The shown network.
    dag: Dag
    _settings: Settings

    def __init__(
        self,
        start: Schema | LearningState,
        settings: Settings,
        knowledge: Knowledge,
        poll_cancel: PollCancel,
    ) -> None:
        # The column of each variable.
        self.columns = [] if isinstance(start, Schema) else list(start.columns)
        self._number(start if isinstance(start, Schema) else start.schema)
        check_feasible_for_learner(
            knowledge, self.schema, settings, 0 if isinstance(start, Schema) else start.rows
        )
        self.counts = Counts(self._sizes, settings.row_bytes)
        self.row_buffer = RowBuffer(self.counts, settings.half_life)
        self._scorer = TableScorer(
            self.counts, SCORES[settings.score], settings.cache_bytes, poll_cancel
        )
        self._employ(settings)
        self._events = EventThrottle()
        self.waiting = joined_blocks([], self.schema)
        self.probabilities = CptEstimator(self._scorer)
        self._scored = RunningTables(self.counts)
        self._found: Dag | None = None
        # How many families the learners have scored.
        self.score_calls = 0
        if isinstance(start, Schema):
            self.obey(knowledge)
        else:
            self._resume(start, knowledge)

    @property
    def rows(self) -> int:
        """How many rows have come and do not wait, whether or not the filter let them in."""
        return self.row_buffer.stop

    @property
    def score(self) -> float:
        """The shown network's score on the retained rows."""
        # Until a row leaves, the probabilities' tables are the window's too.
        running = self._scored if self._has_lost_rows else self.probabilities.running
        # With no pulse, so that a study whose work was cancelled can still be seen.
        return float(self._scorer.score_tables(self.families, running.of(self.families)).sum())

    @property
    def must_search(self) -> bool:
        """Whether the biases have changed since the last search."""
        return self._found is None

    @property
    def held(self) -> list[Block]:
        """The rows that have come and are still in memory."""
        return [*(block for _, block in self.row_buffer.kept(self.schema)), self.waiting]

    @property
    def notes(self) -> Iterator[str]:
        names, space = self.numbered.names, self.biases.space
        yield from learner_notes(self._report, self._settings, space, names)
        if waiting := len(self.waiting):
            yield f"The “not yet” buffer holds {counted(waiting, 'row')}, to be learned later."

    @property
    def alternatives(self) -> Alternatives | None:
        return alternatives_of(self._report, self.biases.space, self.numbered.names)

    def expect_stream(self) -> None:
        """No table holds a stream's rows, so the intake and the counts share the budget."""
        self.row_buffer.budget_bytes = self.counts.budget_bytes = self._settings.row_bytes // 2

    def check(self, knowledge: Knowledge) -> None:
        """Refuse consistent statements that are beyond the learner, or too late for their rows."""
        check_feasible_for_learner(knowledge, self.schema, self._settings, self.rows)
        self.row_buffer.check(self._filter_of(knowledge))

    def obey(
        self, knowledge: Knowledge, *, recount: bool = True, poll_cancel: PollCancel = lambda: None
    ) -> None:
        """Take new statements. Once there are rows, the network follows at the next `revise`."""
        self._knowledge, self._staged = knowledge, tuple(filter(is_staged, knowledge))
        self._strengths = self._strengths_now()
        biases = compile_knowledge(knowledge, self.numbered, self.rows)
        self.biases = replace(biases, space=self._kind.confined(biases.space, self._values))
        stale = recount and self.row_buffer.reaches_back(self.biases.data)
        self.row_buffer.filter = self.biases.data
        if stale:
            self.row_buffer.replay(self.schema, self.columns, poll_cancel)
        self._scorer.set_biases(self.biases)
        self._found = None
        # A resumed study's report, which stands until its learner has searched.
        self._saved_report: LearnerReport | None = None
        if self.biases.strategy.guess or not self.counts.stop:
            self._first = first_network(self.biases, self.counts.sizes)
        self._show(self.dag.widened(len(self.columns)) if self.counts.stop else self._first)

    def switch(self, settings: Settings) -> None:
        """Hand the shown network to another learner. A refusal changes nothing."""
        check_feasible_for_learner(self._knowledge, self.schema, settings, self.rows)
        self._employ(settings)
        self.obey(self._knowledge, recount=False)
        self._hand_over()

    def restart_learner(self) -> None:
        """Hand the shown network to a fresh learner, since a cancelled one is half updated.

        If no search has followed the statements yet, the network is first made to obey them.
        """
        self._employ(self._settings)
        self.obey(self._knowledge, recount=False)
        if not self.biases.space.contains(self.dag):
            strategy = replace(self.biases.strategy, guess=self.dag.arcs)
            self._show(first_network(replace(self.biases, strategy=strategy), self.counts.sizes))
        self._hand_over()

    @contextmanager
    def transaction(self, knowledge: Knowledge) -> Iterator[None]:
        """A change to these statements, or of the learner, that is rolled back if cancelled."""
        earlier = self._settings, self._knowledge, self.dag, self.row_buffer.excluded
        report, counts = self._report, None
        if self.row_buffer.reaches_back(self._filter_of(knowledge)):
            # A replay fills new arrays, so these stay as they are without being copied.
            counts, lasting = copy(self.counts), self.probabilities.running.of(self.families).counts
        try:
            yield
        except CancelledError:
            self._settings, self._knowledge, self.dag, self.row_buffer.excluded = earlier
            if counts is not None:
                self.counts.window, self.counts.log_growth = counts.window, counts.log_growth
            self.restart_learner()
            self._saved_report = report
            if counts is not None:
                self.probabilities.running.adopt(self.families, lasting)
            raise

    def events(self) -> list[str]:
        """What the learner has done since the last call that the timeline should mark."""
        return self._events.thinned(self._learner.learner.events(), self.rows)

    def admitted(self) -> Iterator[Block]:
        """The kept rows that the statements let in, with their columns by variable."""
        for start, block in self.row_buffer.kept(self.schema):
            yield from self.biases.data.applied(block.columns(self.columns), start)

    def comes_first(self, block: Block) -> Flags:
        data = self.biases.data
        return data.comes_first(block.columns(self.columns) if data.preferred else block, self.rows)

    def grow_to(self, schema: Schema) -> None:
        if schema is self.schema:
            return
        known = len(self.columns)
        self._number(schema)
        if self._sizes != self.counts.sizes.tolist():
            self.counts.resize(self._sizes, [c.gap or 0 for c in self.numbered.columns[known:]])
            # The rules gain states and columns that no earlier row has.
            self.obey(self._knowledge, recount=False)

    def absorb(self, block: Block, prior: Prior) -> tuple[float, int]:
        """Take new rows. Return the nats lost in predicting those that count, and their number."""
        if self._settings.not_yet is not None:
            block = self._ready(block, prior, self._settings.not_yet)
        return self._count(block, prior)

    def release(self, prior: Prior) -> tuple[float, int]:
        """Absorb the rows that still wait."""
        block, self.waiting = joined_blocks([self.waiting], self.schema), self.waiting.rows(0, 0)
        return self._count(block, prior)

    def revise(self, seed: Seed, *, thoroughly: bool) -> None:
        if not self.counts.stop:
            return
        is_search, calls = thoroughly or self._found is None, self._scorer.calls
        found = (self._learner.search if is_search else self._learner.follow)(self.biases, seed)
        self.score_calls += self._scorer.calls - calls
        if not is_search and found is self._found:
            return
        self._found = dag = found
        if self._kind.is_polished:
            dag = nearest_equivalent(found, self.dag, self.biases.space, self._scorer)
            if self.biases.strategy.guess:
                dag = nearest_equivalent(dag, self._first, self.biases.space, self._scorer)
        if dag != self.dag:
            self._show(dag)

    def state(self) -> LearningState:
        kept = joined_blocks([block for _, block in self.row_buffer.kept(self.schema)], self.schema)
        return LearningState(
            self.schema,
            tuple(self.columns),
            self.dag,
            self.rows,
            self.row_buffer.excluded,
            self.counts.log_growth,
            kept,
            self.row_buffer.batches,
            self.probabilities.running.of(self.families).counts if self._has_lost_rows else None,
            joined_blocks([self.waiting] if len(self.waiting) else [], self.schema),
            # A replay sorts rows of several weights otherwise than the chunks did.
            self.counts.window if self._has_lost_rows or self.biases.data.preferred else None,
            self._report,
        )

    def _ready(self, block: Block, prior: Prior, room: int) -> Block:
        """Of the waiting rows and the new ones, those that are to be learned now."""
        if block.row_ids is None:
            block = replace(block, row_ids=self.rows + len(self.waiting) + np.arange(len(block)))
        if len(self.waiting):
            block = joined_blocks([self.waiting, block], self.schema)
        numbered = block.columns(self.columns)
        tables = [
            (family, counts + pseudo_counts)
            for family, counts, pseudo_counts in self.probabilities.with_priors(
                self.families, prior
            )
        ]
        waits = fit_badly(numbered, tables, self.biases.data.intervened(numbered, self.rows))
        ready, self.waiting = split_ready(block, waits & bool(self.counts.stop), room)
        return ready

    def _count(self, block: Block, prior: Prior) -> tuple[float, int]:
        if not len(block):
            return 0.0, 0
        losses, before = [], self.counts.stop

        def count(part: Block) -> None:
            losses.append(self.probabilities.predict_and_add(part, self.families, prior))

        self.row_buffer.add(block, self.columns, count)
        if self._staged and self._strengths != self._strengths_now():
            self.obey(self._knowledge)
        return sum(losses), self.counts.stop - before

    def _filter_of(self, knowledge: Knowledge) -> DataFilter:
        return compile_filter(in_force(knowledge, self.rows), Scope(knowledge, self.numbered))

    def _employ(self, settings: Settings) -> None:
        self._settings, self._kind = settings, LEARNERS[settings.learner]
        self._values = values_of(settings.learner, settings.parameters)
        self._learner = self._kind.make(self._scorer, self._values)

    def _hand_over(self) -> None:
        if self.counts.stop:
            self._learner.start_from(self.dag)

    def _resume(self, state: LearningState, knowledge: Knowledge) -> None:
        edges = pairwise(accumulate(state.batches, initial=0))
        self.row_buffer.hold((state.kept.rows(*ends) for ends in edges), state.rows)
        self.obey(knowledge, recount=False)
        if not (
            is_countable(state.dag, self.counts.sizes) and self.biases.space.contains(state.dag)
        ):
            raise ValueError("its network breaks its statements")
        self.row_buffer.replay(self.schema, self.columns, self._scorer.poll_cancel)
        if state.window is not None:
            self.counts.window = state.window
        self.row_buffer.excluded, self.counts.log_growth = state.excluded, state.log_growth
        self.waiting, self._saved_report = state.waiting, state.report
        self._show(state.dag)
        self._hand_over()
        if state.lasting_counts is not None:
            self.probabilities.running.adopt(self.families, state.lasting_counts)

    @property
    def _has_lost_rows(self) -> bool:
        return bool(self.counts.first or self.row_buffer.first)

    @property
    def _report(self) -> LearnerReport:
        if self._found is None and self._saved_report is not None:
            return self._saved_report
        return report_of(self._learner.learner, has_searched=self._found is not None)

    @property
    def _sizes(self) -> list[int]:
        return [len(variable.states) for variable in self.numbered.variables]

    def _strengths_now(self) -> list[float]:
        return [strength(statement, self.rows) for statement in self._staged]

    def _show(self, dag: Dag) -> None:
        self.dag = dag
        ignored = self.biases.data.ignored
        # The families of the variables that are not ignored.
        self.families = Families.of([family for family in dag.families if family[0] not in ignored])

    def _number(self, schema: Schema) -> None:
        names = schema.names
        late = range(len(self.columns), len(names))
        self.columns += sorted(late, key=lambda column: blake2b(names[column].encode()).digest())
        self.schema = schema
        # The same columns, in the order of their variables' numbers.
        self.numbered = replace(schema, columns=tuple(schema.columns[c] for c in self.columns))
