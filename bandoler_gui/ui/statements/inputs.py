"""The plain inputs that the statement editor's forms are made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.widgets.controls import label, side_button, tick_box
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row
from bandoler_gui.ui.widgets.text import caption


class IncompleteError(BandolerError):
    """An input is not filled in yet. The message says what is still to be chosen."""


class Input(QWidget):
    """A widget that edits a value, and returns exactly what it was shown until that is edited."""

    changed = Signal()

    def value(self) -> Any:
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class ChoiceInput(Input):
    """A drop-down list of values. With a prompt, none is chosen at first."""

    def __init__(self, texts: Mapping[Any, str], prompt: str = "") -> None:
        super().__init__()
        self._values: list[Any] = []
        self.box = QComboBox(placeholderText=prompt, maxVisibleItems=20)
        policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self.box.setSizeAdjustPolicy(policy)
        self.box.setMinimumContentsLength(10)
        self.offer(texts)
        self.box.currentIndexChanged.connect(self.changed)
        self.setLayout(row(self.box))

    def offer(self, texts: Mapping[Any, str]) -> None:
        self._values = list(texts)
        self.box.clear()
        self.box.addItems(list(texts.values()))

    def value(self) -> Any:
        if self.box.currentIndex() < 0:
            raise IncompleteError(f"{self.box.placeholderText()}.")
        return self._values[self.box.currentIndex()]

    def show_value(self, value: Any) -> None:
        # A statement that is switched off may name what the table lacks.
        if value not in self._values:
            self._values.append(value)
            self.box.addItem(str(value))
        self.box.setCurrentIndex(self._values.index(value))


class NumberInput(Input):
    """A number field, which takes only integers if `least` is an integer.

    `scale` is 100 for a probability that is shown as a percentage.
    """

    def __init__(
        self, least: float, most: float, start: float, unit: str = "", scale: int = 1
    ) -> None:
        super().__init__()
        self._whole, self._scale = isinstance(least, int), scale
        self.box = _TerseSpinBox(decimals=0 if self._whole else 3, suffix=unit)
        self.box.setRange(least * scale, most * scale)
        self.box.setMinimumWidth(110)
        self.box.valueChanged.connect(self._take)
        self.setLayout(row(self.box, None))
        self.show_value(start)

    def value(self) -> float:
        return self._exact

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self.box):
            self.box.setValue(value * self._scale)
        self._exact = value

    def _take(self, shown: float) -> None:
        self._exact = round(shown) if self._whole else round(shown / self._scale, 9)
        self.changed.emit()


class _TerseSpinBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        text, point = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text


class OptionalInput(Input):
    """Another input behind a tick box. Unticked, the value is `otherwise`."""

    def __init__(self, text: str, inner: Input, otherwise: object = None) -> None:
        super().__init__()
        self.tick, self.inner, self._otherwise = QCheckBox(text), inner, otherwise
        policy = inner.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        inner.setSizePolicy(policy)
        inner.hide()
        inner.changed.connect(self.changed)
        self.tick.toggled.connect(inner.setVisible)
        self.tick.toggled.connect(self.changed)
        self.setLayout(row(self.tick, Stretch(inner)))

    def value(self) -> Any:
        return self.inner.value() if self.tick.isChecked() else self._otherwise

    def show_value(self, value: Any) -> None:
        self.tick.setChecked(value != self._otherwise)
        if value != self._otherwise:
            self.inner.show_value(value)


class CheckInput(Input):
    """A tick box."""

    def __init__(self, text: str, checked: bool = False) -> None:
        super().__init__()
        self.box = tick_box(caption(text), checked)
        self.box.toggled.connect(self.changed)
        self.setLayout(row(self.box))

    def value(self) -> bool:
        return self.box.isChecked()

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class TextInput(Input):
    """A text field. With a prompt, it must not stay empty."""

    def __init__(self, example: str, prompt: str = "") -> None:
        super().__init__()
        self._prompt = prompt
        self.line = QLineEdit(placeholderText=example, maxLength=2**31 - 1)
        self.line.textChanged.connect(self.changed)
        self.setLayout(row(self.line))

    def value(self) -> Any:
        if self._prompt and not self.line.text().strip():
            raise IncompleteError(f"{self._prompt}.")
        return self.line.text()

    def show_value(self, value: Any) -> None:
        self.line.setText(value)


class InputRow(Input):
    """Inputs on one line, with any words between them. Its value has one item for each input."""

    def __init__(self, *parts: Input | str) -> None:
        super().__init__()
        self.inputs = [part for part in parts if isinstance(part, Input)]
        layout = row(spacing=6)
        for part in parts:
            if isinstance(part, str):
                layout.addWidget(label(part, wrap=False))
            else:
                layout.addWidget(part, 0 if isinstance(part, CheckInput) else 1)
                part.changed.connect(self.changed)
        self.setLayout(layout)

    def value(self) -> Any:
        return tuple(each.value() for each in self.inputs)

    def show_value(self, value: Any) -> None:
        for each, item in zip(self.inputs, value, strict=True):
            each.show_value(item)


class ListInput(Input):
    """A list of inputs of one kind, which the user can lengthen and shorten."""

    def __init__(self, make: Callable[[], Input], invitation: str, start: int = 1) -> None:
        super().__init__()
        self._make = make
        self.lines: list[Input] = []
        self._column = column(spacing=4)
        self.more = side_button(f"+ {invitation}", self._add, "link")
        self.setLayout(column(self._column, row(self.more, None), spacing=2))
        for _ in range(start):
            self._add()

    def value(self) -> Any:
        return tuple(line.value() for line in self.lines)

    def show_value(self, value: Sequence[Any]) -> None:
        for line in list(self.lines):
            self._remove(line)
        for item in value:
            self._add().show_value(item)

    def _add(self) -> Input:
        line = self._make()
        remove = side_button("Remove", lambda: self._remove(line), "link")
        layout = row(Stretch(line))
        layout.addWidget(remove, 0, Qt.AlignmentFlag.AlignTop)
        self._column.addWidget(group(layout))
        self.lines.append(line)
        line.changed.connect(self.changed)
        self.changed.emit()
        return line

    def _remove(self, line: Input) -> None:
        self.lines.remove(line)
        if holder := line.parentWidget():
            holder.hide()
            holder.deleteLater()
        self.changed.emit()
