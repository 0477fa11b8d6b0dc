"""Attaches a table to the open model."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from bandoler_gui.engine.messages import Attach, Transport
from bandoler_gui.study.commands import SetWorth
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.notice import Notice

if TYPE_CHECKING:
    from bandoler_gui.ui.attaching.dialog import AttachDialog


class Attacher:
    """Shows the dialog that matches a table to the model, and then plays the rows."""

    def __init__(
        self, window: QWidget, study: RemoteStudy, notice: Notice, open_alone: Callable[..., object]
    ) -> None:
        """`open_alone` is called with the paths, if the user would rather have a new study."""
        self._window, self._study, self._notice = window, study, notice
        self._open_alone = open_alone

    @property
    def has_model(self) -> bool:
        """Whether a model with some variables is open."""
        snapshot = self._study.snapshot
        return bool(self._study.editable and snapshot and snapshot.model and snapshot.model.names)

    def offer(self, *paths: Path) -> None:
        # Imported late, so that the window starts without the table reader.
        from bandoler_gui.ui.attaching.dialog import AttachDialog

        snapshot = self._study.snapshot
        if not (self.has_model and snapshot and snapshot.model):
            self._notice.tell("First add some variables to the model, and then attach their rows.")
            return
        worth = snapshot.worths.get(None)
        dialog = AttachDialog(self._window, paths, snapshot.model, worth, self._attach)
        dialog.alone.clicked.connect(lambda: self._open_alone(*paths))
        # Its matching is of this model alone.
        self._study.replaced.connect(dialog.reject)
        dialog.open()

    def _attach(self, dialog: "AttachDialog") -> None:
        def attached() -> None:
            if isValid(dialog):
                dialog.accept()
            self._study.send(Transport.PLAY)

        def refused(error: BandolerError) -> None:
            if isValid(dialog) and dialog.isVisible():
                dialog.refuse(error)

        snapshot, worth = self._study.snapshot, dialog.worth_form.worth
        if worth is None and snapshot and None in snapshot.worths:
            self._study.send(SetWorth(None))
        request = Attach(dialog.paths, dialog.matching, worth)
        number = self._study.ask(request, Reply(attached, refused))
        dialog.rejected.connect(lambda: self._study.withdraw(number))
