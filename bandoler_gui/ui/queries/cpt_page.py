"""A variable's conditional probability table (CPT), in the inspector or in a dialog of its own."""

from math import ceil

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from bandoler_gui.network.network import Network
from bandoler_gui.study.inquiries.tables import FEW_ROWS, TableOf, VariableTable
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.queries.cpt_model import INTERVAL, CptModel
from bandoler_gui.ui.queries.query_runner import Query, QueryRunner, everything
from bandoler_gui.ui.queries.query_widgets import NameBox, SideDialog, form, page
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, configure, label
from bandoler_gui.ui.widgets.layouts import Stretch, column
from bandoler_gui.ui.widgets.table_model import Index
from bandoler_gui.ui.widgets.theme import THEME, font

_SCROLL_BAR = 12
_SMALL = 10
_ADVICE = (
    "Click a variable to see how it depends on its parents, or an arc to see why it is there. "
    "Shift+click two variables to ask why no arc joins them."
)
_TOO_LARGE = (
    "Its parents have too many combinations for a table, so its regression gives its "
    "probabilities. The inspector's chart draws that, and Evidence answers for any one case."
)
_KEY = f" Under each is its 95% credible interval; ! marks fewer than {FEW_ROWS} rows."


class CptPage(QWidget):
    """A page that shows a CPT as a heat map, with row counts and credible intervals."""

    def __init__(self, study: RemoteStudy, runner: QueryRunner) -> None:
        super().__init__()
        self._study, self._runner = study, runner
        self._name: str | None = None
        self._network: Network | None = None
        self.caption = label(look="muted")
        self.entry = TextLabel()
        self.model = CptModel(self)
        self.table = table = configure(_Table(showGrid=False, wordWrap=False), "Probabilities")
        table.setTabKeyNavigation(False)
        table.setModel(self.model)
        table.setItemDelegate(_Cells(table))
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setMaximumSectionSize(160)
        header.setResizeContentsPrecision(60)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setLayout(column(self.caption, Stretch(table), self.entry, None, spacing=6))
        table.selectionModel().currentChanged.connect(lambda *_: self._show_entry())
        self.model.dataChanged.connect(lambda *_: self._show_entry())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._size_cells()

    def ask(self, name: str | None) -> None:
        self._name, self._network = name, None
        self.table.hide()
        self.follow()

    def follow(self) -> None:
        snapshot, name = self._study.snapshot, self._name
        if snapshot is None or snapshot.network is self._network:
            return
        self._network = network = snapshot.network
        had_table = not self.table.isHidden()
        is_large = any(network.names[child] == name for child in network.large)
        self.table.setVisible(name in network.names and not is_large)
        if name is None:
            self.caption.setText(_ADVICE)
        elif name not in network.names:
            self.caption.setText("This column is not in the network.")
        elif is_large:
            self._runner.stop()
            self.caption.setText(_TOO_LARGE)
        else:
            if self.model.show_table(network, network.index(name), has_rows=snapshot.has_table):
                self._size_cells()
            self.caption.setText(self._explanation())
            if self._study.editable and not had_table:
                query = Query("Counting", self._show_detail, TableOf(name), depends_on=everything)
                self._runner.run(query)
        self._show_entry()

    def _show_detail(self, detail: VariableTable) -> None:
        is_first = self.model.detail is None
        self.model.show_detail(detail)
        last = self.model.columnCount() - 1
        if is_first or self.table.sizeHintForColumn(last) > self.table.columnWidth(last):
            self._size_cells()

    def _show_entry(self) -> None:
        is_shown = self.table.isVisibleTo(self)
        self.entry.say(self.model.describe_cell(self.table.currentIndex()) if is_shown else "")

    def _size_cells(self) -> None:
        """Fit the columns, narrowing the parents' first, since the caption names them too."""
        table, parents = self.table, len(self.model.parents)
        height = self.fontMetrics().height() + 8 + (_SMALL + 1) * self.model.has_rows
        table.verticalHeader().setDefaultSectionSize(height)
        heading = table.horizontalHeader().sizeHint().height()
        table.setMaximumHeight(heading + self.model.rowCount() * height + _SCROLL_BAR)
        table.resizeColumnsToContents()
        excess = table.horizontalHeader().length() - (self.width() - _SCROLL_BAR)
        for place in range(parents if excess > 0 else 0):
            wanted = table.columnWidth(place) - ceil(excess / parents)
            table.setColumnWidth(place, max(wanted, table.sizeHintForColumn(place), 44))

    def _explanation(self) -> str:
        model = self.model
        parents = [parent.name for parent in model.parents]
        text = "The chance of each state"
        text += f", given {listed(parents)}." if parents else ". No arc points to this variable."
        text += _KEY * model.has_rows
        if model.cases > model.rowCount():
            text += f" The first {model.rowCount():,} of {model.cases:,} cases; an export has all."
        return text


class CptDialog(SideDialog):
    """The dialog that shows any variable's conditional probability table."""

    def __init__(self, window: QWidget, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(window, study, "Probability table")
        self._focus = focus
        self.variable = NameBox("Variable")
        self.page = CptPage(self._study, self.runner)
        body = page(Stretch(self.page), boxed=True)
        self.fill(form(("Variable", self.variable)), Stretch(body), size=(760, 600))
        self.variable.picked.connect(self._ask)
        self._study.changed.connect(self._follow)

    def present(self) -> None:
        super().present()
        self.variable.offer_variables(self._study.snapshot)
        self.variable.choose(self._focus.names[-1] if self._focus.names else self.variable.name)
        if self.variable.name is None:
            self.variable.setCurrentIndex(0)
        self._ask()

    def _ask(self) -> None:
        self.runner.stop()
        self.page.ask(self.variable.name)

    def _follow(self) -> None:
        if self.isVisible():
            self.variable.offer_variables(self._study.snapshot)
            self.page.follow()


class _Table(QTableView):
    def sizeHint(self) -> QSize:
        """A small size: it takes what room is left, so that its page need not scroll too."""
        return QSize(200, 90)


class _Cells(QStyledItemDelegate):
    """Draws a chance's interval under it, in small type."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(INTERVAL):
            option.text = ""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        widths = (
            option.fontMetrics.horizontalAdvance(index.data() or ""),
            QFontMetrics(font(_SMALL)).horizontalAdvance(index.data(INTERVAL) or ""),
        )
        return QSize(max(widths) + 10, 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if interval := index.data(INTERVAL):
            area, centred = option.rect.adjusted(0, 3, 0, -2), Qt.AlignmentFlag.AlignHCenter
            painter.save()
            painter.setPen(QColor(THEME.ink))
            painter.drawText(area, centred, index.data())
            painter.setOpacity(0.8)
            painter.setFont(font(_SMALL))
            painter.drawText(area, centred | Qt.AlignmentFlag.AlignBottom, interval)
            painter.restore()
