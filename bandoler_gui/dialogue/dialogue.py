"""All that the data have to say to the expert: standings, confidence and the open prompts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.store import Counts
from bandoler_gui.dialogue.changes.alerts import alert_for
from bandoler_gui.dialogue.changes.drift_detection import find_shift
from bandoler_gui.dialogue.context import Situation
from bandoler_gui.dialogue.contradictions.claim_tester import SCORE
from bandoler_gui.dialogue.contradictions.tracker import Contradictions
from bandoler_gui.dialogue.prompts import Alternative, Confidence, Prompt, Settled, Standing, Status
from bandoler_gui.dialogue.questions.posterior import Survey, take_survey
from bandoler_gui.dialogue.questions.questions import questions
from bandoler_gui.dialogue.questions.runners_up import alternatives
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.knowledge.statements import (
    Believe,
    Expect,
    Knowledge,
    PriorNetwork,
    Statement,
    Structure,
    is_structural,
)
from bandoler_gui.scores.discrete.score import Score
from bandoler_gui.scores.discrete.table_scorer import Scorer
from bandoler_gui.support.workers import Pulse

# Statements are checked each time the rows have grown by this much.
_CHECKPOINT = log(1.5)
_MOST_OPEN_ALERTS, _MOST_RAISED = 5, 1000


@dataclass(frozen=True, eq=False)
class DialogueState:
    """All of a dialogue that the expert can see, as a project saves it."""

    # The prompts that await an answer.
    contradictions: tuple[Prompt, ...]
    alerts: tuple[Prompt, ...]
    questions: tuple[Prompt, ...]
    raised: tuple[Prompt, ...]
    standings: tuple[tuple[Statement, Standing], ...]
    survey: Survey | None
    # The counts' growth at the last check, and the row at which the last change began.
    last_check: float
    last_change: int


class Dialogue:
    """Checks statements, watches for changes and asks questions, and holds the open prompts."""

    MEMORY = ("_contradictions",)

    def __init__(self, counts: Counts, cache_bytes: float, pulse: Pulse) -> None:
        self._counts, self._cache_bytes, self._pulse = counts, cache_bytes, pulse
        self._contradictions = Contradictions(Scorer(counts, SCORE, cache_bytes / 2, pulse))
        self._checked = 0.0
        self._objections: tuple[Prompt, ...] = ()
        self._alerts: tuple[Prompt, ...] = ()
        self.questions: tuple[Prompt, ...] = ()
        # The rows before the last change.
        self._regime = 0
        self.survey: Survey | None = None
        # Every contradiction and change as it was first raised, oldest first.
        self.raised: dict[object, Prompt] = {}

    @property
    def due(self) -> bool:
        return self._counts.turnover - self._checked >= _CHECKPOINT

    @property
    def open(self) -> tuple[Prompt, ...]:
        return (*self._objections, *self._alerts)

    def state(self) -> DialogueState:
        """What `restore` needs."""
        return DialogueState(
            self._objections,
            self._alerts,
            self.questions,
            tuple(self.raised.values()),
            tuple(self._contradictions.standings.items()),
            self.survey,
            self._checked,
            self._regime,
        )

    def restore(self, state: DialogueState) -> None:
        """Take up a saved dialogue where it stopped."""
        self._objections, self._alerts = state.contradictions, state.alerts
        self.questions, self.survey = state.questions, state.survey
        self.raised = {(prompt.topic, prompt.statements): prompt for prompt in state.raised}
        self._contradictions.standings = dict(state.standings)
        self._checked, self._regime = state.last_check, state.last_change

    def confidence(self, arc: Arc) -> Confidence:
        """As of the last survey, which a late variable has missed."""
        is_surveyed = self.survey is not None and max(arc) < len(self.survey.arc_chances)
        return self.survey.confidence(arc) if self.survey and is_surveyed else Confidence()

    def standing(self, statement: Statement) -> Standing:
        if (standing := self._contradictions.standing(statement)) is not None:
            return standing
        if is_structural(statement) or isinstance(statement, Expect | PriorNetwork):
            return Standing(Status.UNCHECKED)
        is_soft = isinstance(statement, Believe | Structure)
        return Standing(Status.WEIGHED if is_soft else Status.UNTESTABLE)

    def drop_answered(self, knowledge: Knowledge, settled: tuple[Settled, ...]) -> None:
        """Close what a command has dealt with, without waiting for a check."""
        topics = {each.topic for each in settled}
        self._objections = tuple(
            p
            for p in self._objections
            if set(p.statements) <= set(knowledge) and p.topic not in topics
        )
        self.questions = ()
        self._open_alerts(settled)

    def check(self, situation: Situation) -> list[Prompt]:
        """Judge every statement on the rows so far. Return the prompts that were not open."""
        was_open = {(prompt.topic, prompt.statements) for prompt in self._objections}
        self._objections = tuple(
            replace(prompt, row=self._raise(prompt).row)
            for prompt in self._contradictions.check(situation)
        )
        self._checked = self._counts.turnover
        return [p for p in self._objections if (p.topic, p.statements) not in was_open]

    def take_stock(self, situation: Situation, score: Score, undecided: set[Arc]) -> None:
        """Work out the confidence and the questions, under the study's own score."""
        self.survey = self._surveyed(situation, score)[0]
        self.questions = tuple(questions(self.survey, undecided, situation))

    def runners_up(self, situation: Situation, score: Score) -> tuple[Alternative, ...]:
        return alternatives(*self._surveyed(situation, score), situation)

    def watch(
        self,
        families: Families,
        fresh: int,
        rows: int,
        situation: Callable[[], Situation],
        *,
        forgetting: bool,
    ) -> list[Prompt]:
        """Look for a change in the last of `rows` rows, of which `fresh` are new to the counts."""
        start = self._regime - (rows - self._counts.stop)
        if (shift := find_shift(self._counts, families, start, fresh)) is None:
            return []
        now = situation()
        alert = self._raise(alert_for(shift, now, forgetting=forgetting))
        self._regime = alert.row
        self._open_alerts(now.settled)
        return [alert]

    def _open_alerts(self, settled: tuple[Settled, ...]) -> None:
        """An alert is never raised twice, so undoing its answer must bring it back."""
        topics = {each.topic for each in settled}
        latest = [p for p in self.raised.values() if p.kind == "change"][-_MOST_OPEN_ALERTS:]
        self._alerts = tuple(prompt for prompt in latest[::-1] if prompt.topic not in topics)

    def _surveyed(self, situation: Situation, score: Score) -> tuple[Survey, Scorer]:
        scorer = Scorer(self._counts, score, self._cache_bytes / 2, self._pulse)
        scorer.obey(situation.biases)
        return take_survey(scorer, situation.biases, situation.shown, situation.seed), scorer

    def _raise(self, prompt: Prompt) -> Prompt:
        first = self.raised.setdefault((prompt.topic, prompt.statements), prompt)
        if len(self.raised) > _MOST_RAISED:
            del self.raised[next(iter(self.raised))]
        return first
