"""The list of the expert's statements, each with how it stands with the data."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListView

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.dialogue.verdict_words import is_supported_link
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.language.printer import format_statement
from bandoler_gui.knowledge.statements import Knowledge, meaning
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.snapshot import StatementReport
from bandoler_gui.ui.dialogue.evidence_plot import EvidencePlot
from bandoler_gui.ui.dialogue.verdict_list import VerdictList
from bandoler_gui.ui.panels.effects import EffectsView
from bandoler_gui.ui.panels.statement_entry import StatementEntry
from bandoler_gui.ui.state.edits import mark_as_facts, set_enabled, variables_of
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.statements.statement_actions import StatementActions
from bandoler_gui.ui.statements.typing_help import TypingHelp
from bandoler_gui.ui.widgets.controls import TextLabel, button, tick_box
from bandoler_gui.ui.widgets.entry_list import Entry, EntryList
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, column, group, row, scroll_area
from bandoler_gui.ui.widgets.text import shorten
from bandoler_gui.ui.widgets.theme import THEME

_SIGNS = {
    Status.UNCHECKED: ("?", THEME.muted),
    Status.SUPPORTED: ("✓", THEME.good),
    Status.UNDIRECTED: ("↔", THEME.muted),
    Status.LEANING: ("↘", THEME.muted),
    Status.TENSION: ("≈", THEME.warning),
    Status.CONTRADICTED: ("!", THEME.warning),
    Status.OVERRULED: ("↷", THEME.muted),
    Status.UNTESTABLE: ("–", THEME.muted),
    Status.WEIGHED: ("%", THEME.accent),
    Status.OFF: ("⊘", THEME.muted),
    Status.WAITING: ("…", THEME.muted),
    Status.ENDED: ("■", THEME.muted),
    Status.UNUSED: ("×", THEME.warning),
}
_PARTLY_SUPPORTED = ("◐", THEME.good)
_IDLE = (Status.OFF, Status.WAITING, Status.ENDED)
_INVITATION = (
    "You have stated nothing yet.\n\n"
    "Drag from a cause to its effect on the network, right-click an arc, sort the variables "
    "under Tiers, or choose New statement. File ▸ Load knowledge reads statements from a file."
)
_EFFECTS_HEIGHT = 200


class KnowledgePanel(Panel):
    """The panel in which statements are listed, added, changed and removed."""

    def __init__(self, statement_actions: StatementActions, focus: Focus) -> None:
        super().__init__()
        self._statement_actions = statement_actions
        self._study = study = statement_actions.study
        self._focus = focus
        self._reports: tuple[StatementReport, ...] = ()
        self.list = EntryList("Statements", when_empty=_INVITATION)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        tip = "A statement that is switched off is kept, but does nothing."
        self.enabled = tick_box("Switched on", tip=tip)
        tip = "The data's objections to a fact never pause learning."
        self.fact = tick_box("A fact", tip=tip)
        tip = "Change the statement, its note or when it holds."
        self.change = button("Change…", self._change, tip=tip)
        self.remove = button("Remove", self._remove)
        self.effects = EffectsView()
        self.evidence = EvidencePlot()
        self.remark, self.verdicts = TextLabel(), VerdictList()
        details = column(self.remark, self.verdicts, self.evidence, self.effects, None)
        self._effects_area = scroll_area(details)
        self._effects_area.setMinimumHeight(_EFFECTS_HEIGHT)
        ticks, buttons = row(self.enabled, self.fact, None), row(self.change, self.remove, None)
        self._controls = group(column(ticks, buttons, self._effects_area, margin=12), "ruled")
        self._controls.hide()
        self.new = button("New statement…", statement_actions.compose, "primary")
        self.forms = button("How to type", self.show_forms, "link")
        self.entry = StatementEntry(study)
        footer = group(column(row(self.new, None, self.forms), self.entry, margin=12), "ruled")
        self._parts = column(
            Stretch(self.list, 2), self._controls, footer, margin=(0, 6, 0, 0), spacing=0
        )
        self.setLayout(self._parts)
        for key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            shortcut = QShortcut(QKeySequence(key), self.list)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(self._remove)
        self.fact.clicked.connect(self._mark)
        self.enabled.clicked.connect(self._switch)
        self.list.itemActivated.connect(self._change)
        self.list.itemSelectionChanged.connect(self._seek)
        study.changed.connect(self._follow)

    def show_forms(self) -> None:
        TypingHelp.show_one(self.window(), lambda: TypingHelp(self.window()))

    def _selected(self) -> Knowledge:
        return tuple(self._reports[place].statement for place in self.list.selected_rows)

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        if snapshot.statements != self._reports:
            self._reports = snapshot.statements
            self.list.show_entries([_entry(it, snapshot.schema) for it in snapshot.statements])
        self._show_controls()

    def _show_controls(self) -> None:
        selected, snapshot = self._selected(), self._study.snapshot
        self.new.setEnabled(self._study.editable)
        self._controls.setVisible(bool(selected))
        self._controls.setEnabled(bool(selected) and self._study.editable)
        self.enabled.setChecked(all(each.enabled for each in selected))
        self.fact.setChecked(all(each.fact for each in selected))
        self.change.setEnabled(len(selected) == 1)
        self._effects_area.setVisible(len(selected) == 1)
        self._parts.setStretchFactor(self._controls, 3 if len(selected) == 1 else 0)
        if len(selected) == 1 and snapshot:
            self.effects.show_statement(selected[0], snapshot.knowledge, snapshot.schema)
            report = self._reports[self.list.selected_rows[0]]
            self.remark.say(report.remark)
            self.verdicts.show_verdicts(report.verdicts)
            self.evidence.show_evidence(report.evidence)

    def _seek(self) -> None:
        self._show_controls()
        if snapshot := self._study.snapshot:
            scope = Scope(snapshot.knowledge, snapshot.schema)
            names = (name for each in self._selected() for name in variables_of(each, scope))
            self._focus.seek(*dict.fromkeys(names))

    def _change(self) -> None:
        if self.change.isEnabled():
            self._statement_actions.compose(self._selected()[0], amending=True)

    def _switch(self, enabled: bool) -> None:
        self._study.send(set_enabled(self._selected(), enabled))

    def _remove(self) -> None:
        if self.remove.isEnabled():
            self._study.send(Edit(remove=self._selected()))
            self._focus.select()

    def _mark(self, fact: bool) -> None:
        self._study.send(mark_as_facts(self._selected(), fact))


def _entry(report: StatementReport, schema: Schema) -> Entry:
    statement, status = report.statement, report.status
    sign, colour = _SIGNS[status]
    if status is Status.UNCHECKED and any(map(is_supported_link, report.verdicts)):
        sign, colour = _PARTLY_SUPPORTED
    reason = report.standing
    is_fact = statement.fact and reason != Status.TENSION.value
    detail = f"Fact; {reason}" if is_fact else reason[0].upper() + reason[1:]
    detail += statement.note and f"\nNote: {shorten(statement.note, 200)}"
    tip, idle = shorten(format_statement(statement), 600), status in _IDLE
    title = describe(statement, schema)
    return Entry(title, detail, tip, sign, colour, idle=idle, key=meaning(statement))
