"""The base of the window's table models."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """A read-only table, whose views keep their place and selection when its cells are renewed."""

    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        raise NotImplementedError

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape()[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape()[1]

    @contextmanager
    def _changing(self, *, is_new: bool) -> Iterator[None]:
        """Tell the views of the change made inside. Only a table that `is_new` resets them."""
        if is_new:
            self.beginResetModel()
        yield
        if is_new:
            self.endResetModel()
        elif (last := self.index(self.rowCount() - 1, self.columnCount() - 1)).isValid():
            self.dataChanged.emit(self.index(0, 0), last)
