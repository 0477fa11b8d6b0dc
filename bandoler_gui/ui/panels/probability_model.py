"""A probability table as Qt's views read it: the parents' states, then the chances."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.ui.text import percent, rich
from bandoler_gui.ui.theme import THEME

MAX_CASES = 2000
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class ProbabilityModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.parents: tuple[Variable, ...] = ()
        self._variable = Variable("", ())
        self._table: Floats = np.zeros((0, 0))

    @property
    def cases(self) -> int:
        """The combinations of the parents' states, shown or not."""
        return int(np.prod(self._table.shape[:-1]))

    def show_table(self, network: Network, child: int) -> bool:
        """Returns whether the columns changed."""
        variable = network.variables[child]
        parents = tuple(network.variables[parent] for parent in network.dag.parents[child])
        if (variable, parents) == (self._variable, self.parents):
            # A reset would lose the reader's place with every chunk.
            self._table = network.tables[child]
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
            return False
        self.beginResetModel()
        self._variable, self.parents, self._table = variable, parents, network.tables[child]
        self.endResetModel()
        return True

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else min(self.cases, MAX_CASES)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.parents) + len(self._variable.states)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        state = section - len(self.parents)
        text = self.parents[section].name if state < 0 else self._variable.states[state]
        answers: dict[int, object] = {
            _Role.DisplayRole: text,
            _Role.ToolTipRole: rich(text if state < 0 else f"{self._variable.name}: {text}"),
            _Role.ForegroundRole: QColor(THEME.muted if state < 0 else THEME.accent_dark),
        }
        return answers.get(role)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (_Role.DisplayRole, _Role.BackgroundRole):
            return None
        case = np.unravel_index(index.row(), self._table.shape[:-1])
        state = index.column() - len(self.parents)
        if state < 0:
            text = self.parents[index.column()].states[case[index.column()]]
            return text if role == _Role.DisplayRole else None
        chance = float(self._table[(*case, state)])
        if role == _Role.DisplayRole:
            return percent(chance)
        tint = QColor(THEME.accent)
        tint.setAlphaF(0.45 * min(chance, 1))
        return tint
