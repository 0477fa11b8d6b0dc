"""The field in which a variable is named, in its own place on the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from bandoler_gui.ui.canvas.camera import Camera
from bandoler_gui.ui.widgets.controls import configure

_LEAST_WIDTH = 130


class NameEditor(QLineEdit):
    """A line of text over the canvas. Enter or a click elsewhere takes it, and Esc drops it."""

    def __init__(self, view: Camera) -> None:
        super().__init__(view)
        configure(self, "Name of the variable", look="entry")
        self._view = view
        self._centre = QPointF()
        self._entered: Callable[[str], object] | None = None
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.textChanged.connect(self._place)
        view.moved.connect(self._place)
        self.hide()

    def begin(self, centre: QPointF, text: str, entered: Callable[[str], object]) -> None:
        """Show the text at a point of the scene, ready to be typed over."""
        self.commit()
        self._centre, self._entered = centre, entered
        self.setText(text)
        self._place()
        self.selectAll()
        self.show()
        self.setFocus()
        self._view.viewport().update()

    def commit(self) -> None:
        entered, text = self._entered, self.text().strip()
        self.cancel()
        if entered and text:
            entered(text)

    def cancel(self) -> None:
        self._entered = None
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        self._view.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()
        else:
            super().keyPressEvent(event)
        # No key may go on to the canvas, where the arrows move the selection.
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        away = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
        if event.reason() not in away:
            self.commit()

    def _place(self) -> None:
        room, centre = self._view.rect(), self._view.mapFromScene(self._centre)
        wanted = max(self.fontMetrics().horizontalAdvance(self.text()) + 30, _LEAST_WIDTH)
        width, height = min(wanted, room.width()), self.sizeHint().height()
        left = min(max(centre.x() - width // 2, 0), room.width() - width)
        top = min(max(centre.y() - height // 2, 0), room.height() - height)
        self.setGeometry(left, top, width, height)
