"""The inspector's page for one variable: its form, and its chart or its table."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from bandoler_gui.study.inquiries.relation import form_in_words
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.modelling.model_actions import ModelActions
from bandoler_gui.ui.queries.cpt_page import CptPage
from bandoler_gui.ui.queries.query_runner import QueryRunner
from bandoler_gui.ui.queries.query_widgets import NameBox
from bandoler_gui.ui.queries.relation_view import RelationView
from bandoler_gui.ui.widgets.controls import TextLabel, configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row
from bandoler_gui.ui.widgets.text import shorten

_CHART, _TABLE = range(2)
# The dialog has the whole of it.
_LONGEST_COMMENT = 200


class VariablePage(QWidget):
    """A page that shows how a variable depends on its parents.

    It opens on the chart if a number is involved, and otherwise on the table, until the user picks.
    """

    enlarging_wanted = Signal()

    def __init__(self, actions: ModelActions, runner: QueryRunner) -> None:
        super().__init__()
        self._study = study = actions.study
        self._actions, self._runner = actions, runner
        self._name: str | None = None
        self._picked: int | None = None
        self.heading, self.form = label(look="heading"), TextLabel("muted")
        self.comment = TextLabel("muted")
        tip = "Rename it, or change its states or cuts."
        self.edit = side_button("Edit…", self._edit, "link", tip)
        self.enlarge = side_button("Enlarge", self.enlarging_wanted.emit, "link")
        self.views = configure(QTabBar(expanding=False, usesScrollButtons=False), "Chart or table")
        self.views.addTab("Chart")
        self.views.addTab("Table")
        self.parent_box = NameBox("Parent to draw it against", "")
        self._against = group(
            row(label("against", wrap=False), Stretch(self.parent_box), margin=(0, 0, 0, 4))
        )
        self._choices = group(row(self.views, Stretch(self._against), None))
        self.relation, self.cpt = RelationView(study), CptPage(actions, runner)
        title = row(Stretch(self.heading), self.edit, self.enlarge, spacing=12)
        views = (Stretch(self.relation), Stretch(self.cpt))
        about = (title, self.comment, self.form)
        self.setLayout(column(*about, self._choices, *views, None, spacing=6))
        self.views.currentChanged.connect(self._pick)
        self.parent_box.picked.connect(self.follow)
        study.replaced.connect(self._forget_pick)

    def ask(self, name: str | None) -> None:
        self._name = name
        self.parent_box.offer(())
        self._show(is_new=True)

    def follow(self) -> None:
        self._show(is_new=False)

    def start_typing(self) -> None:
        self._pick(_TABLE)
        self.cpt.start_typing()

    def _edit(self) -> None:
        if self._name is not None:
            self._actions.edit_variable(self._name)

    def _show(self, *, is_new: bool) -> None:
        snapshot, name = self._study.snapshot, self._name
        if snapshot is None:
            return
        own = snapshot.network.annotation(name or "")
        self.heading.setText(own.heading(name) if name else "Probabilities and arcs")
        self.comment.say(shorten(own.comment.strip(), _LONGEST_COMMENT))
        self.edit.setVisible(self._actions.can_edit(name))
        arcs = [arc for arc in snapshot.arcs if arc.child == name and self._study.has_rows]
        self.form.say(form_in_words(snapshot.network, name) if name and arcs else "")
        self.parent_box.offer(arc.parent for arc in arcs)
        if arcs and self.parent_box.name is None:
            self.parent_box.choose(max(arcs, key=lambda arc: arc.strength).parent)
        view = _TABLE
        if name and arcs:
            view = _usual_view(snapshot, name) if self._picked is None else self._picked
        with QSignalBlocker(self.views):
            self.views.setCurrentIndex(view)
        self._choices.setVisible(bool(arcs))
        self._against.setVisible(view == _CHART)
        parent = self.parent_box.name
        self.relation.show_arc((parent, name) if view == _CHART and parent and name else None)
        if view == _CHART:
            self._runner.stop()
        elif is_new or self.cpt.isHidden():
            self.cpt.show()
            self.cpt.ask(name)
        else:
            self.cpt.follow()
        self.cpt.setVisible(view == _TABLE)
        self.enlarge.setVisible(self.cpt.table.isVisibleTo(self))

    def _pick(self, view: int) -> None:
        self._picked = view
        self.follow()

    def _forget_pick(self) -> None:
        self._picked = None


def _usual_view(snapshot: Snapshot, name: str) -> int:
    network = snapshot.network
    child = network.index(name)
    family = (network.names[member] for member in (child, *network.dag.parents[child]))
    has_number = any(snapshot.schema.column(member).cuts for member in family)
    return _CHART if has_number or child in network.large else _TABLE
