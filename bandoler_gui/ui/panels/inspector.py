"""The panel that explains what is selected on the canvas."""

from bandoler_gui.ui.modelling.model_actions import ModelActions
from bandoler_gui.ui.queries.pair_page import PairPage
from bandoler_gui.ui.queries.query_widgets import SidePanel
from bandoler_gui.ui.queries.variable_page import VariablePage
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.widgets.layouts import Stretch


class Inspector(SidePanel):
    """A panel that draws one selected variable's family, or explains the arc between two."""

    def __init__(self, actions: ModelActions, focus: Focus) -> None:
        super().__init__(actions.study, focus)
        self._subject: object = None
        self.variable = VariablePage(actions, self.runner)
        self.pair = PairPage(self._study, focus, self.runner)
        self.heading, self.model = self.variable.heading, self.variable.cpt.model
        self.pair.hide()
        self.fill(Stretch(self.variable), self.pair)
        self.runner.failed.connect(self._clear_answer)
        self._study.opened.connect(lambda _: self.refresh())
        self._study.changed.connect(self._follow)
        focus.changed.connect(self._follow)

    def refresh(self) -> None:
        self._subject = None
        self._follow()

    def _follow(self) -> None:
        snapshot, names = self._study.snapshot, self._focus.names
        known = snapshot.network.names if snapshot else ()
        is_pair = len(names) == 2 and all(name in known for name in names)
        # The page for an arc without rows does not renew itself.
        arcs = snapshot.network.arcs if is_pair and snapshot and not snapshot.has_table else None
        is_known = bool(names) and names[-1] in known
        subject = (names, is_pair, is_known, arcs) if self.in_sight else ()
        if subject == self._subject:
            if self.in_sight:
                (self.pair if is_pair else self.variable).follow()
            return
        self._subject = subject
        self.runner.stop()
        self._clear_answer()
        for page in (self.variable, self.pair):
            page.relation.show_arc(None)
        if self.in_sight and snapshot:
            self.pair.setVisible(is_pair)
            self.variable.setVisible(not is_pair)
            if is_pair:
                is_turned = names[::-1] in snapshot.network.arcs
                self.pair.ask(*(names[::-1] if is_turned else names))
            else:
                self.variable.ask(names[-1] if names else None)

    def _clear_answer(self) -> None:
        self.pair.show_account(None)
        self.model.show_detail(None)
