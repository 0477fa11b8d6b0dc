"""A relation's chart, with its choices and its key."""

from PySide6.QtWidgets import QWidget

from bandoler_gui.study.inquiries.relation import Relation, RelationOf
from bandoler_gui.ui.queries.query_runner import Query, QueryRunner, everything
from bandoler_gui.ui.queries.query_widgets import NameBox, states_of
from bandoler_gui.ui.queries.relation_chart import RelationChart
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, label, tick_box
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row

_ADJUSTING = """\
Takes out of the dots what the variable's other parents explain, so that they show this arc alone.
Without it, the dots are as they were measured."""


class RelationView(QWidget):
    """A widget that draws how a child depends on a parent, and follows the learning."""

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study, self.runner = study, QueryRunner(study)
        self._arc: tuple[str, str] | None = None
        self.chart, self.key = RelationChart(), TextLabel("muted")
        self.state = NameBox("State whose chance is drawn", "")
        self._states = group(row(label("Chance of", wrap=False), Stretch(self.state)))
        self.adjusted = tick_box("Allow for its other parents", True, _ADJUSTING)
        parts = (self._states, Stretch(self.chart), self.adjusted, self.key, self.runner)
        self.setLayout(column(*parts, spacing=6))
        self.state.picked.connect(self._ask)
        self.adjusted.toggled.connect(self._ask)
        self.runner.failed.connect(self._clear_answer)
        study.replaced.connect(self.show_arc)
        self.hide()

    def show_arc(self, arc: tuple[str, str] | None = None) -> None:
        """Draw the relation along an arc. None hides the widget."""
        if arc == self._arc:
            return
        if not (arc and self._arc and arc[1] == self._arc[1]):
            self.state.offer(())
            self._states.hide()
            self.adjusted.hide()
        self._arc = arc
        self.setVisible(arc is not None)
        self._clear_answer()
        self._ask()

    def _ask(self) -> None:
        self.runner.stop()
        if self._arc:
            inquiry = RelationOf(*self._arc, self.state.name, self.adjusted.isChecked())
            self.runner.run(Query("Drawing", self._show, inquiry, depends_on=everything))

    def _show(self, relation: Relation) -> None:
        self.chart.show_relation(relation)
        self.key.say(relation.sentence)
        self.adjusted.setVisible(bool(relation.other_parents))
        states = states_of(self._study.snapshot, relation.child) if relation.child_states else ()
        # Of two states, one's chance tells the other's.
        self._states.setVisible(len(states) > 2)
        self.state.offer(states)
        self.state.choose(next(iter(relation.child_states), None))

    def _clear_answer(self) -> None:
        self.chart.show_relation(None)
        self.key.say()
