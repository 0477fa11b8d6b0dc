"""The timeline's slider, which puts an earlier network on the canvas."""

from bisect import bisect_left

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from bandoler_gui.study.inquiries.comparing import graph_at
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.state.actions import Actions
from bandoler_gui.ui.state.displays import Past
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import configure, label, menu_link
from bandoler_gui.ui.widgets.layouts import row

_COMPARISONS = ("compare_moment", "compare_file", "compare_data")


class Scrubber(QWidget):
    """A slider over the study's history, with a menu of comparisons."""

    def __init__(self, study: RemoteStudy, focus: Focus, actions: Actions) -> None:
        super().__init__()
        self._study, self._focus = study, focus
        tip = "Drag back, or click a chart, to see an earlier network."
        self.slider = configure(QSlider(Qt.Orientation.Horizontal), "Moment on show", tip=tip)
        self.moment = label(wrap=False)
        self.moment.setMinimumWidth(self.fontMetrics().horizontalAdvance("Row 0,000,000"))
        menu = QMenu(self)
        menu.addActions([actions[name] for name in _COMPARISONS])
        title = label("Look back", "muted", wrap=False)
        self.setLayout(row(title, self.slider, self.moment, menu_link("Compare…", menu)))
        self.slider.valueChanged.connect(self._go_to)
        study.changed.connect(self._follow)
        focus.redisplayed.connect(self._follow)

    def go_to_row(self, rows: float) -> None:
        if (snapshot := self._study.snapshot) and snapshot.history:
            self._go_to(nearest_moment(snapshot, rows))

    def _go_to(self, place: int) -> None:
        if snapshot := self._study.snapshot:
            # The last moment stands for the present.
            past = None
            if place < len(snapshot.history) - 1:
                past = Past(snapshot.history[place].rows, graph_at(snapshot, place).arcs)
            self._focus.show_past(past)

    def _follow(self) -> None:
        snapshot, past = self._study.snapshot, self._focus.past
        last = max(len(snapshot.history) - 1, 0) if snapshot else 0
        self.moment.setText(f"Row {past.rows:,}" if past else "Now")
        self.slider.setEnabled(last > 0)
        # New moments must not pull the handle from under the hand.
        if not self.slider.isSliderDown():
            end = max(last, 1)
            place = nearest_moment(snapshot, past.rows) if snapshot and past and last else end
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(end)
                self.slider.setPageStep(max(last // 10, 1))
                self.slider.setValue(place)


def nearest_moment(snapshot: Snapshot, rows: float) -> int:
    """The index of the moment nearest to a row count, in a history that is not empty.

    Moments are found by their rows, since a long history is thinned as it grows.
    """
    history = snapshot.history
    after = min(bisect_left(history, rows, key=lambda moment: moment.rows), len(history) - 1)
    return min((after, max(after - 1, 0)), key=lambda place: abs(history[place].rows - rows))
