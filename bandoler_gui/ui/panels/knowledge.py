"""The list of the expert's statements, each with how it stands with the data."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QListView

from bandoler_gui.dialogue.verdict import Status
from bandoler_gui.knowledge.scope import terms_in
from bandoler_gui.knowledge.spelling import format_statement
from bandoler_gui.knowledge.statements import Knowledge, meaning
from bandoler_gui.knowledge.wording import describe
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.snapshot import StatementReport
from bandoler_gui.ui.edits import mark_as_facts
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.panels.entry_list import Entry, EntryList
from bandoler_gui.ui.panels.statement_entry import StatementEntry
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import rich
from bandoler_gui.ui.theme import THEME
from bandoler_gui.ui.widgets import Panel, button, column, row

_SIGNS = {
    Status.UNCHECKED: ("?", THEME.muted),
    Status.SUPPORTED: ("✓", THEME.good),
    Status.UNDIRECTED: ("↔", THEME.muted),
    Status.UNOPPOSED: ("○", THEME.muted),
    Status.TENSION: ("≈", THEME.warning),
    Status.CONTRADICTED: ("!", THEME.warning),
    Status.UNTESTABLE: ("–", THEME.muted),
}
_INVITATION = (
    "You have stated nothing yet.\n\n"
    "Drag from a cause to its effect on the network, right-click an arc, sort the variables "
    "under Tiers, or type a statement below."
)


class KnowledgePanel(Panel):
    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__()
        self._study = study
        self._focus = focus
        self._knowledge: Knowledge = ()
        self.list = EntryList("Statements", when_empty=_INVITATION)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.fact = QCheckBox("This is a fact")
        self.fact.setToolTip(rich("The data's objections to a fact never pause learning."))
        self.remove = button("Remove", self._remove)
        self.entry = StatementEntry(study)
        footer = column(row(self.fact, None, self.remove), self.entry, margin=12, spacing=12)
        layout = column(self.list, footer, spacing=0)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            shortcut = QShortcut(QKeySequence(key), self.list)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(self._remove)
        self.fact.clicked.connect(self._mark)
        self.list.itemSelectionChanged.connect(self._seek)
        study.changed.connect(self._follow)

    def _selected(self) -> Knowledge:
        return tuple(self._knowledge[place] for place in self.list.selected_rows)

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        self._knowledge = self._study.knowledge
        self.list.show_entries([_entry(report) for report in snapshot.statements])
        self._show_controls()

    def _show_controls(self) -> None:
        selected = self._selected()
        for control in (self.fact, self.remove):
            control.setVisible(bool(self._knowledge))
            control.setEnabled(bool(selected) and self._study.editable)
        self.fact.setChecked(bool(selected) and all(each.fact for each in selected))

    def _seek(self) -> None:
        self._show_controls()
        self._focus.seek(
            *dict.fromkeys(
                name
                for each in self._selected()
                for name in terms_in(each)
                if isinstance(name, str)
            )
        )

    def _remove(self) -> None:
        if self.remove.isEnabled():
            self._study.send(Edit(remove=self._selected()))
            self._focus.select()

    def _mark(self, fact: bool) -> None:
        self._study.send(mark_as_facts(self._selected(), fact))


def _entry(report: StatementReport) -> Entry:
    statement, status = report.statement, report.status
    sign, colour = _SIGNS.get(status, ("–", THEME.muted))
    is_fact = statement.fact and status is not Status.TENSION
    detail = f"Fact; {status.value}" if is_fact else status.value.capitalize()
    tip = format_statement(statement)
    return Entry(meaning(statement), describe(statement), detail, tip, sign, colour)
