"""The inputs for the learners' parameters."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from bandoler_gui.learners.base.descriptions import DESCRIPTIONS, values_of
from bandoler_gui.study.comparison_types import Entrant
from bandoler_gui.study.settings import LEARNER_NAMES, Settings
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.widgets.controls import label
from bandoler_gui.ui.widgets.layouts import column

_INPUT_WIDTH = 84


class ParameterForm(QWidget):
    """A field for each parameter of one learner, where a blank takes the default.

    Values are typed, not spun, since some are as small as 1e-9.
    """

    changed = Signal()

    def __init__(self, learner: str, given: Mapping[str, float]) -> None:
        super().__init__()
        self._learner = learner
        self.inputs: dict[str, QLineEdit] = {}
        grid = QGridLayout(self)
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(2, 1)
        for line, parameter in enumerate(DESCRIPTIONS[learner].parameters):
            entry = self.inputs[parameter.name] = QLineEdit()
            entry.setText(_number_text(given[parameter.name]) if parameter.name in given else "")
            entry.setPlaceholderText(_number_text(parameter.default))
            entry.setAccessibleName(f"{parameter.name}: {parameter.meaning}")
            entry.setAlignment(Qt.AlignmentFlag.AlignRight)
            entry.setFixedWidth(_INPUT_WIDTH)
            entry.textChanged.connect(self.changed)
            grid.addWidget(label(parameter.name, wrap=False), line, 0)
            grid.addWidget(entry, line, 1)
            grid.addWidget(label(parameter.meaning, "muted", wrap=False), line, 2)

    def parameters(self) -> dict[str, float]:
        """The parameters that are filled in. Raises `BandolerError` if the learner refuses them."""
        given = {}
        for name, entry in self.inputs.items():
            if text := entry.text().strip():
                try:
                    given[name] = float(text)
                except ValueError:
                    raise BandolerError(
                        f"{name} of the learner {self._learner} takes a number such as "
                        f"{entry.placeholderText()}, not “{text}”."
                    ) from None
        values_of(self._learner, given)
        return given

    def problem(self) -> str:
        """Why the learner would refuse the parameters, or an empty text."""
        try:
            self.parameters()
        except BandolerError as error:
            return str(error)
        return ""


class ParameterPages(QWidget):
    """A form for every learner, shown one at a time, each keeping what was typed in it."""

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


def _number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")
