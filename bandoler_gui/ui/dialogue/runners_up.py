"""The networks that fit nearly as well as the shown one, to browse, compare and adopt."""

from PySide6.QtWidgets import QListWidget, QWidget
from shiboken6 import isValid

from bandoler_gui.dialogue.differences import arc_changes
from bandoler_gui.dialogue.prompts import Alternative
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.inquiries.previews import RunnersUp
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.displays import Overlay
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, configure, label
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import column, row

_ADVICE = (
    "Select one to see it on the network. Less than about 3 behind, the data can hardly tell it "
    "from the one shown. Adopting it adds statements, as one undo step."
)


class RunnersUpDialog(Dialog):
    """The dialog of runner-up networks, renewed whenever learning rests on new arcs."""

    def __init__(self, parent: QWidget, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(parent, "Runner-up networks")
        self._study, self._focus = study, focus
        self.found: tuple[Alternative, ...] = ()
        self._looked_at: object = None
        self.note = label(look="muted")
        self.list = configure(QListWidget(), "Runner-up networks", look="boxed")
        self.list.setWordWrap(True)
        self.adopt = button("Adopt", self._adopt, "primary")
        buttons = row(None, self.adopt, button("Close", self.close))
        self.setLayout(column(self.note, self.list, buttons, margin=14))
        self.resize(480, 360)
        self.list.currentRowChanged.connect(self._show)
        self.finished.connect(self._leave)
        study.changed.connect(self._follow)
        study.replaced.connect(self.close)
        self._follow()

    def _follow(self) -> None:
        study, snapshot = self._study, self._study.snapshot
        if snapshot is None or not study.editable:
            return
        basis = (snapshot.rows, snapshot.knowledge, snapshot.network.arcs)
        moment = study.activity.running or basis
        if moment != self._looked_at:
            self._looked_at = moment
            self._list((), "Pause learning to see them." if moment is True else "Looking…")
            if moment is not True:
                study.inquire(RunnersUp(), lambda found: self._take(moment, found), self._refused)

    def _take(self, moment: object, found: tuple[Alternative, ...]) -> None:
        if isValid(self) and moment == self._looked_at:
            self._list(found, _ADVICE if found else "No other network comes near on these rows.")

    def _refused(self, error: BandolerError) -> None:
        if isValid(self):
            self._list((), str(error))

    def _list(self, found: tuple[Alternative, ...], note: str) -> None:
        self.list.clear()
        self.found = found
        self.note.setText(note)
        self.adopt.setEnabled(False)
        for each in found:
            margin = f"{abs(each.gain):.1f} {'ahead' if each.gain > 0.05 else 'behind'}"
            self.list.addItem(f"{margin}: {arc_changes(each.would_add, each.would_remove)}")

    def _show(self, place: int) -> None:
        snapshot = self._study.snapshot
        self.adopt.setEnabled(place >= 0)
        if snapshot is None or place < 0:
            self._leave()
            return
        chosen = self.found[place]
        arcs = frozenset(snapshot.network.arcs).difference(chosen.would_remove)
        self._focus.show_overlay(Overlay(f"runner-up {place + 1}", arcs.union(chosen.would_add)))

    def _leave(self) -> None:
        self._focus.show_overlay(None)

    def _adopt(self) -> None:
        self._study.send(Edit(add=self.found[self.list.currentRow()].statements))
