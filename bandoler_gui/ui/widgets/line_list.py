"""A list in which each line has a title and a remark, both wrapped to the width."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from bandoler_gui.ui.widgets.theme import THEME

_Index = QModelIndex | QPersistentModelIndex
_REMARK = Qt.ItemDataRole.AccessibleDescriptionRole
_WRAPPED = int(Qt.TextFlag.TextWordWrap)
_SIDE, _TOP = 7, 4


class Line(NamedTuple):
    title: str
    remark: str = ""


class LineList(QListWidget):
    """It is hidden while it is empty. Esc chooses none."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.setAccessibleName(name)
        self.setProperty("look", "boxed")
        self.setItemDelegate(_Delegate(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(110)
        self.hide()

    @property
    def chosen(self) -> int | None:
        return next((index.row() for index in self.selectedIndexes()), None)

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def show_lines(self, lines: Sequence[Line]) -> None:
        """The choice stays with its title, and no signal is sent."""
        if list(lines) == self.lines:
            return
        title = None if self.chosen is None else self.lines[self.chosen].title
        scrolled, self.lines = self.verticalScrollBar().value(), list(lines)
        self.blockSignals(True)
        self.clear()
        for line in lines:
            item = QListWidgetItem(line.title, self)
            item.setData(_REMARK, line.remark)
            if line.title == title:
                self.setCurrentItem(item)
        self.blockSignals(False)
        self.setVisible(bool(lines))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.chosen is not None:
            self.clearSelection()
        else:
            super().keyPressEvent(event)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        height = sum(self._height(index.data(role)) for role in (0, _REMARK))
        return QSize(1, height + 2 * _TOP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(THEME.accent_wash))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(THEME.accent))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        top = option.rect.top() + _TOP
        for text, colour in ((index.data(), THEME.ink), (index.data(_REMARK), THEME.muted)):
            painter.setPen(QColor(colour))
            painter.drawText(QRect(_SIDE, top, self._width, self._height(text)), _WRAPPED, text)
            top += self._height(text)
        painter.restore()

    @property
    def _width(self) -> int:
        # Room is left for the scroll bar, so that its coming changes no line's height.
        return self._view.width() - 2 * _SIDE - 12

    def _height(self, text: str) -> int:
        room = QRect(0, 0, self._width, 0)
        return self._view.fontMetrics().boundingRect(room, _WRAPPED, text).height() if text else 0
