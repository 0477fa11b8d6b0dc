"""The single-arc changes that would lower the score least."""

from PySide6.QtWidgets import QCheckBox

from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.study.inquiries.edits import NextEdit, NextEdits
from bandoler_gui.ui.queries.query_runner import Query, everything
from bandoler_gui.ui.queries.query_widgets import PathHighlighter, SidePanel
from bandoler_gui.ui.state.edits import restate
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, button, label
from bandoler_gui.ui.widgets.entry_list import Entry, EntryList
from bandoler_gui.ui.widgets.layouts import Stretch, group, row
from bandoler_gui.ui.widgets.text import rich

_COUNT = 15


class EditsPanel(SidePanel):
    """The panel that ranks the next best edits, each of which can be applied or blocked."""

    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(study, focus)
        self._highlighter = PathHighlighter(focus)
        self._around: str | None = None
        self.edits: tuple[NextEdit, ...] = ()
        self.advice = TextLabel("muted")
        self.nearby = QCheckBox("Only those at the selected variable")
        self.list = EntryList("Next best edits", boxed=True)
        self.apply = button("Apply", lambda: self._add_statement(blocking=False))
        self.block = button("Block", lambda: self._add_statement(blocking=True))
        self._buttons = group(row(self.apply, self.block, None))
        heading = label("Next best edits", "heading")
        self.fill(heading, self.advice, self.nearby, Stretch(self.list), self._buttons)
        self.nearby.toggled.connect(lambda _: self._take_selection())
        self.list.itemSelectionChanged.connect(self._show_choice)
        self.runner.failed.connect(lambda: self._show(None))
        focus.changed.connect(self._take_selection)
        self._study.opened.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        self._around = self._centre()
        self._show(None)
        if self.in_sight and self._study.has_rows:
            inquiry = NextEdits(_COUNT, self._around)
            self.runner.run(Query("Ranking the edits", self._show, inquiry, depends_on=everything))
        else:
            self.runner.stop()

    def _centre(self) -> str | None:
        return self._focus.names[-1] if self._focus.names and self.nearby.isChecked() else None

    def _take_selection(self) -> None:
        if self._centre() != self._around:
            self.refresh()

    def _show(self, edits: tuple[NextEdit, ...] | None) -> None:
        self.edits, snapshot = edits or (), self._study.snapshot
        self.list.show_entries([Entry(edit.title, edit.sentence) for edit in self.edits])
        self._buttons.setVisible(bool(edits))
        if edits or edits is None:
            advice = "The changes that the data mind least. Choose one to apply or block it."
        elif snapshot and snapshot.rows:
            advice = "Your statements leave no single change to make here."
        else:
            advice = "Learn from some rows (F5), and the nearest changes are ranked here."
        self.advice.say(advice)
        self._show_choice()

    @property
    def _chosen(self) -> NextEdit | None:
        return None if self.list.chosen is None else self.edits[self.list.chosen]

    def _show_choice(self) -> None:
        edit = self._chosen
        self._highlighter.light([(edit.parent, edit.child)] if edit else [])
        self.apply.setEnabled(edit is not None)
        self.block.setEnabled(edit is not None)
        self.apply.setToolTip(_tip(edit.apply) if edit else "")
        self.block.setToolTip(_tip(edit.block) if edit else "")

    def _add_statement(self, *, blocking: bool) -> None:
        if (edit := self._chosen) and self._study.has_rows:
            self._study.send(restate(self._study.knowledge, edit.block if blocking else edit.apply))
            self.list.setFocus()


def _tip(statement: Statement) -> str:
    return rich(f"Adds the statement: {describe(statement)}")
