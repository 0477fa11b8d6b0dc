"""A variable's table with more room than the inspector has."""

from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.queries.cpt_page import CptPage
from bandoler_gui.ui.queries.query_widgets import NameBox, SideDialog, form, page
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.builders import Stretch


class CptDialog(SideDialog):
    """The dialog that shows any variable's conditional probability table."""

    def __init__(self, window: QWidget, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(window, study, "Probability table")
        self._focus = focus
        self.variable = NameBox("Variable")
        self.page = CptPage(self._study, self.runner)
        self.page.may_enlarge = False
        body = page(Stretch(self.page), boxed=True)
        self.fill(form(("Variable", self.variable)), Stretch(body), size=(760, 600))
        self.variable.picked.connect(self._ask)
        self._study.changed.connect(self._follow)

    def present(self) -> None:
        super().present()
        self.variable.offer_variables(self._study.snapshot)
        self.variable.choose(self._focus.names[-1] if self._focus.names else self.variable.name)
        if self.variable.name is None:
            self.variable.setCurrentIndex(0)
        self._ask()

    def _ask(self) -> None:
        self.runner.stop()
        self.page.ask(self.variable.name)

    def _follow(self) -> None:
        if self.isVisible():
            self.variable.offer_variables(self._study.snapshot)
            self.page.follow()
