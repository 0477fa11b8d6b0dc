"""The standing of every statement, and the prompts that await the expert."""

from dataclasses import replace
from math import log

from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.workers import Pulse
from bandoler_gui.data.schema import Schema
from bandoler_gui.dialogue.objection import prompt_for
from bandoler_gui.dialogue.review import Reviewer
from bandoler_gui.dialogue.verdict import Prompt, Status
from bandoler_gui.knowledge.statements import (
    Believe,
    Expect,
    Knowledge,
    PriorNetwork,
    Statement,
    Structure,
    is_structural,
)
from bandoler_gui.learners.learner import Seed
from bandoler_gui.network.dag import Dag
from bandoler_gui.scores.bic import Bic
from bandoler_gui.scores.scorer import Scorer

# Statements are checked each time the rows have grown by this much.
_CHECKPOINT = log(1.5)


class Dialogue:
    """Judges by BIC whatever the study's score, because its thresholds are set for BIC."""

    MEMORY = ("_reviewer", "_checked", "_statuses", "open", "raised")

    def __init__(self, counts: Counts, cache_bytes: float, pulse: Pulse) -> None:
        self._counts = counts
        self._reviewer = Reviewer(Scorer(counts, Bic(), cache_bytes, pulse))
        self._checked = 0.0
        self._statuses: dict[Statement, Status] = {}
        self.open: tuple[Prompt, ...] = ()
        # Every prompt as it was first raised, oldest first.
        self.raised: dict[Knowledge, Prompt] = {}

    @property
    def due(self) -> bool:
        return self._counts.turnover - self._checked >= _CHECKPOINT

    def status(self, statement: Statement) -> Status:
        if is_structural(statement):
            return self._statuses.get(statement, Status.UNCHECKED)
        is_soft = isinstance(statement, Believe | Expect | PriorNetwork | Structure)
        return Status.WEIGHED if is_soft else Status.UNTESTABLE

    def drop_answered(self, knowledge: Knowledge) -> None:
        """Close the prompts whose statements no longer stand, without waiting for a check."""
        self.open = tuple(p for p in self.open if set(p.statements) <= set(knowledge))

    def check(
        self, knowledge: Knowledge, schema: Schema, rows: int, shown: Dag, seed: Seed
    ) -> list[Prompt]:
        """Judge every statement on the rows so far. Return the prompts that were not open."""
        findings = self._reviewer.review(knowledge, schema, rows, shown, seed)
        self._checked, self._statuses = self._counts.turnover, findings.statuses
        was_open = {prompt.statements for prompt in self.open}
        prompts = []
        for objection in findings.objections:
            prompt = prompt_for(objection, schema.variables, self._counts, shown, rows)
            first = self.raised.setdefault(prompt.statements, prompt)
            prompts.append(replace(prompt, row=first.row))
        self.open = tuple(prompts)
        return [prompt for prompt in prompts if prompt.statements not in was_open]
