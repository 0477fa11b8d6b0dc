"""The parameters of every learner, of which one learner's are shown."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.study.comparison_types import Entrant
from bandoler_gui.study.settings import LEARNER_NAMES, Settings
from bandoler_gui.ui.learners.parameter_form import ParameterForm
from bandoler_gui.ui.widgets.builders import column


class ParameterPages(QWidget):
    """What was typed for a learner is still there on coming back to it."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.forms = {
            name: ParameterForm(name, settings.parameters if name == settings.learner else {})
            for name in LEARNER_NAMES
        }
        self.setLayout(column(*self.forms.values(), spacing=0))
        for form in self.forms.values():
            form.changed.connect(self.changed)
        self.turn_to(settings.learner)

    def turn_to(self, learner: str) -> None:
        for name, form in self.forms.items():
            form.setVisible(name == learner)

    def entrant(self, learner: str) -> Entrant:
        return Entrant(learner, self.forms[learner].parameters())
