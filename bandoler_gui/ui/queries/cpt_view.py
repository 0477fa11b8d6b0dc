"""The grid of a conditional probability table (CPT), which takes keys as a spreadsheet does."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bandoler_gui.ui.modelling.cell_text import Cell
from bandoler_gui.ui.queries.cpt_model import INTERVAL, CptModel
from bandoler_gui.ui.widgets.table_model import Index, Role
from bandoler_gui.ui.widgets.theme import THEME, font

SMALL_TYPE = 10
_Key, _Keys = Qt.Key, QKeySequence.StandardKey
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
# These take what was typed into a cell, and move on.
_ONWARD = (*_ENTER, _Key.Key_Tab, _Key.Key_Backtab, _Key.Key_Up, _Key.Key_Down)
# Wide enough for the six digits that a model's grid shows.
_TYPED = "0.00000"


class CptView(QTableView):
    """A view in which Tab goes through the chances, and Enter goes on to the next line."""

    copying_wanted = Signal()
    pasting_wanted = Signal()
    # Undo was pressed while a line is unfinished.
    reverting_wanted = Signal()

    def __init__(self, model: CptModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._cpt = model
        # The state at which a run of Tabs began, to which Enter comes back.
        self._first_state: int | None = None
        self.setModel(model)
        self.setItemDelegate(_Cells(self, model))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setMaximumSectionSize(200)
        header.setResizeContentsPrecision(60)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setHighlightSections(False)

    @property
    def selected_cells(self) -> list[Cell]:
        cells = filter(None, map(self._cpt.cell_at, self.selectedIndexes()))
        return sorted(cells)

    def start_typing(self) -> None:
        self.setCurrentIndex(self._cpt.index_of((0, 0)))
        self.setFocus()

    def sizeHint(self) -> QSize:
        """A small size: it takes what room is left, so that its page need not scroll too."""
        return QSize(200, 90)

    def event(self, event: QEvent) -> bool:
        # The window has shortcuts on the same keys.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            reverts = event.matches(_Keys.Undo) and self._cpt.unfinished
            if reverts or event.matches(_Keys.SelectAll):
                event.accept()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._first_state = None
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Keys.Copy):
            self.copying_wanted.emit()
        elif event.matches(_Keys.Paste):
            self.pasting_wanted.emit()
        elif event.matches(_Keys.Undo):
            self.reverting_wanted.emit()
        elif event.key() in _ENTER:
            self._go_down()
        else:
            if _Key.Key_Home <= event.key() <= _Key.Key_PageDown:
                self._first_state = None
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Past the first or last chance, Tab leaves the grid."""
        steps = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}
        if action not in steps or self._cpt.grid is None:
            return super().moveCursor(action, modifiers)
        if (cell := self._cpt.cell_at(self.currentIndex())) is None:
            is_back = steps[action] < 0
            return QModelIndex() if is_back else self._cpt.index_of((self._line, 0))
        states = len(self._cpt.grid.variable.states)
        line, state = divmod(cell[0] * states + cell[1] + steps[action], states)
        if line != cell[0] or self._first_state is None:
            self._first_state = cell[1] if line == cell[0] else state
        return self._cpt.index_of((line, state))

    def reset(self) -> None:
        self._first_state = None
        super().reset()

    @property
    def _line(self) -> int:
        return max(self.currentIndex().row(), 0)

    def _go_down(self) -> None:
        _, state = self._cpt.cell_at(self.currentIndex()) or (0, 0)
        state = state if self._first_state is None else self._first_state
        self._first_state = None
        line = min(self._line + 1, self._cpt.rowCount() - 1)
        self.setCurrentIndex(self._cpt.index_of((line, state)))


class _Cells(QStyledItemDelegate):
    """Draws a chance, with its interval under it in small type, and takes what is typed over it."""

    def __init__(self, view: CptView, model: CptModel) -> None:
        super().__init__(view)
        self._view, self._cpt = view, model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        # The selection is an outline, which leaves the heat map to be seen.
        option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        if index.data(INTERVAL):
            option.text = ""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        is_typed = self._cpt.is_own and self._cpt.cell_at(index) is not None
        widths = (
            option.fontMetrics.horizontalAdvance(index.data() or ""),
            option.fontMetrics.horizontalAdvance(_TYPED * is_typed),
            QFontMetrics(font(SMALL_TYPE)).horizontalAdvance(index.data(INTERVAL) or ""),
        )
        return QSize(max(widths) + 10, 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        if interval := index.data(INTERVAL):
            area, centred = option.rect.adjusted(0, 3, 0, -2), Qt.AlignmentFlag.AlignHCenter
            painter.setPen(QColor(THEME.ink))
            painter.drawText(area, centred, index.data())
            painter.setOpacity(0.8)
            painter.setFont(font(SMALL_TYPE))
            painter.drawText(area, centred | Qt.AlignmentFlag.AlignBottom, interval)
        is_current = bool(option.state & QStyle.StateFlag.State_HasFocus)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if self._cpt.is_own or is_selected or is_current:
            painter.setOpacity(1)
            painter.setPen(QColor(THEME.accent_dark if is_selected or is_current else THEME.line))
            for inset in range(1 + is_current):
                painter.drawRect(option.rect.adjusted(inset, inset, -1 - inset, -1 - inset))
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, alignment=Qt.AlignmentFlag.AlignCenter, frame=False)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """A new snapshot must not wipe what is being typed."""
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setText(index.data(Role.EditRole))
            editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        self._take(editor, index)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if not (is_press and isinstance(event, QKeyEvent) and event.key() in _ONWARD):
            return super().eventFilter(watched, event)
        # What cannot be taken stays in its cell, to be corrected.
        if isinstance(watched, QWidget) and self._take(watched, self._view.currentIndex()):
            self.closeEditor.emit(watched, self.EndEditHint.NoHint)
            self._view.keyPressEvent(event)
        event.accept()
        return True

    def _take(self, editor: QWidget, index: Index) -> bool:
        if not (isinstance(editor, QLineEdit) and editor.isModified() and editor.text().strip()):
            return True
        is_taken = self._cpt.setData(index, editor.text())
        editor.setModified(not is_taken)
        return is_taken
