"""A conditional probability table (CPT) as Qt's views read and edit it."""

from collections.abc import Callable, Mapping
from math import fsum

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from bandoler_gui.network.noisy_max import Line
from bandoler_gui.study.inquiries.tables import FEW_ROWS, VariableTable
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.modelling.cell_text import Cell
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.widgets.table_model import Index, Role, TableModel
from bandoler_gui.ui.widgets.text import cell_percent, rich
from bandoler_gui.ui.widgets.theme import THEME

MAX_CASES = 2000
# The text of a chance's credible interval.
INTERVAL = Role.UserRole
_ROWS_TIP = f"The learned rows in which the parents stand so. Under {FEW_ROWS} is marked with !"
_SUM_TIP = "A line that does not sum to 1 is marked with !, and the model does not use it yet."


class CptModel(TableModel):
    """A variable's grid, with columns for the parents' states and the chances.

    The last column has each line's sum in the user's own grid, and its rows in a learned one.
    """

    def __init__(self, parent: QObject, typed: Callable[[Cell, str], bool]) -> None:
        """`typed` is given what is typed into a cell, and says whether it was taken."""
        super().__init__(parent)
        self._typed = typed
        self.grid: Grid | None = None
        self.unfinished: Mapping[int, Line] = {}
        self.is_editable = False
        # From the engine, a little after the network itself.
        self.detail: VariableTable | None = None

    @property
    def is_own(self) -> bool:
        return self.grid is not None and self.grid.is_own

    @property
    def cases(self) -> int:
        """The lines, shown or not."""
        return len(self.grid.chances) if self.grid else 0

    @property
    def label_columns(self) -> int:
        """How many columns come before the chances."""
        return len(self.grid.headings) if self.grid else 0

    def show_grid(self, grid: Grid, unfinished: Mapping[int, Line]) -> bool:
        """Show a variable's grid, and return whether the columns changed."""
        is_new = self.grid is None or _frame(grid) != _frame(self.grid)
        with self._changing(is_new=is_new):
            self.grid, self.unfinished = grid, unfinished
            self.detail = None if is_new else self.detail
        return is_new

    def show_detail(self, detail: VariableTable | None) -> None:
        """Add counts and intervals, unless the parents changed since they were asked for."""
        family = detail and (detail.variable, detail.parents, False, False)
        with self._changing(is_new=False):
            self.detail = detail if self.grid and family == _frame(self.grid) else None

    def cell_at(self, index: Index) -> Cell | None:
        """The line and the state of a chance. Any other place has none."""
        state = index.column() - self.label_columns
        is_chance = self.grid and index.isValid() and 0 <= state < len(self.grid.variable.states)
        return (index.row(), state) if is_chance else None

    def index_of(self, cell: Cell) -> QModelIndex:
        return self.index(cell[0], self.label_columns + cell[1])

    def chance(self, line: int, state: int) -> float:
        """A cell's figure: as typed, or from the detail so as to match its interval."""
        if line in self.unfinished:
            return self.unfinished[line][state]
        if self.detail:
            return float(self.detail.probabilities[line, state])
        return float(self.grid.chances[line, state]) if self.grid else 0.0

    def describe_cell(self, index: Index) -> str:
        """An entry in words."""
        if self.grid is None or (cell := self.cell_at(index)) is None:
            return ""
        (line, state), variable = cell, self.grid.variable
        text = f"{variable.name} is {variable.states[state]}{self.grid.condition(line)}"
        figure = f"{self.chance(line, state):.6g}, not in use yet"
        text += (
            f": {figure if line in self.unfinished else cell_percent(self.chance(line, state))}."
        )
        if detail := self.detail:
            rows = counted(round(detail.counts[line].sum()), "row")
            text += (
                f" Seen in {round(detail.counts[line, state]):,} of {rows}; {detail.level:.0%} "
                f"credible interval {cell_percent(detail.low[line, state])} to "
                f"{cell_percent(detail.high[line, state])}."
            )
        return text

    def shape(self) -> tuple[int, int]:
        states = len(self.grid.variable.states) + 1 if self.grid else 0
        return min(self.cases, MAX_CASES), self.label_columns + states

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        can_type = self.is_editable and self.cell_at(index) is not None
        return flags | Qt.ItemFlag.ItemIsEditable if can_type else flags

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        cell = self.cell_at(index)
        return cell is not None and self._typed(cell, str(value))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        grid = self.grid
        if not grid or orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        state = section - self.label_columns
        if state == len(grid.variable.states):
            title = ("Sum", _SUM_TIP) if grid.is_own else ("Rows", _ROWS_TIP)
            return _for_role(role, *title, THEME.muted)
        if state < 0:
            return _for_role(role, grid.headings[section], grid.headings[section], THEME.muted)
        text = grid.variable.states[state]
        return _for_role(role, text, f"{grid.variable.name}: {text}", THEME.accent_dark)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if (grid := self.grid) is None:
            return None
        if cell := self.cell_at(index):
            return self._chance_data(index, cell, role)
        line, place = index.row(), index.column()
        if place >= self.label_columns:
            return self._sum(line, role) if grid.is_own else self._rows(line, role)
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = grid.labels(line)[place]
        return text if role == Role.DisplayRole else rich(f"{grid.headings[place]}: {text}")

    def _chance_data(self, index: Index, cell: Cell, role: int) -> object:
        chance = self.chance(*cell)
        if role == Role.DisplayRole:
            return f"{chance:.6g}" if self.is_own else cell_percent(chance)
        if role == Role.EditRole:
            return f"{chance:.12g}" if self.is_own else f"{100 * chance:.3g}%"
        if role == Role.BackgroundRole:
            if cell[0] in self.unfinished:
                return QColor(THEME.warning_wash)
            tint = QColor(THEME.accent)
            tint.setAlphaF(0.45 * min(chance, 1))
            return tint
        if role == INTERVAL and (detail := self.detail):
            return _interval(detail.low[cell], detail.high[cell])
        if role == Role.AccessibleDescriptionRole:
            return self.describe_cell(index)
        return rich(self.describe_cell(index)) if role == Role.ToolTipRole else None

    def _sum(self, line: int, role: int) -> object:
        if line not in self.unfinished:
            return _for_role(role, "1", _SUM_TIP, THEME.muted)
        return _for_role(role, f"{fsum(self.unfinished[line]):.6g} !", _SUM_TIP, THEME.warning)

    def _rows(self, line: int, role: int) -> object:
        if self.detail is None:
            return None
        rows = round(self.detail.counts[line].sum())
        mark, colour = (" !", THEME.warning) if rows < FEW_ROWS else ("", THEME.muted)
        return _for_role(role, f"{rows:,}{mark}", _ROWS_TIP, colour)


def _frame(grid: Grid) -> object:
    """All that decides a grid's lines and columns."""
    return grid.variable, grid.parents, grid.noisy is not None, grid.is_own


def _for_role(role: int, text: str, tip: str, colour: str) -> object:
    """Whichever of a cell's text, tooltip and colour the view asks for."""
    if role == Role.DisplayRole:
        return text
    if role == Role.ToolTipRole:
        return rich(tip)
    return QColor(colour) if role == Role.ForegroundRole else None


def _interval(low: float, high: float) -> str:
    """An interval in per cent, rounded outwards so that it never looks narrower than it is."""
    scale = 1000 if high - low < 0.02 else 100
    ends = (np.floor(low * scale), np.ceil(high * scale))
    return "–".join(f"{100 * end / scale:g}" for end in ends)
