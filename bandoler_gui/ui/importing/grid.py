"""The first rows of the table, under headings that say what each column becomes."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.importing.preview import ColumnPreview, TablePreview
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_WIDEST = 170
_MOST_FITTED = 50


class PreviewGrid(QTableView):
    """The table of first rows. `chosen` is called when the user moves to another column."""

    def __init__(self, chosen: Callable[[], None]) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName("Preview")
        self.setSelectionBehavior(self.SelectionBehavior.SelectColumns)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(22)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().currentColumnChanged.connect(lambda *_: chosen())

    @property
    def current(self) -> ColumnPreview | None:
        columns, place = self._model.columns, self.currentIndex().column()
        return columns[place] if 0 <= place < len(columns) else None

    def show_preview(self, preview: TablePreview, options: ImportOptions) -> None:
        place = max(0, self.currentIndex().column())
        columns = preview.columns
        if preview.lines:
            columns = (ColumnPreview("The file's first lines", preview.lines),)
        self.horizontalHeader().setStretchLastSection(bool(preview.lines))
        if self._model.replace(columns, options) and columns:
            for each in range(min(len(columns), _MOST_FITTED)):
                self.resizeColumnToContents(each)
                self.setColumnWidth(each, min(_WIDEST, self.columnWidth(each) + 12))
            self.selectColumn(min(place, len(columns) - 1))


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: tuple[ColumnPreview, ...] = ()
        self._options = ImportOptions()

    def replace(self, columns: tuple[ColumnPreview, ...], options: ImportOptions) -> bool:
        """Show these columns. Returns whether the cells are new, which resets the selection."""
        is_new = [(c.key, c.cells) for c in columns] != [(c.key, c.cells) for c in self.columns]
        if is_new:
            self.beginResetModel()
        self.columns, self._options = columns, options
        if is_new:
            self.endResetModel()
        elif columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            last = self.index(self.rowCount() - 1, len(columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        return is_new

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns[0].cells) if self.columns and not parent.isValid() else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        column = self.columns[index.column()]
        if role == _Role.DisplayRole:
            return column.cells[index.row()]
        if role == _Role.ForegroundRole and column.role == "aside":
            return QColor(THEME.faint)
        if role == _Role.BackgroundRole and index.row() in column.missing_rows:
            return QColor(THEME.warning_wash)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _Role.DisplayRole else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        heading = f"{self._options.new_name(column.key)}\n{_role_text(column)}"
        if role == _Role.ForegroundRole and column.role == "aside":
            return QColor(THEME.muted)
        return {_Role.DisplayRole: heading, _Role.ToolTipRole: rich(heading)}.get(_Role(role))


def _role_text(column: ColumnPreview) -> str:
    if column.role == "bins":
        return counted(len(column.cuts) + 1, "bin")
    if column.role == "states":
        return counted(len(column.states), "state")
    return "set aside" if column.role else ""
