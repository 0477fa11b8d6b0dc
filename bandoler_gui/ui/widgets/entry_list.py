"""A list whose entries have a title, and a quieter line beneath."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME, font, in_force

_Index = QModelIndex | QPersistentModelIndex
_INDENT = 28
_PADDING = 6
_WRAP = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Entry:
    # What the entry stands for. Its selection survives for as long as this does.
    key: object
    title: str
    detail: str
    tip: str = ""
    # An entry may have a sign in a colour, or a tick box.
    sign: str = ""
    colour: str = THEME.muted
    ticked: bool | None = None
    # Its title is greyed, as that of an unticked entry is.
    idle: bool = False


class EntryList(QListWidget):
    def __init__(self, name: str, when_empty: str = "") -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._when_empty = when_empty
        self.setAccessibleName(name)
        self.setItemDelegate(_EntryDelegate(self))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries == self.entries:
            return
        selected = {self.entries[row].key for row in self.selected_rows}
        self.entries = entries
        self.blockSignals(True)
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        while self.count() < len(entries):
            self.addItem(QListWidgetItem())
        for place, entry in enumerate(entries):
            item = self.item(place)
            item.setText(entry.title)
            item.setToolTip(rich(entry.tip or f"{entry.title}\n{entry.detail}"))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, entry.detail)
            item.setSelected(entry.key in selected)
            item.setData(Qt.ItemDataRole.CheckStateRole, _check_state(entry))
        self.blockSignals(False)
        self.doItemsLayout()

    def restore_tick(self, place: int) -> None:
        """Undo a click on a tick box, which changes only when the study does."""
        self.blockSignals(True)
        self.item(place).setData(Qt.ItemDataRole.CheckStateRole, _check_state(self.entries[place]))
        self.blockSignals(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(THEME.muted))
                area = self.viewport().rect().adjusted(12, 12, -12, -12)
                painter.drawText(area, _WRAP, self._when_empty)


def _check_state(entry: Entry) -> Qt.CheckState | None:
    if entry.ticked is None:
        return None
    return Qt.CheckState.Checked if entry.ticked else Qt.CheckState.Unchecked


def _indent(entry: Entry) -> int:
    return _INDENT if entry.sign or entry.ticked is not None else _PADDING


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: _Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""
        option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        option.rect = option.rect.adjusted(_PADDING, 0, -_PADDING, 0)

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        if index.row() >= len(self._view.entries):
            return QSize()
        entry = self._view.entries[index.row()]
        height = self._fitted(entry, entry.title)[1] + self._fitted(entry, entry.detail)[1]
        return QSize(1, height + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(THEME.accent_wash))
        super().paint(painter, option, index)
        entry = self._view.entries[index.row()]
        left, top = option.rect.left() + _PADDING, option.rect.top() + _PADDING
        painter.save()
        for text, colour in (
            (entry.title, THEME.muted if entry.idle or entry.ticked is False else THEME.ink),
            (entry.detail, in_force(entry.colour)),
        ):
            fitted, height = self._fitted(entry, text)
            painter.setPen(QColor(colour))
            painter.drawText(
                QRect(left + _indent(entry), top, self._width(entry), height), _WRAP, fitted
            )
            top += height + 2
        painter.setFont(font(14, bold=True))
        sign_area = QRect(left, option.rect.top() + _PADDING - 2, _INDENT - 4, 18)
        painter.drawText(sign_area, Qt.AlignmentFlag.AlignCenter, entry.sign)
        painter.restore()

    def _width(self, entry: Entry) -> int:
        return self._view.viewport().width() - _indent(entry) - 3 * _PADDING

    def _fitted(self, entry: Entry, text: str) -> tuple[str, int]:
        """The text as it is drawn, and its height."""
        metrics = self._view.fontMetrics()
        if entry.sign:
            return text, metrics.boundingRect(0, 0, self._width(entry), 0, _WRAP, text).height()
        elided = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self._width(entry))
        return elided, metrics.height()
