"""A study: one table, its knowledge, a learner and their history."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from time import perf_counter
from typing import Self

from bandoler_gui.biases.sources import Sources
from bandoler_gui.counts.workers import Pulse
from bandoler_gui.data.feed import Feed
from bandoler_gui.data.schema import Schema
from bandoler_gui.data.table import Table
from bandoler_gui.dialogue.dialogue import Dialogue
from bandoler_gui.dialogue.verdict import Prompt, Suggestion
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.consistency import check_knowledge
from bandoler_gui.knowledge.language import parse_knowledge
from bandoler_gui.knowledge.spelling import brief
from bandoler_gui.knowledge.statements import Knowledge, Statement
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.phrases import counted
from bandoler_gui.study.commands import Command, Edit
from bandoler_gui.study.learning import Learning
from bandoler_gui.study.notebook import Notebook
from bandoler_gui.study.reporting import report
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark, Snapshot, StatementReport
from bandoler_gui.study.sources import Rows, chunk_rows, feed_of
from bandoler_gui.study.standing import idle_status, starting_now
from bandoler_gui.study.suggesting import STUDIED_ROWS, suggest
from bandoler_gui.study.timeline import Timeline

# A live source that has fallen quiet gets a full search once its rows have grown by this much.
_SETTLING = 0.1
_LEARNER, _DIALOGUE = range(2)


class Study:
    """Commands go in and immutable snapshots come out.

    The same rows, settings and commands, given at the same chunks, make the same snapshots.
    `pulse` is called often during long work, and may block to pause it. If it raises, the work is
    cancelled and the study cannot go on.
    """

    def __init__(
        self,
        rows: Rows,
        settings: Settings | None = None,
        knowledge: str | Iterable[Statement] = (),
        *,
        follow: bool = False,
        pulse: Pulse = lambda: None,
    ) -> None:
        self.settings = settings or Settings()
        started = perf_counter()
        self._feed: Feed = feed_of(rows, self.settings, pulse, follow=follow)
        # The time spent in reading, and from encoded rows to structure.
        self.seconds = {"read": perf_counter() - started, "learn": 0.0}
        try:
            self._notebook = Notebook(_statements(knowledge), self.settings.prior)
            check_knowledge(self.knowledge, self._feed.schema)
        except BandolerError:
            self._feed.close()
            raise
        self._learning = Learning(self._feed.schema, self.settings, self.knowledge, pulse)
        self._dialogue = Dialogue(self._learning.counts, self.settings.cache_bytes, pulse)
        self._timeline = Timeline()
        self._pulse = pulse
        self._title = self._feed.title
        self._earlier_notes: tuple[str, ...] = ()
        self._earlier_rows = self._chunk = self._round = 0
        self._searched = 0.0
        self.finished = False
        self._attach(self._feed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def rows(self) -> int:
        """How many rows have been learned, or left out by a statement."""
        return self._learning.rows

    @property
    def total_rows(self) -> int | None:
        if self.finished:
            return self.rows
        total = self._feed.total_rows
        return None if total is None else self._earlier_rows + total

    @property
    def schema(self) -> Schema:
        return self._learning.schema

    @property
    def knowledge(self) -> Knowledge:
        return self._notebook.page.knowledge

    @property
    def raised(self) -> tuple[Prompt, ...]:
        """Every prompt raised so far, answered or not, oldest first."""
        return tuple(self._dialogue.raised.values())

    def step(self) -> list[Prompt]:
        """Learn the next chunk, and return the prompts that it raised.

        A broken row ends the study on the rows before it, and then raises `BandolerError`.
        """
        if self.finished:
            return []
        try:
            taken = self._absorb_chunk()
        except BandolerError:
            self.finish()
            raise
        if self._feed.exhausted:
            return self.finish()
        if taken:
            is_new_stage = self._learning.must_search
            self._revise(thoroughly=False)
            return self._check() if is_new_stage or self._dialogue.due else []
        if self._learning.counts.turnover - self._searched < _SETTLING:
            return []
        self._revise(thoroughly=True)
        return self._check()

    def run(self) -> Snapshot:
        """Learn to the end. A contradiction does not stop it: the statement holds."""
        while not self.finished:
            self.step()
        return self.snapshot()

    def finish(self) -> list[Prompt]:
        """Take no more rows from the source, and make the closing search."""
        if self.finished:
            return []
        self.close()
        self._revise(thoroughly=True)
        self.finished = True
        return self._check()

    def add_rows(self, rows: Rows) -> None:
        """Give a finished study more to learn. Files may bring new states and columns."""
        if not self.finished:
            raise BandolerError("Learn the present rows to the end before adding more.")
        if isinstance(rows, Table) and rows.schema.variables != self.schema.variables:
            raise BandolerError(f"{rows.title} does not have this study's columns and states.")
        feed = feed_of(rows, self.settings, self._pulse, continuing=self.schema)
        self._earlier_notes += self._feed.notes
        self._earlier_rows, self.finished = self.rows, False
        self._attach(feed)

    def state(self, knowledge: str | Iterable[Statement]) -> list[Prompt]:
        """Add statements, given as values or in the knowledge language."""
        return self.apply(Edit(add=_statements(knowledge)))

    def apply(self, command: Command, redrawn: Callable[[], None] = lambda: None) -> list[Prompt]:
        """Carry out a command, and return the prompts that it raised. A refusal changes nothing.

        `redrawn` is called once the network obeys, before the slower check of the statements.
        """
        before = self.knowledge
        if isinstance(command, Edit) and not command.remove:
            command = Edit(starting_now(command.add, self.rows))
        change = self._notebook.apply(command, self._admit)
        self._timeline.marks.append(Mark(self.rows, "statement", change))
        if self.knowledge == before:
            return []
        self._dialogue.drop_answered(self.knowledge)
        self._learning.obey(self.knowledge)
        self._feed.bring_forward(self._learning.comes_first)
        self._revise(thoroughly=True)
        redrawn()
        return self._check()

    def suggestions(self) -> tuple[Suggestion, ...]:
        """Statements that a first look at the data suggests. Asking changes nothing."""
        ahead, schema = self._feed.peek(0 if self.finished else STUDIED_ROWS)
        blocks = chain(self._learning.intake.kept(self.schema), [(self.rows, ahead)])
        return suggest(blocks, schema, self.knowledge, self.settings, self._pulse)

    def snapshot(self) -> Snapshot:
        prior = self._notebook.page.prior
        network, arcs = report(self._learning, prior)
        unused = LEARNERS[self.settings.learner].unused(self._learning.biases)
        return Snapshot(
            title=self._title,
            settings=replace(self.settings, prior=prior),
            schema=self.schema,
            network=network,
            arcs=arcs,
            rows=self.rows,
            total_rows=self.total_rows,
            finished=self.finished,
            score=self._learning.score,
            statements=tuple(
                StatementReport(s, idle_status(s, self.rows, unused) or self._dialogue.status(s))
                for s in self.knowledge
            ),
            prompts=self._dialogue.open,
            history=tuple(self._timeline.moments),
            marks=tuple(self._timeline.marks),
            notes=(*self._earlier_notes, *self._feed.notes, *self._notes(unused)),
            undo=self._notebook.undo,
            redo=self._notebook.redo,
            excluded=self._learning.intake.excluded,
        )

    def close(self) -> None:
        """Release the source's file."""
        self._feed.close()

    def _attach(self, feed: Feed) -> None:
        self._feed = feed
        feed.bring_forward(self._learning.comes_first)
        if feed.total_rows is None:
            self._learning.expect_stream()

    def _admit(self, knowledge: Knowledge) -> None:
        check_knowledge(knowledge, self.schema)
        self._learning.check(knowledge)

    def _absorb_chunk(self) -> int:
        start = self.rows
        while True:
            started = perf_counter()
            block = self._feed.take(chunk_rows(self.settings, self._feed.total_rows, self.rows))
            taken = perf_counter()
            self.seconds["read"] += taken - started
            if len(block):
                prior = self._notebook.page.prior
                self._timeline.add_loss(*self._learning.absorb(block, self._feed.schema, prior))
                self.seconds["learn"] += perf_counter() - taken
            if self.settings.chunk != "all" or self._feed.exhausted or not len(block):
                break
        if self.rows > start:
            self._chunk, self._round = self._chunk + 1, 0
            self._mark_stages(start)
        return self.rows - start

    def _mark_stages(self, before: int) -> None:
        for statement in self.knowledge if self._learning.must_search else ():
            if (holds := statement.holds_at(self.rows)) != statement.holds_at(before):
                text = f"“{brief(statement)}” {'begins' if holds else 'ends'}"
                self._timeline.marks.append(Mark(self.rows, "statement", text))
                self._feed.bring_forward(self._learning.comes_first)

    def _revise(self, *, thoroughly: bool) -> None:
        started, learning = perf_counter(), self._learning
        self._round += 1
        seed = (self.settings.seed, self._chunk, self._round, _LEARNER)
        learning.revise(seed, thoroughly=thoroughly)
        if thoroughly:
            self._searched = learning.counts.turnover
        if learning.counts.retained and (thoroughly or self._timeline.is_due(self.rows)):
            score_per_row = learning.score / learning.counts.weight
            self._timeline.record(self.rows, score_per_row, len(learning.dag.arcs))
        self.seconds["learn"] += perf_counter() - started

    def _check(self) -> list[Prompt]:
        if not self._learning.counts.retained:
            return []
        learning, seed = self._learning, (self.settings.seed, self._chunk, self._round, _DIALOGUE)
        fresh = self._dialogue.check(
            self.knowledge, learning.numbered, self.rows, learning.dag, seed
        )
        for prompt in fresh:
            text = "; ".join(map(brief, prompt.statements))
            self._timeline.marks.append(Mark(self.rows, "prompt", f"the data contradict “{text}”"))
        return fresh

    def _notes(self, unused: Sources) -> Iterator[str]:
        counts, excluded = self._learning.counts, self._learning.intake.excluded
        if counts.first and not self.settings.half_life:
            yield (
                f"To stay within the memory budget, arcs are judged on the last "
                f"{counts.retained:,} rows. The probabilities go on counting the earlier ones too."
            )
        if self._learning.biases.data.excluded:
            yield f"Your statements left out {excluded:,} of {counted(self.rows, 'row')}."
        for text in unused:
            yield f"The learner {self.settings.learner} has no use for “{text}”."


def _statements(knowledge: str | Iterable[Statement]) -> Knowledge:
    if isinstance(knowledge, str):
        return parse_knowledge(knowledge, NetworkFiles())
    return tuple(knowledge)
