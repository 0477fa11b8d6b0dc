"""What happens when rows or commands come: counting, searching, checking and recording, in turn."""

from dataclasses import replace
from time import perf_counter
from typing import Self

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.dialogue import Dialogue
from bandoler_gui.dialogue.prompts import NamedArc, Prompt
from bandoler_gui.knowledge.checks.consistency import check_knowledge
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.study.commands import Command, SetLearner
from bandoler_gui.study.online.dialogue_context import dialogue_context, undecided_arcs
from bandoler_gui.study.online.learning import Learning, LearningState
from bandoler_gui.study.online.structural_em import StructuralEm
from bandoler_gui.study.online.timeline import Timeline
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark
from bandoler_gui.study.undo_history import UndoHistory
from bandoler_gui.support.checkpoint import copy_state
from bandoler_gui.support.errors import CancelledError
from bandoler_gui.support.workers import PollCancel

# A live source that has fallen quiet gets a full search once its rows have grown by this much.
_SETTLING = 0.1
_MANY, _ROWS_A_VARIABLE = 100, 20
_LEARNER, _DIALOGUE, _FILLING, _REFILLING = range(4)


class OnlineLoop:
    STATE_FIELDS = ("learning", "_em", "dialogue", "timeline", "_round", "_searched", "_watched")

    def __init__(
        self,
        start: Schema | LearningState,
        settings: Settings,
        undo_history: UndoHistory,
        poll_cancel: PollCancel,
    ) -> None:
        self.settings, self.undo_history = settings, undo_history
        self.learning = Learning(start, settings, undo_history.revision.knowledge, poll_cancel)
        self._em = StructuralEm(self.learning)
        self.dialogue = Dialogue(self.learning.counts, settings.cache_bytes, poll_cancel)
        self.timeline = Timeline()
        self.seconds = {"read": 0.0, "learn": 0.0, "dialogue": 0.0}
        self.chunks = self._round = 0
        self._searched = 0.0
        self.finished = False
        # The rows that have been looked at for changes.
        self._watched = self.learning.counts.stop
        self._poll_cancel = poll_cancel
        self._named: tuple[object, frozenset[NamedArc]] = (None, frozenset())

    def twin(self) -> Self:
        """One that would go on just as this does, and that shares nothing which changes."""
        undo_history = UndoHistory(list(self.undo_history.revisions), self.undo_history.position)
        twin = type(self)(self.learning.state(), self.settings, undo_history, self._poll_cancel)
        twin.dialogue.restore(self.dialogue.state())
        copy_state(self, twin)
        twin.chunks, twin.finished = self.chunks, self.finished
        return twin

    @property
    def arcs(self) -> frozenset[NamedArc]:
        dag, names = self.learning.dag, self.learning.numbered.names
        if dag is not self._named[0]:
            self._named = dag, frozenset((names[a], names[b]) for a, b in dag.arcs)
        return self._named[1]

    def context(self) -> DialogueContext:
        revision, seed = self.undo_history.revision, self._seed(_DIALOGUE)
        return dialogue_context(self.learning, revision, seed, finished=self.finished)

    def absorb(self, block: Block, schema: Schema) -> None:
        started, prior = perf_counter(), self.undo_history.revision.prior
        self.learning.grow_to(schema)
        block = self._em.filled(block, prior, self._seed(_FILLING))
        self.timeline.add_loss(*self.learning.absorb(block, prior))
        self.seconds["learn"] += perf_counter() - started

    def release(self) -> None:
        """Learn the rows that still wait in the "not yet" buffer."""
        if len(self.learning.waiting):
            before = self.learning.rows
            self.timeline.add_loss(*self.learning.release(self.undo_history.revision.prior))
            self.end_chunk(before)

    def end_chunk(self, before: int) -> bool:
        """Mark the stages that began or ended since `before` rows, and say whether any did."""
        rows, marks = self.learning.rows, self.timeline.marks
        if rows > before:
            self.chunks, self._round = self.chunks + 1, 0
        known = len(marks)
        for statement in self.undo_history.revision.knowledge if self.learning.must_search else ():
            if (holds := statement.holds_at(rows)) != statement.holds_at(before):
                text = f"“{brief(statement)}” {'begins' if holds else 'ends'}"
                marks.append(Mark(rows, "statement", text))
        return len(marks) > known

    def watch(self) -> list[Prompt]:
        """Look for a change in rows that come in time order, before the network follows them."""
        learning, started = self.learning, perf_counter()
        fresh, self._watched = learning.counts.stop - self._watched, learning.counts.stop
        is_out_of_turn = learning.biases.data.preferred or self.settings.not_yet is not None
        if not self.settings.dialogue or fresh <= 0 or is_out_of_turn:
            return []
        forgetting = self.settings.half_life is not None
        alerts = self.dialogue.watch(
            learning.families, fresh, learning.rows, self.context, forgetting=forgetting
        )
        for alert in alerts:
            self.timeline.marks.append(Mark(alert.row, "prompt", f"{alert.variables[0]} changes"))
        self.seconds["dialogue"] += perf_counter() - started
        return alerts

    def follow(self, *, briskly: bool) -> list[Prompt]:
        """Bring the network up to date with new rows, as cheaply as will do."""
        is_new_stage, size = self.learning.must_search, len(self.learning.columns)
        # A survey of many variables on few rows is slow, and soon out of date.
        briskly = briskly or (size > _MANY and self.learning.rows < _ROWS_A_VARIABLE * size)
        self._revise(thoroughly=False, closing=False)
        return self.check(briskly=briskly) if is_new_stage or self.dialogue.due else []

    def settle(self) -> list[Prompt]:
        """Use a live source's silence."""
        if self.learning.counts.log_growth - self._searched < _SETTLING:
            return []
        self.search()
        return self.check()

    def search(self, *, closing: bool = False) -> None:
        self._revise(thoroughly=True, closing=closing)
        self._searched = self.learning.counts.log_growth

    def apply(self, command: Command, *, searching: bool = True) -> bool:
        """Carry out a command, and say whether the dialogue must look again.

        A refusal or a cancel changes nothing. Unless `searching`, the network only obeys.
        """
        undo_history, settings = (
            UndoHistory(list(self.undo_history.revisions), self.undo_history.position),
            self.settings,
        )
        if isinstance(command, SetLearner):
            settings = replace(settings, learner=command.learner, parameters=command.parameters)
            change = f"use {command.learner}"
        else:
            change = undo_history.apply(command, self._admit)
        before, revision, place = (
            self.undo_history.revision,
            undo_history.revision,
            len(self.timeline.marks),
        )
        is_switch = isinstance(command, SetLearner)
        if is_switch or revision.knowledge != before.knowledge:
            with self.learning.transaction(revision.knowledge):
                self._relearn(settings if is_switch else revision.knowledge, searching=searching)
        self.undo_history, self.settings = undo_history, settings
        self.timeline.marks.insert(place, Mark(self.learning.rows, "statement", change))
        if (revision.knowledge, revision.settled) == (before.knowledge, before.settled):
            return is_switch
        self.dialogue.drop_answered(revision.knowledge, revision.settled)
        return True

    def check(self, *, briskly: bool = False) -> list[Prompt]:
        """Judge the statements. Unless `briskly`, renew the confidence and the questions too."""
        learning, started = self.learning, perf_counter()
        if not (self.settings.dialogue and learning.counts.retained):
            return []
        context = self.context()
        try:
            fresh = self.dialogue.check(context)
            for prompt in fresh:
                text = f"the data contradict “{'; '.join(map(brief, prompt.statements))}”"
                self.timeline.marks.append(Mark(learning.rows, "prompt", text))
            if not briskly:
                undecided = undecided_arcs(learning.dag, learning.biases)
                self.dialogue.update_posterior(context, SCORES[self.settings.score], undecided)
        except CancelledError:
            # Its caches are half updated, and the check is due again.
            seen = replace(self.dialogue.state(), last_check=0.0)
            self.dialogue = Dialogue(learning.counts, self.settings.cache_bytes, self._poll_cancel)
            self.dialogue.restore(seen)
            self._searched = 0.0
            raise
        self.seconds["dialogue"] += perf_counter() - started
        return fresh

    def _relearn(self, change: Settings | Knowledge, *, searching: bool) -> None:
        learning, watched = self.learning, self._watched
        if isinstance(change, Settings):
            learning.switch(change)
        else:
            learning.obey(change, poll_cancel=self._poll_cancel if searching else lambda: None)
            watched = learning.counts.stop
        if searching:
            self.search()
        else:
            self._put_off_search()
        self._watched = watched

    def _put_off_search(self) -> None:
        """Leave the search to the next chunk, or to a live source's next silence."""
        self.learning.restart_learner()
        self._searched = 0.0

    def _admit(self, knowledge: Knowledge) -> None:
        check_knowledge(knowledge, self.learning.schema)
        self.learning.check(knowledge)

    def _seed(self, purpose: int) -> Seed:
        return (self.settings.seed, self.chunks, self._round, purpose)

    def _revise(self, *, thoroughly: bool, closing: bool) -> None:
        started, learning = perf_counter(), self.learning
        self._round += 1
        try:
            learning.revise(self._seed(_LEARNER), thoroughly=thoroughly)
            prior = self.undo_history.revision.prior
            self._em.revise(prior, self._seed(_REFILLING), closing=closing)
        except CancelledError:
            self._put_off_search()
            raise
        self.timeline.marks += [Mark(learning.rows, "revision", text) for text in learning.events()]
        if learning.counts.retained and (thoroughly or self.timeline.is_due(learning.rows)):
            score_per_row = learning.score / learning.counts.weight
            self.timeline.record(learning.rows, score_per_row, self.arcs)
        self.seconds["learn"] += perf_counter() - started
