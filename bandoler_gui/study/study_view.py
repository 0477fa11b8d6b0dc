"""All that can be asked of a study without changing it. Importing this loads no compiler."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bandoler_gui.data.encoded.block import join_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.prompts import Alternative, Answer, NamedArc, Prompt
from bandoler_gui.knowledge.statements import Knowledge, speaks_of_structure
from bandoler_gui.study.commands import Command, Edit, Settle
from bandoler_gui.study.model_view import ModelView
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Preview, Snapshot
from bandoler_gui.study.statement_status import stated_at
from bandoler_gui.support.workers import PollCancel

if TYPE_CHECKING:
    from bandoler_gui.study.online.feeds import FeedChain
    from bandoler_gui.study.online.loop import OnlineLoop


class StudyView:
    """The read-only half of a `Study`, which is all that an inquiry is typed to see."""

    pulse: PollCancel
    _loop: "OnlineLoop"
    _feeds: "FeedChain"
    # No more rows are taken from the source, though the closing search may still be owed.
    _source_ended: bool

    @property
    def model(self) -> ModelView:
        """The network, biases and rows as the engine holds them."""
        return ModelView(self._loop, self.pulse)

    @property
    def finished(self) -> bool:
        """Whether every row has been learned, and the closing search made."""
        return self._loop.finished

    @property
    def settings(self) -> Settings:
        """The settings, with the learner and the prior that are now in force."""
        return self._loop.settings

    @property
    def seconds(self) -> dict[str, float]:
        """The time spent in reading, from encoded rows to structure, and in the dialogue."""
        return self._loop.seconds

    @property
    def score_calls(self) -> int:
        """How many families the learners have scored."""
        return self._loop.structure.score_calls

    @property
    def rows(self) -> int:
        """How many rows have been learned, or left out by a statement."""
        return self._loop.statistics.rows

    @property
    def total_rows(self) -> int | None:
        """How many rows there are in all, or None for a stream that has not ended."""
        return self.rows if self._source_ended else self._feeds.total_rows

    @property
    def is_in_time_order(self) -> bool:
        """Whether the rows are learned as they come, without a shuffle."""
        settings = self.settings
        return settings.in_order or settings.half_life is not None or self._feeds.is_stream

    @property
    def schema(self) -> Schema:
        """What each column of the table became."""
        return self._loop.statistics.schema

    @property
    def knowledge(self) -> Knowledge:
        """The expert's statements."""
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

    def snapshot(self) -> Snapshot:
        """An immutable picture of the study as it stands."""
        from bandoler_gui.study.online.take_snapshot import snapshot_of

        return snapshot_of(self._loop, self._feeds, self.total_rows)

    def table(self) -> Table:
        """The rows in memory, learned or still to come, in the order of their files."""
        feeds = self._feeds.state(self.schema, finished=self._source_ended)
        learned = [block for _, block in self._loop.statistics.kept()]
        blocks = filter(len, [*learned, self._loop.not_yet.waiting, feeds.rest])
        block = replace(join_blocks(list(blocks), feeds.schema), completed={})
        if block.row_ids is not None:
            block = block.picked(block.row_ids.argsort(kind="stable"))
        return Table(feeds.title, feeds.schema, block)

    def preview(self, command: Command | Answer) -> Preview:
        """What a command or an answer would change, found by trying it on a copy."""
        loop, trial = self._loop, self._loop.copy()
        trial.apply(
            stated_at(Settle(command) if isinstance(command, Answer) else command, self.rows)
        )
        return Preview(
            tuple(sorted(trial.arcs - loop.arcs)),
            tuple(sorted(loop.arcs - trial.arcs)),
            trial.statistics.excluded - loop.statistics.excluded,
        )

    def runners_up(self) -> tuple[Alternative, ...]:
        """The networks that come nearest in score, best first. `state` adopts one."""
        return self._loop.runners_up()

    def free_arcs(self) -> tuple[NamedArc, ...]:
        """The network that the rows so far give with nothing said about its structure."""
        trial = self._loop.copy()
        if said := tuple(filter(speaks_of_structure, self.knowledge)):
            trial.apply(Edit(remove=said))
        return tuple(sorted(trial.arcs))
