"""The base classes and small widgets that the query panels and dialogs share."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QScrollArea, QWidget

from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.queries.query_runner import QueryRunner
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Panel, Part, Stretch, column, group, row, scroll_area


class NameBox(QComboBox):
    """A drop-down list of names, in which typing the first letters finds one."""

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
        """Replace the names, keeping the choice if it is among them."""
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
    """One panel's highlighting of paths on the canvas. It never clears another panel's."""

    def __init__(self, focus: Focus) -> None:
        self._focus = focus
        self._lit: tuple[tuple[str, ...], ...] = ()

    def light(self, paths: Iterable[Sequence[str]] = ()) -> None:
        lit = tuple(tuple(path) for path in paths if path)
        if lit or self._focus.paths == self._lit:
            self._focus.show_paths(lit)
        self._lit = lit


class SidePanel(Panel):
    """The base of the panels that share one dock, and run no query while behind another."""

    def __init__(self, study: RemoteStudy, focus: Focus, runner: QueryRunner | None = None) -> None:
        super().__init__()
        self._study, self._focus, self.runner = study, focus, runner or QueryRunner(study)
        self.in_sight = False
        self.setMinimumWidth(290)

    def set_in_sight(self, in_sight: bool) -> None:
        if in_sight != self.in_sight:
            self.in_sight = in_sight
            self.refresh()

    def refresh(self) -> None:
        """Start or stop the panel's query, now that it has come into sight or left it."""
        raise NotImplementedError

    def fill(self, *parts: Part) -> None:
        """Lay the parts out on a page, above the runner."""
        self.runner.setContentsMargins(12, 4, 12, 8)
        self.setLayout(column(page(*parts), self.runner, spacing=0))


class SideDialog(QDialog):
    """The base of the query dialogs, which stay open while the window is used."""

    def __init__(self, window: QWidget, study: RemoteStudy, title: str) -> None:
        super().__init__(window)
        self._study, self.runner = study, QueryRunner(study)
        self.setWindowTitle(title)
        self.finished.connect(lambda _: self._clear_answer())

    def fill(self, *parts: Part, size: tuple[int, int]) -> None:
        """Lay the parts out above the runner and the Close button."""
        close = side_button("Close", self.reject)
        footer = row(Stretch(column(self.runner), 1), None, close, spacing=16)
        self.setLayout(column(*parts, footer, margin=16, spacing=10))
        self.resize(*size)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def _clear_answer(self) -> None:
        """Drop the query, so that no answer ever stands under another question."""
        self.runner.stop()


def page(*parts: Part, boxed: bool = False) -> QScrollArea:
    """A column of parts that scrolls where there is too little room."""
    area = scroll_area(column(*parts, None, margin=12, spacing=7))
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if boxed else Qt.FocusPolicy.NoFocus)
    return configure(area, "Answer", look="boxed") if boxed else area


def form(*lines: tuple[str, QWidget]) -> QWidget:
    """A widget of fields, each with its title on the left."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in lines:
        layout.addRow(label(title, wrap=False), field)
    return group(layout)


def states_of(snapshot: Snapshot | None, name: str | None) -> tuple[str, ...]:
    """A variable's states, or none if the network lacks it."""
    variables = snapshot.network.variables if snapshot else ()
    return next((each.states for each in variables if each.name == name), ())


def as_of(snapshot: Snapshot | None) -> str:
    """A sentence that dates an answer while learning is unfinished, or else an empty text."""
    if snapshot is None or not snapshot.has_table or snapshot.finished:
        return ""
    return f"As of row {snapshot.rows:,}; learning has not finished."
