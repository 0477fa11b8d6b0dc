"""Small widgets that the questioning panels and dialogs share."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLabel, QScrollArea, QWidget

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.widgets.builders import Panel, Part, column, row, scrolling, side_button
from bandoler_gui.ui.widgets.text import label


class TextLabel(QLabel):
    """Plain text that can be copied, and takes no room while there is none."""

    def __init__(self, look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("look", look)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, *paragraphs: str) -> None:
        self.setText("\n\n".join(filter(None, paragraphs)))
        self.setVisible(any(paragraphs))


class NameBox(QComboBox):
    """One of some names. Typing its first letters finds it."""

    # The user, and not the program, chose another.
    picked = Signal()

    def __init__(self, purpose: str, prompt: str = "Choose a variable") -> None:
        super().__init__(placeholderText=prompt, maxVisibleItems=20)
        self._names: tuple[str, ...] = ()
        self.setAccessibleName(purpose)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        # A list that scrolls, where hundreds of names would fill the screen.
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")
        self.activated.connect(lambda _: self.picked.emit())

    @property
    def name(self) -> str | None:
        return self._names[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, names: Iterable[str]) -> None:
        """The choice stays if it is among them."""
        if (names := tuple(names)) != self._names:
            chosen, self._names = self.name, names
            self.clear()
            self.addItems(names)
            self.choose(chosen)

    def offer_variables(self, snapshot: Snapshot | None) -> None:
        self.offer(sorted(snapshot.network.names, key=str.casefold) if snapshot else ())

    def choose(self, name: str | None) -> None:
        self.setCurrentIndex(self._names.index(name) if name in self._names else -1)


class PathHighlighter:
    """Lights paths on the canvas, and puts out only its own."""

    def __init__(self, focus: Focus) -> None:
        self._focus = focus
        self._lit: tuple[tuple[str, ...], ...] = ()

    def light(self, paths: Iterable[Sequence[str]] = ()) -> None:
        lit = tuple(tuple(path) for path in paths if path)
        if lit or self._focus.paths == self._lit:
            self._focus.show_paths(lit)
        self._lit = lit


class SidePanel(Panel):
    """It shares its place with others, and asks the engine for nothing while it is behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.in_sight = False
        self.setMinimumWidth(290)

    def set_in_sight(self, in_sight: bool) -> None:
        if in_sight != self.in_sight:
            self.in_sight = in_sight
            self.ask_anew()

    def ask_anew(self) -> None:
        raise NotImplementedError

    def fill(self, *parts: Part, footer: QWidget, stretching: QWidget | None = None) -> None:
        layout = column(page(*parts, stretching=stretching), footer, spacing=0)
        footer.setContentsMargins(12, 4, 12, 8)
        self.setLayout(layout)


class SideDialog(QDialog):
    """It stays open beside the window, which can be used meanwhile."""

    def __init__(self, window: QWidget, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)

    def fill(self, *parts: Part, footer: QWidget, stretching: QWidget) -> None:
        last = row(column(footer), side_button("Close", self.reject), spacing=16)
        last.setStretch(0, 1)
        last.insertStretch(1)
        layout = column(*parts, last, margin=16, spacing=10)
        layout.setStretchFactor(stretching, 1)
        self.setLayout(layout)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()


def page(*parts: Part, stretching: QWidget | None = None, boxed: bool = False) -> QScrollArea:
    """It scrolls where there is too little room. Spare room goes to `stretching`, or the end."""
    content, layout = Panel(), column(*parts, margin=12, spacing=7)
    layout.addStretch(1)
    if stretching:
        layout.setStretchFactor(stretching, 1000)
    content.setLayout(layout)
    area = scrolling(content)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if boxed else Qt.FocusPolicy.NoFocus)
    if boxed:
        area.setProperty("look", "boxed")
        area.setAccessibleName("Answer")
    return area


def form(*lines: tuple[str, QWidget]) -> QWidget:
    result, layout = QWidget(), QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in lines:
        layout.addRow(label(title, wrap=False), field)
    result.setLayout(layout)
    return result


def group(layout_parts: Sequence[Part], *, across: bool = False) -> QWidget:
    """Parts that come and go together."""
    result = QWidget()
    result.setLayout((row if across else column)(*layout_parts, spacing=7))
    return result


def states_of(snapshot: Snapshot | None, name: str | None) -> tuple[str, ...]:
    variables = snapshot.network.variables if snapshot else ()
    return next((each.states for each in variables if each.name == name), ())


def as_of(snapshot: Snapshot | None) -> str:
    """For an answer that is not renewed as learning goes on."""
    if snapshot is None or not snapshot.has_table or snapshot.finished:
        return ""
    return f"As of row {snapshot.rows:,}; learning has not finished."
