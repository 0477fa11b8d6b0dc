"""The end of a refinement: what changed, and how the old and the refined model predict."""

from PySide6.QtCore import Signal

from bandoler_gui.study.inquiries.refinement import Refinement, WhatChanged
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.queries.query_runner import Query, QueryRunner
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, button, label
from bandoler_gui.ui.widgets.layouts import Panel, column, row

_FIRST_TABLES = 3


class RefinementSummary(Panel):
    """A card that appears once a model's last row is learned, and follows every later answer."""

    # Its height has changed.
    changed = Signal()

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__("card")
        self._study = study
        self.refinement: Refinement | None = None
        self._is_asking = self._shows_all = False
        self.runner = QueryRunner(study)
        self.message, self.tables, self.notes = TextLabel(), TextLabel("muted"), TextLabel("muted")
        self.more = button("", self._toggle, "link")
        title = label("What changed", "heading")
        parts = (title, self.runner, self.message, self.tables, row(self.more, None), self.notes)
        self.setLayout(column(*parts, margin=10, spacing=10))
        self.runner.failed.connect(lambda: self._show(None))
        study.replaced.connect(self._stop)
        study.changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        is_due = bool(snapshot and snapshot.model and snapshot.finished and snapshot.rows)
        if not (is_due and self._study.editable):
            self._stop()
        elif not self._is_asking:
            self._is_asking = True
            self._show(None)
            self.show()
            doing = "Trying both models on unseen rows"
            self.runner.run(Query(doing, self._show, WhatChanged(), depends_on=_moment))

    def _stop(self) -> None:
        if self._is_asking:
            self._is_asking = False
            self.runner.stop()
            self.hide()
            self._show(None)

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self._show(self.refinement)

    def _show(self, refinement: Refinement | None) -> None:
        self.refinement = refinement
        tables = refinement.tables if refinement else ()
        self.message.say(*(_paragraphs(refinement) if refinement else ()))
        shown = tables if self._shows_all else tables[:_FIRST_TABLES]
        self.tables.say(*(table.sentence for table in shown))
        self.more.setText("Fewer" if self._shows_all else f"All {len(tables):,} tables")
        self.more.setVisible(len(tables) > _FIRST_TABLES)
        self.notes.say(*(refinement.notes if refinement else ()))
        self.changed.emit()


def _paragraphs(refinement: Refinement) -> list[str]:
    """Its message, with the sentence on unseen rows set apart."""
    held_out, message = refinement.held_out, refinement.message
    parts = message.partition(held_out.sentence) if held_out else (message,)
    return [part.strip() for part in parts]


def _moment(snapshot: Snapshot) -> object:
    """Every command leaves a mark on the timeline."""
    return snapshot.rows, len(snapshot.marks), snapshot.edition
