"""Rows of the table as Qt's views read them."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont

from bandoler_gui.study.inquiries.rows import Row
from bandoler_gui.study.inquiries.surprises import Surprise
from bandoler_gui.study.inquiries.words import percent
from bandoler_gui.ui.widgets.table_model import Index, Role, TableModel
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME

_STATUS = {"Standing": "Whether the row has been learned, is still to come, or is excluded."}
_SURPRISE = {
    "Surprise": "Minus the logarithm of the row's probability, in nats.",
    "Least expected cell": "With its chance, given the rest of the row.",
}


class RowModel(TableModel):
    """A page of rows, each with its status and any surprise ahead of its cells."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Sequence[Row] = ()
        self.surprises: Sequence[Surprise] = ()
        self._columns: Sequence[str] = ()
        self._leading = _STATUS

    def show_rows(
        self, columns: Sequence[str], rows: Sequence[Row], surprises: Sequence[Surprise] = ()
    ) -> bool:
        """Show rows, and return whether they are others. The same ones keep their selection."""
        before = (self._columns, [row.number for row in self.rows], bool(self.surprises))
        is_new = before != (columns, [row.number for row in rows], bool(surprises))
        with self._changing(is_new=is_new):
            self._columns, self.rows, self.surprises = columns, rows, surprises
            self._leading = _STATUS | _SURPRISE if surprises else _STATUS
        return is_new

    def shape(self) -> tuple[int, int]:
        return (len(self.rows), len(self._leading) + len(self._columns)) if self.rows else (0, 0)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            text = f"{self.rows[section].number:,}" if section < len(self.rows) else ""
            tip = f"Row {text} of the table"
        elif section < len(self._leading):
            text, tip = list(self._leading.items())[section]
        elif section < self.columnCount():
            text = tip = self._columns[section - len(self._leading)]
        else:
            return None
        return text if role == Role.DisplayRole else rich(tip)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, place = self.rows[index.row()], index.column() - len(self._leading)
        surprise = self.surprises[index.row()] if self.surprises else None
        if role == Role.DisplayRole:
            return row.cells[place] if place >= 0 else _leading(row, surprise)[place]
        if role == Role.ToolTipRole:
            lines = [row.cells[place]] if place >= 0 else [*row.statements]
            lines += [surprise.sentence] if surprise else []
            return rich("\n".join(lines)) if any(lines) else None
        if role == Role.ForegroundRole and row.standing == "excluded":
            return QColor(THEME.muted)
        if role == Role.FontRole and row.standing == "excluded" and place >= 0:
            struck = QFont()
            struck.setStrikeOut(True)
            return struck
        if role == Role.BackgroundRole and surprise and place >= 0:
            return QColor(THEME.warning_glow) if self._columns[place] == surprise.variable else None
        return None


def _leading(row: Row, surprise: Surprise | None) -> tuple[str, ...]:
    status = row.standing.capitalize() + ", picked" * (row.picked and row.standing != "excluded")
    if surprise is None:
        return (status,)
    cell = f"{surprise.variable} = {surprise.state} ({percent(surprise.probability)})"
    return status, f"{surprise.nats:.1f}", cell
