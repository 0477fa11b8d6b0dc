"""Sets the network on show against an earlier one, a file's, or that of the data alone."""

from enum import Enum
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from bandoler_gui.network.structural_difference import Difference
from bandoler_gui.study.inquiries import comparing
from bandoler_gui.study.project.on_disk import PROJECT_EXTENSION
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.workers import PollCancel
from bandoler_gui.ui.queries.query_runner import Query, everything, structure
from bandoler_gui.ui.queries.query_widgets import NameBox, SidePanel
from bandoler_gui.ui.queries.scrubber import nearest_moment
from bandoler_gui.ui.state.displays import Overlay, Past
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, button, configure, label
from bandoler_gui.ui.widgets.entry_list import Entry, EntryList
from bandoler_gui.ui.widgets.file_dialogs import NETWORKS, ask_to_read
from bandoler_gui.ui.widgets.layouts import Stretch, group, row

_FILES = NETWORKS.replace("Networks (", f"Networks and projects (*{PROJECT_EXTENSION} ")
_ADVICE = "Choose one. The arcs that differ are marked on the network, and listed here."


class Reference(Enum):
    """What the network is compared with. The value is its text in the panel."""

    NOTHING = "Nothing"
    MOMENT = "An earlier moment"
    FILE = "A reference network file"
    DATA = "The data alone, without my knowledge"


class ComparePanel(SidePanel):
    """The panel that lists the arcs in which two networks differ, and marks them on the canvas.

    A comparison lasts while the panel is behind others, since the canvas shows it.
    """

    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(study, focus)
        self.reference = Reference.NOTHING
        self.difference: Difference | None = None
        self._title, self._earlier = "", 0
        self._past: Past | None = None
        self._overlay: Overlay | None = None
        self._pairs: list[tuple[str, str]] = []
        self.kind = NameBox("Compare with", "")
        self.moment = configure(QSlider(Qt.Orientation.Horizontal), "The earlier moment")
        self._row = label(wrap=False)
        self._moments = group(row(self.moment, self._row))
        self._other_file = button("Choose another file…", self._choose_file, "link")
        self.advice, self.answer = TextLabel("muted"), TextLabel()
        self.list = EntryList("Differences", boxed=True)
        choices = (label("Compare with", "heading"), self.kind, self._moments, self._other_file)
        self.fill(*choices, self.answer, self.advice, Stretch(self.list))
        self.kind.picked.connect(lambda: self.compare_with(Reference(self.kind.name)))
        self.moment.valueChanged.connect(self._move_moment)
        self.list.itemSelectionChanged.connect(self._seek)
        self.runner.failed.connect(lambda: self._show(None))
        self._study.replaced.connect(lambda: self.compare_with(Reference.NOTHING))
        self._study.changed.connect(self._show_controls)
        focus.redisplayed.connect(self._follow_canvas)

    def refresh(self) -> None:
        self._show_controls()

    def compare_with(self, reference: Reference) -> None:
        if reference is Reference.FILE:
            self._show_controls()
            self._choose_file()
            return
        self._begin(reference)
        if reference is Reference.DATA:
            self._title = "the data alone"
            doing, inquiry = "Learning without your statements", comparing.CompareWithData()
            query = Query(doing, self._show, inquiry, depends_on=everything, while_learning=False)
            self.runner.run(query)
        elif reference is Reference.MOMENT:
            # From a moment that was scrubbed to, the present is what the expert wants to see.
            history = self._study.snapshot.history if self._study.snapshot else ()
            middle = history[(len(history) - 1) // 2].rows if history else 0
            self._earlier = self._focus.past.rows if self._focus.past else middle
            self._focus.show_past(None)
            self._compare_moments()

    def compare_with_file(self, path: Path) -> None:
        def compare(snapshot: Snapshot, _: PollCancel) -> Difference:
            return comparing.compare_with_file(snapshot, path)

        self._begin(Reference.FILE)
        self._title = path.name
        doing, inquiry = f"Reading {path.name}", comparing.CompareWithFile(path)
        self.runner.run(Query(doing, self._show, inquiry, locally=compare, depends_on=structure))

    def _choose_file(self) -> None:
        ask_to_read(self.window(), "Compare with a network", _FILES, self.compare_with_file)

    def _begin(self, reference: Reference) -> None:
        self.reference = reference
        self.runner.stop()
        self._show(None)
        if reference in (Reference.FILE, Reference.DATA):
            self._focus.show_past(None)

    def _move_moment(self, place: int) -> None:
        snapshot = self._study.snapshot
        if self.reference is Reference.MOMENT and snapshot and place < len(snapshot.history):
            self._earlier = snapshot.history[place].rows
            self._compare_moments()

    def _compare_moments(self) -> None:
        earlier, later = self._earlier, self._focus.past

        def compared(snapshot: Snapshot, _: PollCancel) -> Difference | None:
            if not snapshot.history:
                return None
            shown = nearest_moment(snapshot, later.rows) if later else None
            return comparing.compare_moments(snapshot, nearest_moment(snapshot, earlier), shown)

        self._show_controls()
        self.runner.run(Query("Comparing", self._show, locally=compared, depends_on=everything))

    def _follow_canvas(self) -> None:
        """End the comparison on Esc in the canvas, and take the later moment from the timeline."""
        past, self._past = self._past, self._focus.past
        if self._overlay and self._focus.overlay is None:
            self._begin(Reference.NOTHING)
        elif self._past == past:
            return
        elif self.reference is Reference.MOMENT:
            self._compare_moments()
        elif self._past and self.reference in (Reference.FILE, Reference.DATA):
            self._begin(Reference.NOTHING)

    def _show_controls(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        kinds = Reference if snapshot.has_table else (Reference.NOTHING, Reference.FILE)
        self.kind.offer(kind.value for kind in kinds)
        if not self.kind.view().isVisible():
            self.kind.choose(self.reference.value)
        self._other_file.setVisible(self.reference is Reference.FILE)
        timed = self.reference is Reference.MOMENT and bool(snapshot.history)
        self._moments.setVisible(timed)
        if timed:
            place = nearest_moment(snapshot, self._earlier)
            with QSignalBlocker(self.moment):
                self.moment.setMaximum(len(snapshot.history) - 1)
                self.moment.setValue(place)
            self._row.setText(f"Row {snapshot.history[place].rows:,}")
            self._title = f"the network at row {snapshot.history[place].rows:,}"

    def _show(self, found: Difference | None) -> None:
        self.difference, snapshot = found, self._study.snapshot
        self._show_controls()
        self.answer.say(found.sentence if found else "")
        self.advice.say(self._advice())
        drawn = self._past.drawn_in(snapshot) if self._past and snapshot else snapshot
        remarks = _remarks(found, self.reference, drawn) if found and drawn else {}
        self._pairs = list(remarks)
        self.list.show_entries([Entry(" → ".join(pair), text) for pair, text in remarks.items()])
        before = self._overlay
        self._overlay = _overlay(found, self._title, snapshot) if found and snapshot else None
        if self._overlay or before:
            self._focus.show_overlay(self._overlay)

    def _advice(self) -> str:
        if self.reference is Reference.MOMENT and not self.difference:
            return "There are moments to compare once some rows have been learned (F5)."
        if self.reference is Reference.MOMENT:
            return "The timeline's slider chooses the other moment."
        if self.reference is Reference.DATA and self._study.can_learn:
            return "It is worked out again whenever learning rests."
        return _ADVICE if self.reference is Reference.NOTHING else ""

    def _seek(self) -> None:
        if self.list.chosen is not None:
            self._focus.seek(*self._pairs[self.list.chosen])


_REMARKS = {
    Reference.MOMENT: ("Missing: only at that moment", "Extra: not at that moment"),
    Reference.FILE: ("Missing: only in the file", "Extra: not in the file"),
    Reference.DATA: ("Missing: only without your statements", "Extra: only with your statements"),
}


def _remarks(found: Difference, kind: Reference, now: Snapshot) -> dict[tuple[str, str], str]:
    missing, extra = _REMARKS[kind]
    undecided = {(arc.parent, arc.child) for arc in now.arcs if arc.undecided}
    remarks = dict.fromkeys(found.missing, missing) | dict.fromkeys(found.extra, extra)
    for pair in found.reversed:
        remarks[pair] = "Reversed" + ", but undecided here, so not marked" * (pair in undecided)
    return remarks


def _overlay(found: Difference, title: str, now: Snapshot) -> Overlay:
    """The other network's arcs, plus ours at variables that it lacks, which are not extra."""
    spared = (pair for pair in now.network.arcs if not set(pair).isdisjoint(found.only_here))
    turned = (pair[::-1] for pair in found.reversed)
    return Overlay(title, frozenset([*found.shared, *found.missing, *turned, *spared]))
