"""The inputs for states and rows: conditions, row numbers and probabilities."""

import re
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QComboBox

from bandoler_gui.data.encoded.schema import GAP_STATE, Schema
from bandoler_gui.knowledge.statements import Condition
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.statements import inputs
from bandoler_gui.ui.statements.picker import Picker
from bandoler_gui.ui.widgets.controls import label
from bandoler_gui.ui.widgets.layouts import column
from bandoler_gui.ui.widgets.text import caption

_SIGNS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_RANGE = re.compile(r"\s*([0-9]{1,15})\s*(?:[-–]\s*([0-9]{1,15})\s*)?")
_NUMBER = re.compile(r"-?[0-9]*[.,]?[0-9]+")


class VariableInput(inputs.ChoiceInput):
    """A drop-down list of the variables."""

    def __init__(self, schema: Schema, prompt: str = "Choose a variable") -> None:
        super().__init__({name: name for name in schema.names}, prompt)
        self._variables = {variable.name: variable for variable in schema.variables}

    @property
    def chosen(self) -> Variable | None:
        with suppress(inputs.IncompleteError):
            return self._variables.get(self.value())
        return None

    @property
    def states(self) -> dict[str, str]:
        return {state: state for state in self.chosen.states} if self.chosen else {}

    @property
    def is_binned(self) -> bool:
        return self.chosen is not None and self.chosen.is_binned


class _StateChoice(inputs.ChoiceInput):
    """A drop-down list of states. If they are bins, a number may be typed instead."""

    def __init__(self) -> None:
        super().__init__({}, "Choose a state")
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.editTextChanged.connect(self.changed)

    def offer_states(self, variable: VariableInput) -> None:
        self.box.setEditable(variable.is_binned)
        self.offer(variable.states)
        if line := self.box.lineEdit():
            line.setPlaceholderText("A bin, or a number")
            # It would complete 5 to "50 to <60".
            line.setCompleter(None)  # type: ignore[arg-type]

    def value(self) -> Any:
        if not self.box.isEditable():
            return super().value()
        if not (typed := self.box.currentText()).strip():
            raise inputs.IncompleteError("Choose a bin, or type a number.")
        return typed if typed in self._values else typed.strip()


class StateInput(inputs.InputRow):
    """An input for a variable and one of its states."""

    def __init__(self, schema: Schema) -> None:
        self._variable = VariableInput(schema)
        self._state = _StateChoice()
        super().__init__(self._variable, "is", self._state)
        self._variable.changed.connect(self._offer_states)

    def _offer_states(self) -> None:
        self._state.offer_states(self._variable)


class ConditionInput(inputs.Input):
    """An input for a condition on rows: states are ticked, or a number to compare is typed."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.variable, self.sign = VariableInput(schema), inputs.ChoiceInput(_SIGNS)
        advice = "Click to tick several, or type a number."
        self.states = Picker({}, "Choose a state", _typed_number, advice)
        self.number = inputs.TextInput("A number", "Type the number to compare with")
        line = inputs.InputRow(self.variable, self.sign, self.states, self.number)
        self.setLayout(column(line))
        self.variable.changed.connect(self._offer_states)
        self.sign.changed.connect(self._show_values)
        line.changed.connect(self.changed)
        self._show_values()

    def value(self) -> Condition:
        name = self.variable.value()
        values = (self.number.value().strip(),) if self._compares else self.states.value()
        return Condition(name, self.sign.value(), values)

    def show_value(self, value: Condition) -> None:
        self.variable.show_value(value.column)
        self.sign.show_value(value.sign)
        if self._compares:
            self.number.show_value(value.values[0])
        else:
            self.states.show_value(value.values)

    @property
    def _compares(self) -> bool:
        return self.sign.value() not in ("=", "!=")

    def _offer_states(self) -> None:
        self.states.texts = self.variable.states | {GAP_STATE: GAP_STATE}
        self.states.show_value(())

    def _show_values(self) -> None:
        self.states.setHidden(self._compares)
        self.number.setHidden(not self._compares)


def _typed_number(typed: str) -> tuple[str, str] | None:
    return (typed.replace(",", "."), typed) if _NUMBER.fullmatch(typed) else None


class RowRangesInput(inputs.TextInput):
    """A text field for row numbers and ranges of them."""

    def __init__(self) -> None:
        super().__init__("All rows. Or their numbers, such as 1-100, 250")

    def value(self) -> tuple[tuple[int, int], ...]:
        ranges = []
        for piece in filter(str.strip, self.line.text().split(",")):
            if not (found := _RANGE.fullmatch(piece)):
                raise BandolerError(f'"{piece.strip()}" is no row number. Write as in 1-100, 250.')
            ranges.append((int(found[1]), int(found[2] or found[1])))
        return tuple(ranges)

    def show_value(self, value: tuple[tuple[int, int], ...]) -> None:
        self.line.setText(", ".join(str(a) if a == b else f"{a}-{b}" for a, b in value))


def _chance() -> inputs.Input:
    return inputs.NumberInput(0.0, 1.0, 0.5, " %", 100)


def _chance_of_number() -> inputs.Input:
    number = inputs.TextInput("A number", "Type a number in the bin")
    return inputs.InputRow("The bin that holds", number, _chance())


class ProbabilitiesInput(inputs.Input):
    """An input for a variable, and a probability for any of its states."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.variable = VariableInput(schema)
        self.chances: dict[str, inputs.OptionalInput] = {}
        self._column = column(spacing=4)
        advice = label("The states that you leave unticked share the rest.", "muted")
        self.by_number = inputs.ListInput(_chance_of_number, "The bin that holds a number", 0)
        self.setLayout(column(self.variable, self._column, self.by_number, advice, spacing=6))
        self.by_number.hide()
        self.by_number.changed.connect(self.changed)
        self.variable.changed.connect(self._offer_states)

    def value(self) -> Any:
        name = self.variable.value()
        given = tuple((s, p) for s, each in self.chances.items() if (p := each.value()) is not None)
        given += tuple((typed.strip(), chance) for typed, chance in self.by_number.value())
        if not given:
            raise inputs.IncompleteError("Tick a state, and give its probability.")
        return name, given

    def show_value(self, value: Any) -> None:
        name, given = value
        self.variable.show_value(name)
        self._list(list(dict(given) | self.variable.states))
        for state, chance in given:
            self.chances[state].show_value(chance)

    def _offer_states(self) -> None:
        self.by_number.setVisible(self.variable.is_binned)
        self._list(list(self.variable.states))

    def _list(self, states: list[str]) -> None:
        for each in self.chances.values():
            each.hide()
            each.deleteLater()
        self.chances = {state: inputs.OptionalInput(caption(state), _chance()) for state in states}
        self.by_number.show_value(())
        widest = max((each.tick.sizeHint().width() for each in self.chances.values()), default=0)
        for each in self.chances.values():
            each.tick.setFixedWidth(min(widest, 260))
            each.changed.connect(self.changed)
            self._column.addWidget(each)
        self.changed.emit()
