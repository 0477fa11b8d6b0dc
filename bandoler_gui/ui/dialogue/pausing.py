"""The menu of the kinds of prompt that pause learning."""

from PySide6.QtWidgets import QMenu, QWidget

from bandoler_gui.engine.messages import SetPausing
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.preferences import Preferences

_KEY = "pausing"
_TITLES = {
    "contradiction": "Pause at a &contradiction",
    "change": "Pause when a variable c&hanges",
    "question": "Pause at a new &question",
}


class PausingMenu(QMenu):
    """A menu with a tick for each kind of prompt, which is remembered between starts."""

    def __init__(self, parent: QWidget, study: RemoteStudy, preferences: Preferences) -> None:
        super().__init__(parent)
        self._study, self._preferences = study, preferences
        chosen = preferences.text(_KEY, " ".join(SetPausing().kinds)).split()
        self.ticks = {kind: self.addAction(title) for kind, title in _TITLES.items()}
        for kind, tick in self.ticks.items():
            tick.setCheckable(True)
            tick.setChecked(kind in chosen)
            tick.toggled.connect(self._keep)
        # An engine that was started again knows nothing of the choice.
        study.replaced.connect(self._send)

    @property
    def _kinds(self) -> frozenset[str]:
        return frozenset(kind for kind, tick in self.ticks.items() if tick.isChecked())

    def _keep(self) -> None:
        self._preferences.keep(_KEY, " ".join(sorted(self._kinds)))
        self._send()

    def _send(self) -> None:
        if self._study.editable:
            self._study.send(SetPausing(self._kinds))
