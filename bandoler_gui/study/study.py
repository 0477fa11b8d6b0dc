"""A study: one table, its knowledge, a learner and their history."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import Any, Self

from bandoler_gui.data.encoded.joining import joined_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.prompts import Alternative, Answer, NamedArc, Prompt, Suggestion
from bandoler_gui.formats.knowledge.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.checks.consistency import check_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.statements import Knowledge, Statement, speaks_of_structure
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.study.commands import Command, Edit, Settle
from bandoler_gui.study.online.feeds import FeedChain
from bandoler_gui.study.online.loop import OnlineLoop
from bandoler_gui.study.online.snapshotting import snapshot_of
from bandoler_gui.study.online.sources import Rows, chunk_rows
from bandoler_gui.study.online.suggestions import STUDIED_ROWS, suggest
from bandoler_gui.study.project.project_file import Project, damaged, read_project, write_project
from bandoler_gui.study.project.project_json import MISSHAPEN
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Preview, Snapshot
from bandoler_gui.study.statement_status import starting_now
from bandoler_gui.study.undo_history import UndoHistory
from bandoler_gui.support.errors import BandolerError, CancelledError
from bandoler_gui.support.workers import PollCancel


class Study:
    """Commands go in and immutable snapshots come out.

    The same rows, settings and commands, given at the same chunks, make the same snapshots.
    `pulse` is called often during long work, and may block to pause it, or raise `CancelledError`
    to cancel it. The study then stays whole: it keeps every row, its network obeys the statements,
    and the next `step` makes up for a search or a check that was cut short.
    """

    # The window's arrangement, which a project keeps for it.
    layout: Mapping[str, Any]

    def __init__(
        self,
        rows: Rows,
        settings: Settings | None = None,
        knowledge: str | Iterable[Statement] = (),
        *,
        follow: bool = False,
        pulse: PollCancel = lambda: None,
    ) -> None:
        settings, started = settings or Settings(), perf_counter()
        feeds = FeedChain.open(rows, settings, pulse, follow=follow)
        reading = perf_counter() - started
        try:
            undo_history = UndoHistory.starting(_statements(knowledge), settings.prior)
            check_knowledge(undo_history.revision.knowledge, feeds.feed.schema)
            loop = OnlineLoop(feeds.feed.schema, settings, undo_history, pulse)
        except BandolerError:
            feeds.feed.close()
            raise
        self._begin(feeds, loop, pulse)
        self.seconds["read"] = reading

    @classmethod
    def open(cls, path: str | Path, *, pulse: PollCancel = lambda: None) -> Self:
        """Take up a saved project where it stopped."""
        project, checkpoint = read_project(Path(path))
        try:
            loop = None
            if checkpoint is not None:
                # Without its caches, a study goes on from its network.
                with suppress(*MISSHAPEN):
                    checkpoint.restore(restored := project.resumed(pulse))
                    loop = restored
            loop = loop or project.resumed(pulse)
            if project.dialogue is None:
                loop.check()
        except MISSHAPEN as error:
            raise damaged(Path(path), error) from None
        study = cls.__new__(cls)
        taken = project.learning.rows + len(project.learning.waiting)
        feeds = FeedChain.resume(project.feeds, taken, project.settings, pulse)
        study._begin(feeds, loop, pulse)
        study.layout = project.layout
        return study

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def bench(self) -> OnlineLoop:
        """The engine's parts, for inquiries to read. It is no part of the stable interface."""
        return self._loop

    @property
    def finished(self) -> bool:
        return self._loop.finished

    @property
    def settings(self) -> Settings:
        return self._loop.settings

    @property
    def seconds(self) -> dict[str, float]:
        """The time spent in reading, from encoded rows to structure, and in the dialogue."""
        return self._loop.seconds

    @property
    def score_calls(self) -> int:
        """How many families the learners have scored."""
        return self._loop.learning.score_calls

    @property
    def rows(self) -> int:
        """How many rows have been learned, or left out by a statement."""
        return self._loop.learning.rows

    @property
    def total_rows(self) -> int | None:
        return self.rows if self._source_ended else self._feeds.total_rows

    @property
    def is_in_time_order(self) -> bool:
        """Whether the rows are learned as they come, without a shuffle."""
        settings = self.settings
        return settings.in_order or settings.half_life is not None or self._feeds.is_stream

    @property
    def schema(self) -> Schema:
        return self._loop.learning.schema

    @property
    def knowledge(self) -> Knowledge:
        return self._loop.undo_history.revision.knowledge

    @property
    def raised(self) -> tuple[Prompt, ...]:
        """Every contradiction and change raised so far, answered or not, oldest first."""
        return tuple(self._loop.dialogue.raised.values())

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        """The contradictions and changes that await an answer."""
        return self._loop.dialogue.open

    @property
    def questions(self) -> tuple[Prompt, ...]:
        """What the expert could settle and the data cannot, best first."""
        return self._loop.dialogue.questions

    def step(self, *, briskly: bool = False) -> list[Prompt]:
        """Learn the next chunk, and return the contradictions and changes that it raised.

        With `briskly`, the arcs' confidence and the questions wait for the last row.
        A broken row ends the study on the rows before it, and then raises `BandolerError`.
        """
        if self.finished:
            return []
        if self._source_ended:
            return self.finish()
        before = self.rows
        try:
            self._absorb_chunk()
        except BandolerError:
            self._loop.end_chunk(before)
            # The broken row is told of only once, so it goes before a cancel.
            with suppress(CancelledError):
                self.finish()
            raise
        if self._loop.end_chunk(before):
            self._feeds.bring_forward(self._loop.learning.comes_first)
        alerts = self._loop.watch() if self.is_in_time_order else []
        if self._feeds.feed.exhausted:
            return alerts + self.finish()
        if self.rows == before:
            return self._loop.settle()
        return alerts + self._loop.follow(briskly=briskly)

    def run(self) -> Snapshot:
        """Learn to the end. A contradiction does not stop it: the statement holds."""
        while not self.finished:
            self.step(briskly=True)
        return self.snapshot()

    def finish(self) -> list[Prompt]:
        """Take no more rows from the source, and make the closing search."""
        if self.finished:
            return []
        self.close()
        self._source_ended = True
        self._loop.release()
        self._loop.search(closing=True)
        self._loop.finished = True
        return self._check()

    def add_rows(self, rows: Rows) -> None:
        """Give a finished study more to learn. Files may bring new states and columns."""
        if not self.finished:
            raise BandolerError("Learn the present rows to the end before adding more.")
        self._feeds.extend(rows, self.schema, self.rows, self.settings, self.pulse)
        self._loop.finished = self._source_ended = False
        self._attach()

    def state(self, knowledge: str | Iterable[Statement]) -> list[Prompt]:
        """Add statements, given as values or in the knowledge language."""
        return self.apply(Edit(add=_statements(knowledge)))

    def withdraw(self, knowledge: str | Iterable[Statement]) -> list[Prompt]:
        """Take back statements, given as they were stated."""
        return self.apply(Edit(remove=_statements(knowledge)))

    def answer(self, prompt: Prompt, kind: str) -> list[Prompt]:
        """Give the prompt's answer of that kind, such as "withdraw", as one undo step."""
        return self.apply(Settle(prompt.answer(kind)))

    def preview(self, command: Command | Answer) -> Preview:
        """What a command or an answer would change. Asking changes nothing."""
        loop, twin = self._loop, self._loop.twin()
        twin.apply(self._stamped(Settle(command) if isinstance(command, Answer) else command))
        return Preview(
            tuple(sorted(twin.arcs - loop.arcs)),
            tuple(sorted(loop.arcs - twin.arcs)),
            twin.learning.row_buffer.excluded - loop.learning.row_buffer.excluded,
        )

    def runners_up(self) -> tuple[Alternative, ...]:
        """The networks that come nearest in score, best first. `state` adopts one."""
        loop = self._loop
        if not loop.learning.counts.retained:
            return ()
        return loop.dialogue.runners_up(loop.context(), SCORES[self.settings.score])

    def free_arcs(self) -> tuple[NamedArc, ...]:
        """The network that the rows so far give with nothing said about its structure."""
        twin = self._loop.twin()
        if said := tuple(filter(speaks_of_structure, self.knowledge)):
            twin.apply(Edit(remove=said))
        return tuple(sorted(twin.arcs))

    def apply(self, command: Command, redrawn: Callable[[], None] = lambda: None) -> list[Prompt]:
        """Carry out a command, and return the prompts that it raised. A refusal changes nothing.

        `redrawn` is called once the network obeys, before the slower check of the statements.
        A cancel before that changes nothing. After it the command holds, and the study is
        unfinished until a `step` has made the check.
        """
        if not self._loop.apply(self._stamped(command)):
            return []
        self._feeds.bring_forward(self._loop.learning.comes_first)
        redrawn()
        return self._check()

    def apply_without_search(self, command: Command) -> None:
        """Carry out a command at once. The network obeys it, and the next `step` searches."""
        if self._loop.apply(self._stamped(command), searching=False):
            self._feeds.bring_forward(self._loop.learning.comes_first)
            self._loop.finished = False

    def suggestions(self) -> tuple[Suggestion, ...]:
        """Statements that a first look at the data suggests. Asking changes nothing."""
        blocks, schema = self._loop.learning.row_buffer.kept(self.schema), self.schema
        if not self._source_ended:
            ahead, schema = self._feeds.peek(STUDIED_ROWS)
            blocks = chain(blocks, [(self.rows, ahead)])
        return suggest(blocks, schema, self.knowledge, self.settings, self.pulse)

    def table(self) -> Table:
        """The rows in memory, learned or still to come, in the order of their files."""
        feeds = self._feeds.state(self.schema, finished=self._source_ended)
        blocks = [*self._loop.learning.held, feeds.rest]
        block = joined_blocks(list(filter(len, blocks)), feeds.schema)
        if block.row_ids is not None:
            block = block.picked(block.row_ids.argsort(kind="stable"))
        return Table(feeds.title, feeds.schema, block)

    def snapshot(self) -> Snapshot:
        return snapshot_of(self._loop, self._feeds, self.total_rows)

    def save(self, path: str | Path, layout: Mapping[str, Any] | None = None) -> None:
        """Write a project that opens without the table. `layout` replaces the window's."""
        loop, layout = self._loop, self.layout if layout is None else layout
        project = Project(
            self.settings,
            loop.undo_history,
            self._feeds.state(self.schema, finished=self._source_ended),
            loop.learning.state(),
            loop.dialogue.state(),
            tuple(loop.timeline.moments),
            tuple(loop.timeline.marks),
            loop.chunks,
            self.finished,
            layout,
        )
        write_project(project, loop, Path(path))
        self.layout = layout

    def close(self) -> None:
        """Release the source's file."""
        self._feeds.feed.close()

    def _begin(self, feeds: FeedChain, loop: OnlineLoop, poll_cancel: PollCancel) -> None:
        self._feeds, self._loop, self.pulse = feeds, loop, poll_cancel
        self.layout = {}
        # No more rows are taken from the source, though the closing search may still be owed.
        self._source_ended = loop.finished
        self._attach()

    def _check(self) -> list[Prompt]:
        try:
            return self._loop.check()
        except CancelledError:
            self._loop.finished = False
            raise

    def _stamped(self, command: Command) -> Command:
        if isinstance(command, Edit) and not command.remove:
            return Edit(starting_now(command.add, self.rows))
        return command

    def _attach(self) -> None:
        self._feeds.bring_forward(self._loop.learning.comes_first)
        if self._feeds.is_stream:
            self._loop.learning.expect_stream()

    def _absorb_chunk(self) -> None:
        feed = self._feeds.feed
        while True:
            started = perf_counter()
            block = self._feeds.take(chunk_rows(self.settings, self._feeds.source_rows, self.rows))
            self.seconds["read"] += perf_counter() - started
            if len(block):
                self._loop.absorb(block, feed.schema)
            if self.settings.chunk != "all" or feed.exhausted or not len(block):
                return


def _statements(knowledge: str | Iterable[Statement]) -> Knowledge:
    if isinstance(knowledge, str):
        return parse_knowledge(knowledge, NetworkFiles())
    return tuple(knowledge)
