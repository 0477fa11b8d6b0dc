"""A read-only table of words and figures."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from bandoler_gui.ui.widgets.text import rich

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class FigureTable(QTableWidget):
    """A read-only table, in which words are aligned left and figures right.

    `columns` has each title with its explanation. The `worded` ones share the spare width.
    With `most`, it is only as tall as its lines, and scrolls past that many.
    """

    def __init__(
        self, name: str, columns: dict[str, str], worded: Collection[int], most: int | None = None
    ) -> None:
        super().__init__(0, len(columns))
        self._worded, self._most = worded, most
        if most:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(name)
        self.setProperty("look", "boxed")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableView::item, QHeaderView::section { padding: 3px 7px; }")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header, mode = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setSectionsClickable(False)
        for place, (title, meaning) in enumerate(columns.items()):
            self.setHorizontalHeaderItem(place, self._cell(place, title, meaning))
            header.setSectionResizeMode(
                place, mode.Stretch if place in worded else mode.ResizeToContents
            )

    def fill(self, lines: Sequence[Sequence[str]]) -> None:
        self.setRowCount(len(lines))
        for line, texts in enumerate(lines):
            for place, text in enumerate(texts):
                self.setItem(line, place, self._cell(place, text, text * (place in self._worded)))
        if self._most:
            body = min(len(lines), self._most) * self.verticalHeader().defaultSectionSize()
            self.ensurePolished()
            self.setFixedHeight(self.horizontalHeader().sizeHint().height() + body + 2)

    def embolden(self, line: int, place: int) -> None:
        if cell := self.item(line, place):
            font = cell.font()
            font.setBold(True)
            cell.setFont(font)

    @property
    def chosen(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedRows()), None)

    def _cell(self, place: int, text: str, tip: str) -> QTableWidgetItem:
        cell = QTableWidgetItem(text)
        cell.setTextAlignment(_LEFT if place in self._worded else _RIGHT)
        cell.setToolTip(tip and rich(tip))
        return cell
