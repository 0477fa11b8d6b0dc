"""The table's rows, or the most surprising ones, to be picked or excluded."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QTabBar, QTableView, QWidget

from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.inquiries.rows import Page, PageOfRows, Row, excluding, picking
from bandoler_gui.study.inquiries.surprises import Surprises, SurprisingRows
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.queries.query_runner import Query, everything
from bandoler_gui.ui.queries.query_widgets import SideDialog
from bandoler_gui.ui.queries.row_model import RowModel
from bandoler_gui.ui.state.edits import release_rows
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Stretch, group, row

_PAGE, _SURPRISES = 200, 50
_WIDEST_COLUMN = 260
_ADVICE = "Select rows with a click or the arrow keys; Shift and Ctrl select several."


class RowsDialog(SideDialog):
    """The dialog that browses the rows, to have some learned first or excluded."""

    def __init__(self, window: QWidget, study: RemoteStudy) -> None:
        super().__init__(window, study, "Rows")
        self.tabs = configure(QTabBar(expanding=False), "Which rows")
        self.tabs.setStyleSheet("QTabBar { background: transparent; }")
        self.tabs.addTab("&All rows")
        self.tabs.addTab("&Most surprising")
        self.start = configure(QSpinBox(minimum=1, singleStep=_PAGE), "First row shown")
        self.start.setKeyboardTracking(False)
        self.start.setGroupSeparatorShown(True)
        self.start.setMinimumWidth(90)
        self.previous = side_button("&Previous", self.start.stepDown)
        self.next = side_button("&Next", self.start.stepUp)
        paging = row(label("From row", wrap=False), self.start, self.previous, self.next)
        self._paging = group(paging)
        self.caption, self.remark = label(look="muted"), label(_ADVICE)
        self.model = RowModel(self)
        table = configure(QTableView(showGrid=False, wordWrap=False), "Rows", look="boxed")
        self.table = table
        table.setTabKeyNavigation(False)
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setHighlightSections(False)
        tip = "Brings forward the selected rows that are still to come."
        self.pick = side_button("Learn these &first", lambda: self._add_statement(picking), tip=tip)
        self.exclude = side_button("&Exclude these", lambda: self._add_statement(excluding))
        tip = "These rows are no longer picked or excluded by number."
        self.release = side_button("&Take back", lambda: self._send(self._release_edit()), tip=tip)
        acts = row(Stretch(self.remark), self.pick, self.exclude, self.release)
        self.remark.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        top = row(self.tabs, None, self._paging)
        self.fill(top, self.caption, Stretch(table), acts, size=(980, 600))
        self.tabs.currentChanged.connect(lambda _: self._ask())
        self.start.valueChanged.connect(lambda _: self._ask())
        table.selectionModel().selectionChanged.connect(lambda *_: self._show_choice())
        self.runner.failed.connect(lambda: self._show_nothing(""))
        self._study.replaced.connect(lambda: self.start.setValue(1))

    def present_rows(self, *, surprising: bool) -> None:
        self.tabs.setCurrentIndex(int(surprising))
        self.present()
        self.table.setFocus()
        self._ask()

    @property
    def chosen(self) -> list[Row]:
        return [self.model.rows[line] for line in self._lines()]

    def _lines(self) -> list[int]:
        selection = self.table.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({n for span in spans for n in range(span.top(), span.bottom() + 1)})

    def _ask(self) -> None:
        if not self.isVisible():
            return
        is_surprising = self.tabs.currentIndex() == 1
        self._paging.setVisible(not is_surprising)
        self._show_nothing("Fetching the rows…")
        if is_surprising:
            doing, show = "Weighing every row", self._show_surprises
            inquiry = SurprisingRows(_SURPRISES)
            query = Query(doing, show, inquiry, depends_on=everything, while_learning=False)
        else:
            page = PageOfRows(self.start.value() - 1, _PAGE)
            query = Query("Fetching the rows", self._show_page, page, depends_on=everything)
        self.runner.run(query)

    def _show_nothing(self, caption: str) -> None:
        self.caption.setText(caption)
        self.model.show_rows((), ())
        self._show_choice()

    def _show_page(self, page: Page) -> None:
        end = page.start + len(page.rows)
        self.caption.setText(
            f"{page.start + 1:,} to {end:,} of the {counted(page.total, 'row')} in memory, in the "
            "order of the file."
            if page.rows
            else "No rows are in memory yet. Start learning (F5) to read some."
        )
        self.previous.setEnabled(page.start > 0)
        self.next.setEnabled(end < page.total)
        self._fit(self.model.show_rows(page.columns, page.rows))
        self.start.setMaximum(max(page.total, 1))

    def _show_surprises(self, found: Surprises) -> None:
        renewal = " The list is renewed whenever learning rests." * self._study.can_learn
        self.caption.setText(
            "The learned rows that the network finds least likely: slips of entry, or rare cases. "
            f"An average row's surprise is {found.usual_nats:.1f} nats.{renewal}"
            if found.rows
            else "Learn from some rows (F5), and those that fit the network least are listed here."
        )
        self._fit(self.model.show_rows(found.columns, [it.row for it in found.rows], found.rows))

    def _fit(self, is_new: bool) -> None:
        """Size the columns from their texts; Qt's own fitting asks every role of every cell."""
        model, metrics = self.model, self.fontMetrics()
        for place in range(model.columnCount() if is_new else 0):
            texts = {model.data(model.index(n, place)) for n in range(min(model.rowCount(), 12))}
            texts |= {model.headerData(place, Qt.Orientation.Horizontal)}
            texts |= {"To come, picked"} if place == 0 else set()
            widest = max(metrics.horizontalAdvance(str(text)) for text in texts)
            self.table.setColumnWidth(place, min(max(widest + 22, 56), _WIDEST_COLUMN))
        self._show_choice()

    def _show_choice(self) -> None:
        rows, lines = self.chosen, self._lines()
        self.pick.setEnabled(any(row.standing == "to come" and not row.picked for row in rows))
        self.exclude.setEnabled(any(row.standing != "excluded" for row in rows))
        self.release.setEnabled(bool(self._release_edit().remove))
        remark = f"{counted(len(rows), 'row')} selected." if rows else _ADVICE
        if len(rows) == 1 and self.model.surprises:
            remark = self.model.surprises[lines[0]].sentence
        self.remark.setText(remark)

    def _release_edit(self) -> Edit:
        return release_rows(self._study.knowledge, [row.number for row in self.chosen])

    def _add_statement(self, make: Callable[[Iterable[int]], Statement]) -> None:
        if rows := self.chosen:
            self._send(Edit(add=(make(row.number for row in rows),)))

    def _send(self, edit: Edit) -> None:
        if self._study.has_rows:
            self._study.send(edit)
            self.table.setFocus()
