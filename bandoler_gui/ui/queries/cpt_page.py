"""A variable's conditional probability table (CPT), in the inspector or in a dialog of its own."""

from collections.abc import Mapping
from math import ceil

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bandoler_gui.network.network import Network
from bandoler_gui.study.inquiries.tables import FEW_ROWS, TableOf, VariableTable
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.modelling.model_actions import ModelActions
from bandoler_gui.ui.queries.cpt_tools import CptTools
from bandoler_gui.ui.queries.cpt_view import SMALL_TYPE
from bandoler_gui.ui.queries.query_runner import Query, QueryRunner, everything
from bandoler_gui.ui.queries.query_widgets import NameBox, SideDialog, form, page
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.widgets.controls import TextLabel, label, tick_box
from bandoler_gui.ui.widgets.layouts import Stretch, column

_SCROLL_BAR = 12
_ADVICE = (
    "Click a variable to see how it depends on its parents, or an arc to see why it is there. "
    "Shift+click two variables to ask why no arc joins them."
)
_MODEL_ADVICE = "Click a variable, and type its probabilities here."
_TOO_LARGE = (
    "Its parents have too many combinations for a table, so its regression gives its "
    "probabilities. The inspector's chart draws that, and Evidence answers for any one case."
)
_KEY = (
    f"Under each chance is its 95% credible interval. Fewer than {FEW_ROWS} rows get a “!”. "
    "Type over one to say what you expect."
)
_TYPING = "Click a cell, and type 0.3 or 30%. Tab and Enter move on."
_NOISY = "What each cause brings about by itself. The leak stands for all that is not in the model."


class CptPage(QWidget):
    """A page that shows a CPT as a heat map to type into: the user's own, or one learned.

    A learned one has row counts and credible intervals.
    """

    def __init__(self, actions: ModelActions, runner: QueryRunner) -> None:
        super().__init__()
        self._study, self._editor, self._runner = actions.study, actions.tables, runner
        self._name: str | None = None
        self._seen: Snapshot | None = None
        self._is_counting = False
        self.own = tick_box("Show my own figures, before the rows")
        self.caption = label(look="muted")
        self.entry, self.key = TextLabel(), TextLabel("muted")
        self.tools = CptTools(actions, self)
        self.model, self.table = self.tools.model, self.tools.table
        above = (self.own, self.tools.form, self.caption)
        below = (self.tools, self.entry, self.key)
        self.setLayout(column(*above, Stretch(self.table), *below, None, spacing=6))
        self.table.selectionModel().currentChanged.connect(lambda *_: self._show_entry())
        self.model.dataChanged.connect(lambda *_: self._show_entry())
        self.own.clicked.connect(self._show)
        self._editor.changed.connect(self._show_typing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._size_cells()

    def ask(self, name: str | None) -> None:
        self._name, self._is_counting = name, False
        self._show()

    def follow(self) -> None:
        if self._study.snapshot is not self._seen:
            self._show()

    def start_typing(self) -> None:
        """Show the user's own figures, if there is a model, and hand the keys to the grid."""
        self.own.setChecked(True)
        self._show()
        self.table.start_typing()

    def _show_typing(self) -> None:
        if self.isVisible() and self.model.is_own:
            self._show()

    def _show(self) -> None:
        self._seen = snapshot = self._study.snapshot
        if snapshot is None:
            return
        grid, name = self._grid(snapshot), self._name
        has_both = snapshot.model is not None and snapshot.has_table
        self.own.setVisible(has_both and name in snapshot.network.names)
        self.table.setVisible(grid is not None)
        if grid is not None:
            # A noisy-MAX too large to expand has no lines that a statement could speak of.
            self.model.is_editable = self._study.editable and (grid.is_own or not grid.noisy)
            if self.model.show_grid(grid, self._editor.unfinished(grid)) or grid.is_own:
                self._size_cells()
            self.caption.setText(self._explanation(grid, snapshot.network))
        elif name is None:
            self.caption.setText(_ADVICE if snapshot.has_table else _MODEL_ADVICE)
        else:
            is_known = name in snapshot.network.names
            self.caption.setText(_TOO_LARGE if is_known else "This column is not in the network.")
        self.tools.show_grid(grid)
        self._count(grid if grid and not (grid.is_own or grid.noisy) else None)
        self._show_entry()

    def _grid(self, snapshot: Snapshot) -> Grid | None:
        if (name := self._name) is None or name not in snapshot.network.names:
            return None
        if snapshot.model is not None and (self.own.isChecked() or not snapshot.has_table):
            return self._editor.own_grid(name)
        return Grid.of(snapshot.network, name, is_own=False)

    def _count(self, learned: Grid | None) -> None:
        """Keep asking for the rows behind a learned table, for as long as one is shown."""
        if learned is None:
            self._runner.stop()
        elif self._study.has_rows and not self._is_counting:
            inquiry = TableOf(learned.variable.name)
            self._runner.run(Query("Counting", self._show_detail, inquiry, depends_on=everything))
        self._is_counting = learned is not None

    def _show_detail(self, detail: VariableTable) -> None:
        is_first = self.model.detail is None
        self.model.show_detail(detail)
        last = self.model.columnCount() - 1
        if is_first or self.table.sizeHintForColumn(last) > self.table.columnWidth(last):
            self._size_cells()

    def _show_entry(self) -> None:
        is_shown, model = self.table.isVisibleTo(self), self.model
        self.entry.say(model.describe_cell(self.table.currentIndex()) if is_shown else "")
        self.key.say((_TYPING if model.is_own else _KEY) if is_shown and model.is_editable else "")

    def _size_cells(self) -> None:
        """Fit the columns, narrowing the parents' first, since the caption names them too."""
        table, parents = self.table, self.model.label_columns
        height = self.fontMetrics().height() + 8 + (SMALL_TYPE + 1) * (not self.model.is_own)
        table.verticalHeader().setDefaultSectionSize(height)
        heading = table.horizontalHeader().sizeHint().height()
        table.setMaximumHeight(heading + self.model.rowCount() * height + _SCROLL_BAR)
        table.resizeColumnsToContents()
        excess = table.horizontalHeader().length() - (self.width() - _SCROLL_BAR)
        for place in range(parents if excess > 0 else 0):
            wanted = table.columnWidth(place) - ceil(excess / parents)
            table.setColumnWidth(place, max(wanted, table.sizeHintForColumn(place), 44))

    def _explanation(self, grid: Grid, network: Network) -> str:
        if grid.noisy:
            return _NOISY
        model = self.model
        parents = [network.annotation(name).heading(name) for name in grid.headings]
        text = "The chance of each state"
        text += f", given {listed(parents)}." if parents else ". No arc points to this variable."
        if model.cases > model.rowCount():
            text += f" The first {model.rowCount():,} of {model.cases:,} cases; Copy takes all."
        return text


class CptDialog(SideDialog):
    """The dialog that shows any variable's conditional probability table."""

    def __init__(self, window: QWidget, actions: ModelActions, focus: Focus) -> None:
        super().__init__(window, actions.study, "Probability table")
        self._focus = focus
        self.variable = NameBox("Variable")
        self.page = CptPage(actions, self.runner)
        body = page(Stretch(self.page), boxed=True)
        self.fill(form(("Variable", self.variable)), Stretch(body), size=(760, 600))
        self.variable.picked.connect(self._ask)
        self._study.changed.connect(self._follow)
        actions.renamed.connect(self._follow_renames)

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

    def _follow_renames(self, names: Mapping[str, str]) -> None:
        if self.isVisible() and (name := self.variable.name or "") in names:
            self.variable.offer_variables(self._study.snapshot)
            self.variable.choose(names[name])
            self._ask()

    def _follow(self) -> None:
        if self.isVisible():
            self.variable.offer_variables(self._study.snapshot)
            self.page.follow()
