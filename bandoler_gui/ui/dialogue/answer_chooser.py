"""A prompt's answers: choosing one previews it, and a button gives it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QSizePolicy, QWidget

from bandoler_gui.dialogue.prompts import Answer, Prompt
from bandoler_gui.study.commands import Settle
from bandoler_gui.study.snapshot import Preview
from bandoler_gui.ui.dialogue.answer_trial import AnswerTrial
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label, show_text
from bandoler_gui.ui.widgets.layouts import column, row
from bandoler_gui.ui.widgets.text import caption, rich


class AnswerChooser(QWidget):
    """Radio buttons for a prompt's answers, with what the chosen one would do."""

    # Another answer has been chosen.
    chose = Signal()

    def __init__(self, study: RemoteStudy, trial: AnswerTrial) -> None:
        super().__init__()
        self._study, self._trial = study, trial
        self._answers: dict[str, Answer] = {}
        self.options: dict[str, QRadioButton] = {}
        self._kind = ""
        self.explanation, self.outcome = label(look="muted"), label(look="muted")
        self.warning = label(look="error")
        self.give = button("Give this answer", self._give, "primary")
        self._list = column(spacing=2)
        parts = (self.explanation, self.warning, self.outcome, row(self.give, None))
        self.setLayout(column(self._list, *parts, spacing=6))
        trial.changed.connect(self._show_outcome)

    @property
    def chosen(self) -> Answer | None:
        return self._answers.get(self._kind)

    @property
    def preview(self) -> Preview | None:
        return self._trial.preview

    def show_answers(self, prompt: Prompt) -> None:
        """A contradiction's first answer is chosen until another is."""
        self._answers = {answer.kind: answer for answer in prompt.answers}
        for kind, option in self.options.items():
            option.setVisible(kind in self._answers)
        for place, answer in enumerate(prompt.answers):
            if answer.kind not in self.options:
                option = self.options[answer.kind] = QRadioButton()
                # One long name must not widen the whole inbox.
                option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                option.toggled.connect(partial(self._choose, answer.kind))
            option = self.options[answer.kind]
            if self._list.indexOf(option) != place:
                self._list.insertWidget(place, option)
            option.setText(caption(answer.label))
            option.setToolTip(rich(f"{answer.label}\n{answer.explanation}"))
        if self.chosen is None and prompt.kind == "contradiction":
            self.options[prompt.answers[0].kind].setChecked(True)
        self._show_chosen()

    def _choose(self, kind: str, is_chosen: bool) -> None:
        if is_chosen:
            self._kind = kind
            self._show_chosen()
            self.chose.emit()

    def _show_chosen(self) -> None:
        answer = self.chosen
        self.give.setEnabled(answer is not None and self._study.editable)
        self.explanation.setText(_explain(answer) if answer else "Choose one to see its effect.")
        show_text(self.warning, answer.warning if answer else "")

    def _show_outcome(self) -> None:
        show_text(self.outcome, self._trial.outcome)

    def _give(self) -> None:
        self._study.send(Settle(self._answers[self._kind]))
        self._trial.stop()


def _explain(answer: Answer) -> str:
    if not answer.examples:
        return answer.explanation
    more = "…" if answer.rows > len(answer.examples) else "."
    return f"{answer.explanation} Rows {', '.join(map(str, answer.examples))}{more}"
