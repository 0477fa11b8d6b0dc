"""A list whose entries have a title, and a quieter line beneath."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from bandoler_gui.ui.widgets.table_model import Index
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME, current_colour, font

_INDENT = 28
_PADDING = 6
_WRAP = Qt.TextFlag.TextWordWrap
_CHECK_STATES = {None: None, True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


@dataclass(frozen=True)
class Entry:
    """One item of an `EntryList`."""

    title: str
    detail: str
    tip: str = ""
    # An entry may have a sign in a colour, or a tick box.
    sign: str = ""
    colour: str = THEME.muted
    ticked: bool | None = None
    # Its title is greyed, as that of an unticked entry is.
    idle: bool = False
    # What the entry stands for, if not its title. Its selection survives as long as this does.
    key: object = None


class EntryList(QListWidget):
    """A list of entries that keeps its selection when they change.

    A `boxed` one lists a query's results: it wraps them, hides while empty, and Esc selects none.
    """

    def __init__(self, name: str, when_empty: str = "", *, boxed: bool = False) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._when_empty, self.boxed = when_empty, boxed
        if boxed:
            self.setProperty("look", "boxed")
            self.setMinimumHeight(110)
            self.hide()
        self.setAccessibleName(name)
        self.setItemDelegate(_EntryDelegate(self))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    @property
    def chosen(self) -> int | None:
        """The first selected row, if any."""
        return next(iter(self.selected_rows), None)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        """Replace the entries, without sending any signal."""
        if entries == self.entries:
            return
        selected = {self.entries[row].key or self.entries[row].title for row in self.selected_rows}
        self.entries = entries
        with QSignalBlocker(self):
            while self.count() > len(entries):
                self.takeItem(self.count() - 1)
            while self.count() < len(entries):
                self.addItem(QListWidgetItem())
            for place, entry in enumerate(entries):
                item = self.item(place)
                item.setText(entry.title)
                tip = entry.tip or f"{entry.title}\n{entry.detail}"
                item.setToolTip("" if self.boxed else rich(tip))
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, entry.detail)
                item.setSelected((entry.key or entry.title) in selected)
                self.restore_tick(place)
            if self.boxed:
                self.setVisible(bool(entries))
                # The arrow keys go on from the selected entry, without the list scrolling to it.
                self.setAutoScroll(False)
                self.setCurrentRow(-1 if self.chosen is None else self.chosen)
                self.setAutoScroll(True)
        self.doItemsLayout()

    def restore_tick(self, place: int) -> None:
        """Undo a click on a tick box, which changes only when the study does."""
        state = _CHECK_STATES[self.entries[place].ticked]
        with QSignalBlocker(self):
            self.item(place).setData(Qt.ItemDataRole.CheckStateRole, state)

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight()) if self.boxed else super().sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.boxed and event.key() == Qt.Key.Key_Escape and self.chosen is not None:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(THEME.muted))
                area = self.viewport().rect().adjusted(12, 12, -12, -12)
                painter.drawText(area, _WRAP, self._when_empty)


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""
        option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        option.rect = option.rect.adjusted(_PADDING, 0, -_PADDING, 0)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if index.row() >= len(self._view.entries):
            return QSize()
        entry = self._view.entries[index.row()]
        height = self._fit(entry, entry.title)[1] + self._fit(entry, entry.detail)[1]
        return QSize(1, height + 2 * self._margin + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(THEME.accent_wash))
        super().paint(painter, option, index)
        entry = self._view.entries[index.row()]
        left, top = option.rect.left() + _PADDING, option.rect.top() + self._margin
        painter.save()
        if self._view.boxed and option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(THEME.accent))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        for text, colour in (
            (entry.title, THEME.muted if entry.idle or entry.ticked is False else THEME.ink),
            (entry.detail, current_colour(entry.colour)),
        ):
            fitted, height = self._fit(entry, text)
            painter.setPen(QColor(colour))
            area = QRect(left + self._indent(entry), top, self._width(entry), height)
            painter.drawText(area, _WRAP, fitted)
            top += height + 2
        painter.setFont(font(14, bold=True))
        sign_area = QRect(left, option.rect.top() + _PADDING - 2, _INDENT - 4, 18)
        painter.drawText(sign_area, Qt.AlignmentFlag.AlignCenter, entry.sign)
        painter.restore()

    @property
    def _margin(self) -> int:
        return _PADDING // 2 if self._view.boxed else _PADDING

    def _indent(self, entry: Entry) -> int:
        if entry.sign or entry.ticked is not None:
            return _INDENT
        return 0 if self._view.boxed else _PADDING

    def _width(self, entry: Entry) -> int:
        return self._view.viewport().width() - self._indent(entry) - 3 * _PADDING

    def _fit(self, entry: Entry, text: str) -> tuple[str, int]:
        """The text as it is drawn, and its height."""
        metrics = self._view.fontMetrics()
        if entry.sign or self._view.boxed:
            return text, metrics.boundingRect(0, 0, self._width(entry), 0, _WRAP, text).height()
        elided = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self._width(entry))
        return elided, metrics.height()
