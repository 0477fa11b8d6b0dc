"""A prompt's answers: choosing one previews it, and a button gives it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QSizePolicy, QWidget
from shiboken6 import isValid

from bandoler_gui.dialogue.prompts import Answer
from bandoler_gui.study.commands import Settle
from bandoler_gui.study.inquiries.previews import PreviewOf
from bandoler_gui.study.snapshot import Preview
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.dialogue.differences import arc_changes
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, show_text
from bandoler_gui.ui.widgets.layouts import column, row
from bandoler_gui.ui.widgets.text import caption, rich


class AnswerChooser(QWidget):
    """Radio buttons for a prompt's answers, with a preview of the arcs that one would change."""

    # The preview has come, or no longer holds.
    previewed = Signal()

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study = study
        self._answers: dict[str, Answer] = {}
        self.options: dict[str, QRadioButton] = {}
        self._kind = ""
        self.preview: Preview | None = None
        # The answer that the preview is for, and the rows and arcs that it was tried on.
        self._tried: object = None
        self.explanation, self.outcome = label(look="muted"), label(look="muted")
        self.warning = label(look="error")
        self.give = button("Give this answer", self._give, "primary")
        self._list = column(spacing=2)
        parts = (self.explanation, self.warning, self.outcome, row(self.give, None))
        self.setLayout(column(self._list, *parts, spacing=6))

    def show_answers(self, answers: tuple[Answer, ...]) -> None:
        self._answers = {answer.kind: answer for answer in answers}
        for kind, option in self.options.items():
            option.setVisible(kind in self._answers)
        for place, answer in enumerate(answers):
            if answer.kind not in self.options:
                option = self.options[answer.kind] = QRadioButton()
                # One long name must not widen the whole inbox.
                option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                option.toggled.connect(partial(self._choose, answer.kind))
                self._list.insertWidget(place, option)
            option = self.options[answer.kind]
            option.setText(caption(answer.label))
            option.setToolTip(rich(f"{answer.label}\n{answer.explanation}"))
        self._show_chosen()

    def _choose(self, kind: str, is_chosen: bool) -> None:
        if is_chosen:
            self._kind = kind
            self._show_chosen()

    def _show_chosen(self) -> None:
        answer, study = self._answers.get(self._kind), self._study
        self.give.setEnabled(answer is not None and study.editable)
        self.explanation.setText(_explain(answer) if answer else "Choose one to see its effect.")
        show_text(self.warning, answer.warning if answer else "")
        self.outcome.setVisible(answer is not None)
        if answer is None or study.snapshot is None or not study.editable:
            return
        # While learning goes on, one preview will do: another for each chunk would crowd it out.
        moment = study.activity.running or (study.snapshot.rows, study.snapshot.network.arcs)
        if (trial := (self._kind, moment)) != self._tried:
            self._tried = trial
            self._take(trial, None, "Working out what this would change…")
            inquiry = PreviewOf(Settle(answer))
            study.inquire(inquiry, partial(self._take, trial), partial(self._refused, trial))

    def _take(self, trial: object, preview: Preview | None, text: str = "") -> None:
        if isValid(self) and trial == self._tried:
            self.preview = preview
            if preview is not None:
                text = f"This {arc_changes(preview.would_add, preview.would_remove)}."
            self.outcome.setText(text)
            self.previewed.emit()

    def _refused(self, trial: object, error: BandolerError) -> None:
        self._take(trial, None, str(error))

    def _give(self) -> None:
        self._study.send(Settle(self._answers[self._kind]))


def _explain(answer: Answer) -> str:
    if not answer.examples:
        return answer.explanation
    more = "…" if answer.rows > len(answer.examples) else "."
    return f"{answer.explanation} Rows {', '.join(map(str, answer.examples))}{more}"
