"""A conditional probability table (CPT) as Qt's views read it."""

from math import prod

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor

from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.study.inquiries.tables import FEW_ROWS, VariableTable
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.phrases import counted, listed
from bandoler_gui.ui.widgets.table_model import Index, Role, TableModel
from bandoler_gui.ui.widgets.text import cell_percent, rich
from bandoler_gui.ui.widgets.theme import THEME

MAX_CASES = 2000
# The text of a chance's credible interval.
INTERVAL = Role.UserRole
_ROWS_TIP = f"The learned rows in which the parents stand so. Under {FEW_ROWS} is marked with !"


class CptModel(TableModel):
    """A variable's CPT, with columns for the parents' states, the chances and the row count."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.parents: tuple[Variable, ...] = ()
        self._variable = Variable("", ())
        self._table: Floats = np.zeros((0, 0))
        self.has_rows = False
        # From the engine, a little after the network itself.
        self.detail: VariableTable | None = None

    @property
    def cases(self) -> int:
        """The combinations of the parents' states, shown or not."""
        return prod(self._table.shape[:-1])

    def show_table(self, network: Network, child: int, *, has_rows: bool = False) -> bool:
        """Show a variable's CPT, and return whether the columns changed."""
        variable = network.variables[child]
        parents = tuple(network.variables[parent] for parent in network.dag.parents[child])
        is_new = (variable, parents, has_rows) != (self._variable, self.parents, self.has_rows)
        with self._changing(is_new=is_new):
            self._variable, self.parents, self._table = variable, parents, network.tables[child]
            self.has_rows, self.detail = has_rows, None if is_new else self.detail
        return is_new

    def show_detail(self, detail: VariableTable | None) -> None:
        """Add counts and intervals, unless the parents changed since they were asked for."""
        fits = detail and (detail.variable, detail.parents) == (self._variable, self.parents)
        with self._changing(is_new=False):
            self.detail = detail if fits else None

    def describe_cell(self, index: Index) -> str:
        """An entry in words."""
        line, state = index.row(), index.column() - len(self.parents)
        if not (index.isValid() and 0 <= state < len(self._variable.states)):
            return ""
        case = zip(self.parents, self._case(line), strict=True)
        given = listed([f"{parent.name} is {parent.states[at]}" for parent, at in case])
        text = f"{self._variable.name} is {self._variable.states[state]}"
        text += f"{given and f' when {given}'}: {cell_percent(self._chance(line, state))}."
        if detail := self.detail:
            rows = counted(round(detail.counts[line].sum()), "row")
            text += (
                f" Seen in {round(detail.counts[line, state]):,} of {rows}; {detail.level:.0%} "
                f"credible interval {cell_percent(detail.low[line, state])} to "
                f"{cell_percent(detail.high[line, state])}."
            )
        return text

    def shape(self) -> tuple[int, int]:
        columns = len(self.parents) + len(self._variable.states) + self.has_rows
        return min(self.cases, MAX_CASES), columns

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        state = section - len(self.parents)
        if state == len(self._variable.states):
            return _for_role(role, "Rows", _ROWS_TIP, THEME.muted)
        if state < 0:
            name = self.parents[section].name
            return _for_role(role, name, name, THEME.muted)
        text = self._variable.states[state]
        return _for_role(role, text, f"{self._variable.name}: {text}", THEME.accent_dark)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        line, state = index.row(), index.column() - len(self.parents)
        if state < 0:
            if role not in (Role.DisplayRole, Role.ToolTipRole):
                return None
            parent = self.parents[index.column()]
            text = parent.states[self._case(line)[index.column()]]
            return text if role == Role.DisplayRole else rich(f"{parent.name}: {text}")
        if state == len(self._variable.states):
            return self._rows(line, role)
        if role == Role.DisplayRole:
            return cell_percent(self._chance(line, state))
        if role == Role.BackgroundRole:
            tint = QColor(THEME.accent)
            tint.setAlphaF(0.45 * min(self._chance(line, state), 1))
            return tint
        if role == INTERVAL and (detail := self.detail):
            return _interval(detail.low[line, state], detail.high[line, state])
        if role == Role.AccessibleDescriptionRole:
            return self.describe_cell(index)
        return rich(self.describe_cell(index)) if role == Role.ToolTipRole else None

    def _rows(self, line: int, role: int) -> object:
        if self.detail is None:
            return None
        rows = round(self.detail.counts[line].sum())
        mark, colour = (" !", THEME.warning) if rows < FEW_ROWS else ("", THEME.muted)
        return _for_role(role, f"{rows:,}{mark}", _ROWS_TIP, colour)

    def _case(self, line: int) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(line, self._table.shape[:-1])))

    def _chance(self, line: int, state: int) -> float:
        """A cell's probability, from the detail if there is one, so as to match its interval."""
        if self.detail:
            return float(self.detail.probabilities[line, state])
        return float(self._table[(*self._case(line), state)])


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
