"""Runs several learners on the study's rows and statements, and sets their results side by side."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QWidget

from bandoler_gui.engine import messages
from bandoler_gui.study.commands import SetLearner
from bandoler_gui.study.comparison_types import DEFAULT_HELD_OUT, MOST_HELD_OUT
from bandoler_gui.study.settings import LEARNER_NAMES, Settings
from bandoler_gui.support.errors import CancelledError
from bandoler_gui.ui.learners.comparison_results import ComparisonResults
from bandoler_gui.ui.learners.parameter_pages import ParameterPages
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, configure, label, show_text
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import Stretch, column, row

# Quick ones, of different kinds.
_TICKED = ("lattice", "hc", "chow-liu", "k2")
_LIST_WIDTH = 170


class ComparisonDialog(Dialog):
    """A dialog that compares learners.

    It gives its requests to `send`, which returns their ids, and must `take` each engine event.
    """

    def __init__(
        self, parent: QWidget | None, settings: Settings, send: Callable[[messages.Request], int]
    ) -> None:
        super().__init__(parent, "Compare learners")
        self._send = send
        # The id of the comparison under way.
        self._awaited: int | None = None
        self.learners = _learner_list(settings.learner)
        self.pages, self._about = ParameterPages(settings), label(look="heading")
        self.held_out = QSpinBox(maximum=round(100 * MOST_HELD_OUT), suffix="% of the rows")
        self.held_out.setValue(round(100 * DEFAULT_HELD_OUT))
        self.held_out.setAccessibleName("Rows kept for testing")
        self.start = button("Compare", self._compare, "primary")
        self.stop = button("Stop", self._cancel)
        self.use = button("Go on with this learner", self._switch)
        self.status, self.error = label(look="muted"), label(look="error")
        self.results = ComparisonResults()
        self._lay_out()
        self.learners.currentTextChanged.connect(self._describe)
        self.learners.itemChanged.connect(self._enable)
        self.pages.changed.connect(self._enable)
        self.results.table.itemSelectionChanged.connect(self._enable)
        self.finished.connect(self._cancel)
        self.learners.setCurrentRow(0)
        self._enable()

    def take(self, event: messages.Event) -> None:
        if self._awaited is None:
            return
        match event:
            case messages.Activity(_, busy) if busy:
                self.status.setText(f"{busy}…")
            case messages.Answered(request_id, comparison) if request_id == self._awaited:
                self.results.show_comparison(comparison)
                self._end()
            case messages.Refused(request_id, error) if request_id == self._awaited:
                self._end("" if isinstance(error, CancelledError) else str(error))
            case messages.Crashed():
                self._end("The learner stopped unexpectedly.")

    def _lay_out(self) -> None:
        purpose = (
            "Each ticked learner starts afresh on your rows, under your statements. "
            "Your own network stays as it is."
        )
        controls = (self.held_out, self.start, self.stop, Stretch(self.status))
        testing = row(label("Test on", wrap=False), *controls)
        results = Stretch(self.results)
        work = column(self._about, self.pages, testing, self.error, results, spacing=10)
        body = row(self.learners, work, spacing=16)
        closing = row(None, self.use, button("Close", self.reject))
        self.setLayout(column(label(purpose, "muted"), body, closing, margin=20, spacing=12))
        self.start.setDefault(True)
        self.resize(980, 640)

    @property
    def _ticked(self) -> list[str]:
        items = map(self.learners.item, range(self.learners.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def _describe(self, learner: str) -> None:
        self._about.setText(f"{learner}: {LEARNER_NAMES[learner]}")
        self.pages.turn_to(learner)

    def _enable(self) -> None:
        problem = next(filter(None, (self.pages.forms[n].problem() for n in self._ticked)), "")
        is_running = self._awaited is not None
        self.start.setEnabled(bool(self._ticked) and not (problem or is_running))
        self.stop.setEnabled(is_running)
        self.use.setEnabled(self.results.chosen is not None and not is_running)
        show_text(self.error, problem)

    def _compare(self) -> None:
        entrants = tuple(map(self.pages.entrant, self._ticked))
        self._awaited = self._send(messages.Compare(entrants, self.held_out.value() / 100))
        self.status.setText("Waiting for the learner…")
        self._enable()

    def _cancel(self) -> None:
        if self._awaited is not None:
            self._send(messages.Cancel(self._awaited))

    def _end(self, problem: str = "") -> None:
        self._awaited = None
        self.status.clear()
        self._enable()
        if problem:
            show_text(self.error, problem)

    def _switch(self) -> None:
        if (outcome := self.results.chosen) is not None:
            self._send(SetLearner(outcome.entrant.learner, outcome.entrant.parameters))
            self.accept()


def compare_learners(window: QWidget, study: RemoteStudy) -> None:
    """Open the dialog that compares learners on the open study."""
    if study.snapshot:
        dialog = ComparisonDialog(window, study.snapshot.settings, study.send)
        study.heard.connect(dialog.take)
        dialog.open()


def _learner_list(current: str) -> QListWidget:
    """A tick list of learners, the study's own first, so that the others are set against it."""
    learners = configure(QListWidget(), "Learners", look="boxed")
    learners.setFixedWidth(_LIST_WIDTH)
    for name in dict.fromkeys([current, *LEARNER_NAMES]):
        item, is_ticked = QListWidgetItem(name, learners), name in (current, *_TICKED)
        item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        item.setToolTip(LEARNER_NAMES[name])
    return learners
