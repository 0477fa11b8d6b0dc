"""The slider that hides the weakest arcs."""

from bisect import bisect_left
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.canvas.view import NetworkView
from bandoler_gui.ui.widgets.controls import configure, label
from bandoler_gui.ui.widgets.layouts import Stretch, row

_TITLE = "Hide weak arcs"
_TIP = """\
Each step hides the next weakest arc from view, and from pictures. The network keeps them all.
Arcs that are required, disputed or selected always show."""


class StrengthSlider(QWidget):
    """A slider with a step for each arc, weakest first, and the count of those that it hides.

    What it sets is a strength, so an arc that more rows make stronger comes back.
    """

    def __init__(self, view: NetworkView) -> None:
        super().__init__()
        self._view = view
        # The distinct strengths of the arcs that may be hidden, ascending.
        self._strengths: list[float] = []
        self.slider = configure(QSlider(Qt.Orientation.Horizontal), _TITLE, tip=_TIP)
        self.slider.setFixedWidth(110)
        self.slider.setMaximum(0)
        self.count = label(look="heading", wrap=False)
        self.count.setMinimumWidth(1)
        title = label(_TITLE, "muted", wrap=False)
        self.setLayout(row(title, self.slider, Stretch(self.count), margin=(8, 0, 4, 0)))
        self.slider.valueChanged.connect(self._hide)
        view.network.restyled.connect(self._follow)

    def step(self, steps: int) -> None:
        """Hide so many more arcs, or fewer if negative."""
        if self.slider.isEnabled():
            self.slider.setValue(self.slider.value() + steps)

    def _hide(self, steps: int) -> None:
        between = [(weaker + stronger) / 2 for weaker, stronger in pairwise(self._strengths)]
        above_all = 1.01 * max(self._strengths, default=0) + 1e-9
        self._view.hide_weaker_than([0.0, *between, above_all][steps])

    def _follow(self) -> None:
        scene = self._view.network
        arcs, hidden = [it for it in scene.strokes if it.in_network], scene.hidden
        self._strengths = sorted({it.strength for it in (*arcs, *hidden) if it.is_plain})
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(self._strengths))
            self.slider.setPageStep(max(len(self._strengths) // 10, 1))
            self.slider.setValue(bisect_left(self._strengths, scene.least_strength))
        # The arcs of a network file, or of an earlier moment, have no strength.
        self.slider.setEnabled(any(self._strengths))
        text = f"{len(hidden):,} of {counted(len(arcs) + len(hidden), 'arc')} hidden"
        self.count.setText(text if self.slider.value() else "")
        self.slider.setAccessibleDescription(text)
