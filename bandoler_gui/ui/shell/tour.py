"""A short guided tour: a card beside each part of the window in turn. It blocks nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.shell.toolbar import Toolbar
from bandoler_gui.ui.shell.workspace import Workspace
from bandoler_gui.ui.widgets.controls import button, label
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, column, row

_WIDTH = 330
_NARROWEST = 280
_GAP = 10
_FOLLOW_MS = 100


@dataclass(frozen=True)
class _Stop:
    part: QWidget
    title: str
    text: str


class Tour(Panel):
    """The card of the guided tour, with a ring round the part that it describes."""

    def __init__(
        self, window: QWidget, workspace: Workspace, toolbar: Toolbar, ended: Callable[[], object]
    ) -> None:
        super().__init__("notice", window)
        self._window = window
        self._workspace = workspace
        self._ended = ended
        self._place = 0
        self.stops = (
            _Stop(
                workspace.canvas,
                "The network grows as rows are read",
                "An arc means that one variable depends directly on another. A wider arc is "
                "stronger, and a fainter one less sure. A plus raises, and a minus lowers. Click "
                "an arc to see its relation drawn, or a variable to follow its arcs.",
            ),
            _Stop(
                workspace.knowledge,
                "Say what you know",
                "Your statements are listed here, each with how it stands with the data. To add "
                "one, drag a cause onto its effect, right-click an arc, or choose New statement.",
            ),
            _Stop(
                workspace.inbox,
                "Settle differences",
                "When the data contradict a statement, learning pauses and the evidence appears "
                "here. You decide whom to trust, and can undo the decision.",
            ),
            _Stop(
                toolbar.learn,
                "Go on at your own pace",
                "Learn plays the rows, and pauses them. Step takes a few, and To end takes all. "
                "You can add knowledge at any time, even after the last row.",
            ),
            _Stop(
                toolbar.export,
                "Take it with you",
                "Export the network for GeNIe, Hugin, Netica or bnlearn, or as a picture. "
                "The Help menu repeats this tour, and lists the keys.",
            ),
        )
        self.title, self.text = label(look="heading"), label()
        self._count = label(look="muted", wrap=False)
        self.skip = button("End the tour", self.end, "link")
        self.back = button("Back", lambda: self._go_to(self._place - 1))
        self.next = button("Next", lambda: self._go_to(self._place + 1), "primary")
        for each in (self.skip, self.back, self.next):
            each.setAutoDefault(True)
        buttons = row(self.skip, None, self.back, self.next)
        self.setLayout(column(row(Stretch(self.title), self._count), self.text, buttons, margin=14))
        self._ring = Panel("ring", window)
        self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        # The part may move for many reasons: a dock, a prompt, the window's size.
        self._timer = QTimer(self, interval=_FOLLOW_MS)
        self._timer.timeout.connect(self._follow)
        self.hide()
        self._ring.hide()

    def begin(self) -> None:
        self._go_to(0)
        self._timer.start()
        self.next.setFocus()

    def end(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._ended()
            self._workspace.canvas.setFocus()
        self.hide()
        self._ring.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.end()
        else:
            super().keyPressEvent(event)

    def _go_to(self, place: int) -> None:
        if place == len(self.stops):
            self.end()
            return
        self._place, stop = place, self.stops[place]
        self._workspace.reveal(stop.part)
        self.title.setText(stop.title)
        self.text.setText(stop.text)
        self.setAccessibleName(f"{stop.title}. {stop.text}")
        self._count.setText(f"{place + 1} of {len(self.stops)}")
        self.back.setVisible(place > 0)
        self.next.setText("Next" if place + 1 < len(self.stops) else "Done")
        for each in (self._ring, self):
            each.show()
            each.raise_()
        self._follow()

    def _follow(self) -> None:
        part = self.stops[self._place].part
        area = QRect(part.mapTo(self._window, QPoint()), part.size())
        self._ring.setGeometry(area)
        self._ring.setVisible(part.isVisible())
        self.setGeometry(self._place_by(area))

    def _place_by(self, area: QRect) -> QRect:
        room = self._window.rect().adjusted(_GAP, _GAP, -_GAP, -_GAP)
        height = self.heightForWidth(_WIDTH)
        top = min(area.top() + _GAP, room.bottom() - height)
        beside = [
            QRect(x, top, _WIDTH, height)
            for x in (area.right() + _GAP, area.left() - _GAP - _WIDTH)
        ]
        below = QRect(min(area.left(), room.right() - _WIDTH), area.bottom() + _GAP, _WIDTH, height)
        places = [below] if area.height() < height else beside
        # The last resort narrows to the panels at the side, and so keeps off the timeline.
        width = min(max(room.right() - area.right() - _GAP, _NARROWEST), _WIDTH)
        corner = QRect(0, 0, width, self.heightForWidth(width))
        corner.moveBottomRight(room.bottomRight())
        return next(filter(room.contains, places), corner)
