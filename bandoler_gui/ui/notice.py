"""The one message that floats over the window without blocking it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from bandoler_gui.errors import BandolerError
from bandoler_gui.ui.icons import icon
from bandoler_gui.ui.text import label
from bandoler_gui.ui.widgets import Panel, button, row, set_look, tool_button

_MAX_WIDTH = 680
_MAX_LINES = 14
_READING_MS = 4000
_MS_PER_LETTER = 50


class Notice(Panel):
    """News leaves by itself. A warning stays until it is dismissed or replaced."""

    def __init__(self, host: QWidget) -> None:
        super().__init__("notice", host)
        self._host = host
        self._on_offer: Callable[[], object] | None = None
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", lambda: self._on_offer and self._on_offer())
        dismiss = QAction(icon("dismiss"), "Dismiss", self)
        dismiss.triggered.connect(self.hide)
        layout = row(self.message, self.offer, tool_button(dismiss), margin=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        host.installEventFilter(self)
        self.hide()

    def tell(self, text: str) -> None:
        self._present(text, "notice", None)
        self._timer.start(_READING_MS + _MS_PER_LETTER * len(text))

    def warn(
        self, problem: str | BandolerError, offer: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        self._timer.stop()
        self._present(str(problem), "alert notice", offer)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _present(
        self, text: str, look: str, offer: tuple[str, Callable[[], object]] | None
    ) -> None:
        lines = text.splitlines()
        if len(lines) > _MAX_LINES:
            lines[_MAX_LINES - 1 :] = [f"… and {len(lines) - _MAX_LINES + 1} more lines"]
        self.message.setText("\n".join(lines))
        offer_text, self._on_offer = offer or ("", None)
        self.offer.setText(offer_text)
        self.offer.setVisible(offer is not None)
        set_look(self, look)
        self.show()
        self.raise_()
        self._place()

    def _place(self) -> None:
        width = min(_MAX_WIDTH, self._host.width() - 40)
        height = self.heightForWidth(width)
        left = (self._host.width() - width) // 2
        self.setGeometry(left, self._host.height() - height - 20, width, height)
