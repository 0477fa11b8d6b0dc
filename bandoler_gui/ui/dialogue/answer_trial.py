"""Has the engine try an answer on a copy of the study, to see which arcs it would change."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from bandoler_gui.dialogue.differences import arc_changes
from bandoler_gui.dialogue.prompts import Answer
from bandoler_gui.study.commands import Settle
from bandoler_gui.study.inquiries.previews import PreviewOf
from bandoler_gui.study.snapshot import Preview
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.remote_study import RemoteStudy


class AnswerTrial(QObject):
    """The preview of one answer. It is dropped as soon as the study moves on."""

    changed = Signal()

    def __init__(self, parent: QObject, study: RemoteStudy) -> None:
        super().__init__(parent)
        self._study = study
        self.preview: Preview | None = None
        # The preview in words, or why there is none.
        self.outcome = ""
        # The answer that is being tried, and the moment of the study.
        self._tried: object = None
        self._request_id: int | None = None

    def follow(self, answer: Answer | None, variables: Collection[str]) -> None:
        """Preview an answer to a prompt about these variables, unless that is done already."""
        study, snapshot = self._study, self._study.snapshot
        if answer is None or snapshot is None or not study.editable or study.has_pending_commands:
            self._begin(None, "")
        elif study.activity.running:
            # Each chunk would make it untrue.
            self._begin("running", "Pause learning to see which arcs this would change.")
        else:
            # Every command leaves a mark on the timeline.
            trial = (answer, snapshot.rows, snapshot.finished, len(snapshot.marks))
            if self._begin(trial, "Working out which arcs this would change…"):
                answered = partial(self._answered, trial, variables)
                refused = partial(self._refused, trial)
                self._request_id = study.inquire(PreviewOf(Settle(answer)), answered, refused)

    def stop(self) -> None:
        """Give up the trial, so that nothing waits for it."""
        self._begin(None, "")

    def _begin(self, trial: object, outcome: str) -> bool:
        if trial == self._tried:
            return False
        if self._request_id is not None:
            self._study.withdraw(self._request_id)
        self._tried, self._request_id = trial, None
        self._show(trial, None, outcome)
        return True

    def _answered(self, trial: object, variables: Collection[str], preview: Preview) -> None:
        changes = arc_changes(preview.would_add, preview.would_remove, around=variables)
        self._show(trial, preview, f"This {changes}.")

    def _refused(self, trial: object, error: BandolerError) -> None:
        self._show(trial, None, str(error))

    def _show(self, trial: object, preview: Preview | None, outcome: str) -> None:
        if isValid(self) and trial == self._tried:
            self.preview, self.outcome = preview, outcome
            self.changed.emit()
