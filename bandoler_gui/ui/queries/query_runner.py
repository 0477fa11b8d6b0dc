"""Fetches one panel's answer and keeps it fresh, showing progress, Cancel and any refusal."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from threading import Event
from time import monotonic
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError, CancelledError
from bandoler_gui.support.workers import PollCancel
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.background import Background
from bandoler_gui.ui.widgets.controls import TextLabel, label, progress_bar, side_button
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row

# Work that ends sooner shows no progress, which would only flicker.
_QUICK_MS, _QUICK_REFRESH_MS = 250, 2000
# While learning, a refresh waits this many times as long as the last one took, or at least this.
_RESTS, _LEAST_REST_SECONDS = 3, 0.4


@dataclass(frozen=True)
class Query:
    """A question about the study: how to work it out, when to renew it, and who gets the answer."""

    # Such as "Ranking the edits".
    doing: str
    answered: Callable[[Any], object]
    # For the engine, which has the rows.
    inquiry: Callable[[Any], object] | None = None
    _: KW_ONLY
    # For a thread of the window: when there is no inquiry, or no study in the engine.
    locally: Callable[[Snapshot, PollCancel], object] | None = None
    # It is asked again whenever this changes. With None it is asked once.
    depends_on: Callable[[Snapshot], object] | None = None
    # False for what takes too long to repeat until learning rests.
    while_learning: bool = True


def everything(snapshot: Snapshot) -> object:
    """A `depends_on` for a query that any change of the study makes stale."""
    return snapshot


def structure(snapshot: Snapshot) -> object:
    """A `depends_on` for a query that only a change of the graph makes stale."""
    return snapshot.network.names, snapshot.network.arcs, snapshot.not_causal, snapshot.confounded


class QueryRunner(QWidget):
    """A widget that runs one panel's query, and shows its progress or why it failed."""

    # There is no answer, because of a refusal or a cancel, so the last one is out of date.
    failed = Signal()

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study = study
        self._query: Query | None = None
        self._basis: object = None
        self._request_id: int | None = None
        self._stopped = Event()
        self._started = self._rested = 0.0
        self.is_busy = False
        self._background = Background(self)
        self._delay, self._rest = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._doing = label(look="muted")
        bar = progress_bar("Working")
        bar.setFixedWidth(60)
        self.cancel = side_button("Cancel", self._cancel)
        self.progress = group(row(Stretch(self._doing), bar, self.cancel))
        self.problem = TextLabel("error")
        self.again = side_button("Try again", self._try_again, "link")
        self.setLayout(column(self.progress, self.problem, self.again, spacing=4))
        self._delay.timeout.connect(self._show_progress)
        self._rest.timeout.connect(self._refresh)
        self._study.changed.connect(self._refresh)
        self._study.replaced.connect(self.stop)
        self._say("")

    def run(self, query: Query) -> None:
        """Start a query, in place of the one under way."""
        self.stop()
        self._query = query
        self._ask(query, _QUICK_MS)

    def stop(self) -> None:
        self._abandon()
        self._query = None
        self._say("")

    def _ask(self, query: Query, delay: int) -> None:
        if (snapshot := self._study.snapshot) is None:
            return
        self._basis = query.depends_on(snapshot) if query.depends_on else None
        self.is_busy, self._started = True, monotonic()
        self._doing.setText(f"{query.doing}…")
        self._delay.start(delay)
        answered = partial(self._answered, query)
        if query.inquiry and self._study.has_rows:
            self._request_id = self._study.inquire(query.inquiry, answered, self._refused)
        elif query.locally:
            self._stopped = Event()
            work = partial(query.locally, snapshot, partial(_poll_cancel, self._stopped))
            self._background.run(work, answered, self._refused)
        else:
            self._refused(BandolerError("This needs the rows, and the learner has none now."))

    def _refresh(self) -> None:
        query, snapshot, activity = self._query, self._study.snapshot, self._study.activity
        if not (query and query.depends_on and snapshot) or self.again.isVisibleTo(self):
            return
        if self.is_busy or (activity.running and not query.while_learning):
            return
        if query.depends_on(snapshot) == self._basis:
            return
        if activity.running and (wait := self._rested - monotonic()) > 0:
            self._rest.start(int(1000 * wait) + 1)
        else:
            self._ask(query, _QUICK_REFRESH_MS if activity.running else _QUICK_MS)

    def _answered(self, query: Query, answer: object) -> None:
        self._end("")
        query.answered(answer)

    def _refused(self, error: BandolerError) -> None:
        self._end(str(error))
        self.failed.emit()

    def _end(self, problem: str) -> None:
        self._request_id, self.is_busy = None, False
        now = monotonic()
        self._rested = now + max(_RESTS * (now - self._started), _LEAST_REST_SECONDS)
        self._say(problem)
        # The study may have moved on meanwhile.
        self._rest.start(0)

    def _abandon(self) -> None:
        if self._request_id is not None:
            self._study.withdraw(self._request_id)
        self._stopped.set()
        self._background.cancel()
        self._request_id, self.is_busy = None, False

    def _cancel(self) -> None:
        self._abandon()
        self._say("Cancelled.", again=True)
        self.failed.emit()

    def _try_again(self) -> None:
        if self._query:
            self.run(self._query)

    def _show_progress(self) -> None:
        self.progress.show()
        self.show()

    def _say(self, problem: str, *, again: bool = False) -> None:
        self._delay.stop()
        self.progress.hide()
        self.problem.say(problem)
        self.again.setVisible(again)
        self.setVisible(bool(problem))


def _poll_cancel(stopped: Event) -> None:
    if stopped.is_set():
        raise CancelledError
