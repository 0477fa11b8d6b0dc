"""What happens when rows or commands come: counting, searching, checking and recording, in turn."""

from dataclasses import replace
from time import perf_counter
from typing import Self

from bandoler_gui.counts.workers import Pulse
from bandoler_gui.data.block import Block
from bandoler_gui.data.schema import Schema
from bandoler_gui.dialogue.dialogue import Dialogue
from bandoler_gui.dialogue.verdict import Prompt
from bandoler_gui.knowledge.consistency import check_knowledge
from bandoler_gui.knowledge.spelling import brief
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.learners.learner import Seed
from bandoler_gui.study.commands import Command, SetLearner
from bandoler_gui.study.completion import Completion
from bandoler_gui.study.learning import Learning, LearningState
from bandoler_gui.study.notebook import Notebook
from bandoler_gui.study.project import Project
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark
from bandoler_gui.study.timeline import Timeline

# A live source that has fallen quiet gets a full search once its rows have grown by this much.
_SETTLING = 0.1
_LEARNER, _DIALOGUE, _FILLING, _REFILLING = range(4)


class Course:
    MEMORY = ("learning", "_completion", "dialogue", "timeline", "_round", "_searched")

    def __init__(
        self, start: Schema | LearningState, settings: Settings, notebook: Notebook, pulse: Pulse
    ) -> None:
        self.settings, self.notebook = settings, notebook
        self.learning = Learning(start, settings, notebook.page.knowledge, pulse)
        self._completion = Completion(self.learning)
        self.dialogue = Dialogue(self.learning.counts, settings.cache_bytes, pulse)
        self.timeline = Timeline()
        self.seconds = {"read": 0.0, "learn": 0.0}
        self.chunks = self._round = 0
        self._searched = 0.0

    @classmethod
    def resume(cls, project: Project, pulse: Pulse) -> Self:
        course = cls(project.learning, project.settings, project.notebook, pulse)
        course.timeline.moments, course.timeline.marks = list(project.history), list(project.marks)
        course.chunks = project.chunks
        return course

    def absorb(self, block: Block, schema: Schema) -> None:
        started, prior = perf_counter(), self.notebook.page.prior
        self.learning.grow_to(schema)
        block = self._completion.filled(block, prior, self._seed(_FILLING))
        self.timeline.add_loss(*self.learning.absorb(block, prior))
        self.seconds["learn"] += perf_counter() - started

    def release(self) -> None:
        """Learn the rows that still wait in the "not yet" buffer."""
        if len(self.learning.waiting):
            before = self.learning.rows
            self.timeline.add_loss(*self.learning.release(self.notebook.page.prior))
            self.end_chunk(before)

    def end_chunk(self, before: int) -> bool:
        """Mark the stages that began or ended since `before` rows, and say whether any did."""
        rows, marks = self.learning.rows, self.timeline.marks
        if rows > before:
            self.chunks, self._round = self.chunks + 1, 0
        known = len(marks)
        for statement in self.notebook.page.knowledge if self.learning.must_search else ():
            if (holds := statement.holds_at(rows)) != statement.holds_at(before):
                text = f"“{brief(statement)}” {'begins' if holds else 'ends'}"
                marks.append(Mark(rows, "statement", text))
        return len(marks) > known

    def follow(self) -> list[Prompt]:
        """Bring the network up to date with new rows, as cheaply as will do."""
        is_new_stage = self.learning.must_search
        self._revise(thoroughly=False, closing=False)
        return self.check() if is_new_stage or self.dialogue.due else []

    def settle(self) -> list[Prompt]:
        """Use a live source's silence."""
        if self.learning.counts.turnover - self._searched < _SETTLING:
            return []
        self.search()
        return self.check()

    def search(self, *, closing: bool = False) -> None:
        self._revise(thoroughly=True, closing=closing)
        self._searched = self.learning.counts.turnover

    def apply(self, command: Command) -> bool:
        """Carry out a command, and say whether the network was searched for again."""
        if isinstance(command, SetLearner):
            self._switch(command)
            return True
        before = self.notebook.page.knowledge
        change = self.notebook.apply(command, self._admit)
        self.timeline.marks.append(Mark(self.learning.rows, "statement", change))
        if (knowledge := self.notebook.page.knowledge) == before:
            return False
        self.dialogue.drop_answered(knowledge)
        self.learning.obey(knowledge)
        self.search()
        return True

    def check(self) -> list[Prompt]:
        learning, knowledge = self.learning, self.notebook.page.knowledge
        if not (self.settings.dialogue and learning.counts.retained):
            return []
        seed = self._seed(_DIALOGUE)
        fresh = self.dialogue.check(knowledge, learning.numbered, learning.rows, learning.dag, seed)
        for prompt in fresh:
            text = f"the data contradict “{'; '.join(map(brief, prompt.statements))}”"
            self.timeline.marks.append(Mark(learning.rows, "prompt", text))
        return fresh

    def _switch(self, command: SetLearner) -> None:
        settings = replace(self.settings, learner=command.learner, parameters=command.parameters)
        self.learning.switch(settings)
        self.settings = settings
        self.timeline.marks.append(Mark(self.learning.rows, "statement", f"use {command.learner}"))
        self.search()

    def _admit(self, knowledge: Knowledge) -> None:
        check_knowledge(knowledge, self.learning.schema)
        self.learning.check(knowledge)

    def _seed(self, purpose: int) -> Seed:
        return (self.settings.seed, self.chunks, self._round, purpose)

    def _revise(self, *, thoroughly: bool, closing: bool) -> None:
        started, learning = perf_counter(), self.learning
        self._round += 1
        learning.revise(self._seed(_LEARNER), thoroughly=thoroughly)
        self._completion.revise(self.notebook.page.prior, self._seed(_REFILLING), closing=closing)
        self.timeline.marks += [Mark(learning.rows, "revision", text) for text in learning.news()]
        if learning.counts.retained and (thoroughly or self.timeline.is_due(learning.rows)):
            score_per_row = learning.score / learning.counts.weight
            self.timeline.record(learning.rows, score_per_row, len(learning.dag.arcs))
        self.seconds["learn"] += perf_counter() - started
