"""The line above the canvas that says what is going on, and how to go on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from bandoler_gui.engine.messages import Cancel
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.phrases import counted, listed
from bandoler_gui.ui.state.actions import Actions
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.state.unfinished import unfinished_variables
from bandoler_gui.ui.widgets.controls import button, label, progress_bar, set_look
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, row
from bandoler_gui.ui.widgets.text import shorten

_CANCEL = "Cancel"
_INVITATION = "Drag from one variable to another to draw an arc, or to empty space to move it."
_DRAWING = "Double-click to add a variable. Drag one onto another for an arc."


@dataclass(frozen=True)
class _Situation:
    headline: str
    advice: str = ""
    offer: str = ""
    on_offer: Callable[[], object] = lambda: None
    alert: bool = False


class StatusStrip(Panel):
    """The study's state in a line, with a button for the natural next step."""

    restart_wanted = Signal()

    def __init__(self, study: RemoteStudy, actions: Actions) -> None:
        super().__init__("strip")
        self._study, self._actions = study, actions
        self._hint = ""
        self._situation = _Situation("")
        self.headline = label(look="heading", wrap=False)
        self.advice = label()
        self.offer = button("", lambda: self._situation.on_offer())
        self.busy = progress_bar("Working")
        self.busy.setFixedWidth(70)
        parts = (self.headline, Stretch(self.advice), self.busy, self.offer)
        self.setLayout(row(*parts, margin=(12, 0, 8, 0), spacing=10))
        # A fixed height keeps the canvas still.
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        study.changed.connect(self._follow)

    def show_hint(self, hint: str) -> None:
        self._hint = hint
        self._follow()

    def _follow(self) -> None:
        if self._study.snapshot is None:
            return
        self._situation = now = self._assess(self._study.snapshot)
        self.headline.setText(now.headline)
        self.advice.setText(self._hint or now.advice)
        can_cancel = now.offer == _CANCEL
        self.busy.setVisible(bool(self._study.activity.busy) or can_cancel)
        self.offer.setText(now.offer)
        self.offer.setVisible(bool(now.offer))
        set_look(self.offer, "" if now.alert or can_cancel else "primary")
        set_look(self, "alert strip" if now.alert else "strip")

    def _assess(self, snapshot: Snapshot) -> _Situation:
        study, learn = self._study, self._actions["learn"].trigger
        size = f"{counted(len(snapshot.network.variables), 'variable')}, "
        size += counted(len(snapshot.arcs), "arc")
        busy = f"{study.activity.busy}…" if study.activity.busy else ""
        growing = f"{size}. You can add knowledge at any time."
        if study.is_opening:
            headline = "Restarting" if study.lost else "Opening"
            return _Situation(headline, busy, _CANCEL, study.cancel_opening)
        if study.lost:
            advice = "You can still export the network and your knowledge."
            offer = "Restart it"
            return _Situation("The learner stopped", advice, offer, self.restart_wanted.emit, True)
        if not snapshot.has_table:
            return self._assess_model(snapshot, size)
        if (search := study.activity.long_search) is not None:
            cancel = partial(study.send, Cancel(search))
            return _Situation("Learning", busy or growing, _CANCEL, cancel)
        if study.activity.running:
            return _Situation("Learning", busy or growing)
        if snapshot.prompts:
            is_change = snapshot.prompts[0].kind == "change"
            cause = "The data have changed" if is_change else "The data contradict a statement"
            advice = busy or f"{cause}. Answer in the inbox."
            if snapshot.finished:
                return _Situation("Finished", advice, alert=True)
            return _Situation("Learning paused", advice, "Go on, decide later", learn, True)
        if advice := self._unfinished(snapshot):
            return _Situation("Unfinished", advice, alert=True)
        if snapshot.finished and snapshot.disagreements:
            places = counted(len(snapshot.disagreements), "place")
            advice = f"The rows disagree with the model in {places}. Answer in the inbox."
            return _Situation("Finished", busy or advice, alert=True)
        if snapshot.finished:
            advice = busy or f"{size}. Click a variable, or right-click an arc."
            export = self._actions["export_network"].trigger
            return _Situation("Finished", advice, "Export…", export)
        if snapshot.rows:
            return _Situation("Paused", busy or _INVITATION, "Go on learning", learn)
        advice = "Check the variables and state what you know, now or later."
        return _Situation("Ready", busy or advice, "Start learning", learn)

    def _assess_model(self, snapshot: Snapshot, size: str) -> _Situation:
        if not snapshot.network.variables:
            return _Situation("New model", "It needs no rows. You can attach some later.")
        attach = ("Attach data…", self._actions["attach"].trigger)
        if advice := self._unfinished(snapshot):
            return _Situation("Unfinished", advice, *attach, alert=True)
        return _Situation("Your model", f"{size}. {_DRAWING}", *attach)

    def _unfinished(self, snapshot: Snapshot) -> str:
        names = unfinished_variables(self._study.layout.unfinished, snapshot.model)
        whose = shorten(listed(names), 40)
        return whose and f"A line of {whose} does not sum to 1, and is not in use yet."
