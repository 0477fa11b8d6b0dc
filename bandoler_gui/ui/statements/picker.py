"""An input for several things at once, such as variables, groups and wildcards."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Members, Term, Wildcard
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.statements.inputs import IncompleteError, Input
from bandoler_gui.ui.widgets.controls import configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, column, row

# Makes one more thing to choose, with its text, out of what was typed.
FromTyped = Callable[[str], tuple[Any, str] | None]
_ADVICE = "Click to tick several. Type to search"


class Picker(Input):
    """A multiple-choice input, whose value lists what is ticked, in the order of ticking.

    With a prompt, something must be ticked.
    """

    def __init__(
        self,
        texts: Mapping[Any, str],
        prompt: str = "",
        from_typed: FromTyped = lambda typed: None,
        advice: str = f"{_ADVICE}.",
    ) -> None:
        super().__init__()
        self.texts = dict(texts)
        self.chosen: tuple[Any, ...] = ()
        self.prompt, self.from_typed, self.advice = prompt, from_typed, advice
        self.box = _Box(self)
        self.setLayout(row(self.box))

    def value(self) -> Any:
        if self.prompt and not self.chosen:
            raise IncompleteError(f"{self.prompt}.")
        return self.chosen

    def show_value(self, value: Any) -> None:
        self.chosen = value if isinstance(value, tuple) else (value,)
        for each in self.chosen:
            self.texts.setdefault(each, term_text(each))
        self.box.update()
        self.changed.emit()

    def toggle(self, thing: Any) -> None:
        others = tuple(each for each in self.chosen if each != thing)
        self.show_value(others if thing in self.chosen else (*others, thing))


def variable_picker(scope: Scope, groups: tuple[str, ...], prompt: str) -> Picker:
    """A picker of variables and groups, in which typing a * offers a wildcard."""

    def like(typed: str) -> tuple[Wildcard, str] | None:
        if "*" not in typed:
            return None
        wildcard = Wildcard(tuple(typed.split("*")))
        try:
            matches = len(scope.numbers(wildcard))
        except BandolerError:
            return None
        return wildcard, f"{term_text(wildcard)} ({counted(matches, 'variable')})"

    terms: list[Term] = [*scope.names, *map(Members, groups), Wildcard()]
    advice = f"{_ADVICE}, or Lab* for every name that starts with Lab."
    return Picker({term: term_text(term) for term in terms}, prompt, like, advice)


def term_text(term: Term) -> str:
    """A variable, group or wildcard in plain words."""
    match term:
        case Members(group):
            return f"The group {group}"
        case Wildcard(parts):
            return f"Every name like {'*'.join(parts)}" if any(parts) else "Every other variable"
    return term


class _Box(QComboBox):
    """A picker's closed box, which looks and opens like any other drop-down list."""

    def __init__(self, picker: Picker) -> None:
        super().__init__()
        self._picker = picker

    def showPopup(self) -> None:
        popup = PickerPopup(self._picker)
        popup.resize(max(self.width(), 320), 340)
        room, corner = self.screen().availableGeometry(), self.mapToGlobal(self.rect().bottomLeft())
        left = min(corner.x(), room.right() - popup.width())
        popup.move(left, min(corner.y(), room.bottom() - popup.height()))
        popup.show()
        popup.search.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        picker, option = self._picker, QStyleOptionComboBox()
        self.initStyleOption(option)
        text = ", ".join(picker.texts[each] for each in picker.chosen) or picker.prompt or "None"
        room = self.width() - 30
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.setOpacity(1.0 if picker.chosen else 0.65)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class PickerPopup(Panel):
    """A picker's drop-down list of tick boxes, with a search field."""

    def __init__(self, picker: Picker) -> None:
        super().__init__("popup", picker)
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._picker = picker
        self._listed: dict[Any, str] = {}
        self.search = configure(QLineEdit(placeholderText="Search"), look="entry")
        self.list = QListWidget()
        self.list.setSpacing(2)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.done = side_button("Done", self.close)
        footer = row(Stretch(label(picker.advice, "muted")), self.done)
        self.setLayout(column(self.search, self.list, footer, margin=8))
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self._toggle)
        self._fill()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrow keys move in the list. Enter ticks what was found, or else ends the choice."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.list, event)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif self.list.currentRow() >= 0:
            self._toggle(self.list.currentItem())
            self.search.clear()
        elif not self.search.text():
            self.close()
        return True

    def _fill(self) -> None:
        picker, typed = self._picker, self.search.text().strip()
        found = [each for each in picker.texts.items() if typed.casefold() in each[1].casefold()]
        found.sort(key=lambda each: each[1].casefold() != typed.casefold())
        typed_choice = picker.from_typed(typed)
        self._listed = dict([typed_choice, *found] if typed_choice else found)
        self.list.clear()
        for thing, text in self._listed.items():
            item = QListWidgetItem(text, self.list)
            # The whole line is the tick box.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            self._show_tick(item, thing)
        self.list.setCurrentRow(0 if typed else -1)

    def _toggle(self, item: QListWidgetItem) -> None:
        thing = list(self._listed)[self.list.row(item)]
        self._picker.toggle(thing)
        self._show_tick(item, thing)
        self.list.setCurrentRow(-1)

    def _show_tick(self, item: QListWidgetItem, thing: Any) -> None:
        ticked = thing in self._picker.chosen
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
