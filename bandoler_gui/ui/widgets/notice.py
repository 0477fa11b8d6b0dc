"""The one message that floats over the window without blocking it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.widgets.controls import button, dismiss_button, label, set_look
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, column, group, row, scroll_area
from bandoler_gui.ui.widgets.offers import Offer, Offers
from bandoler_gui.ui.widgets.text import shorten

_MAX_WIDTH = 680
_MARGIN = 12
# For the gap beside the text, and a scroll bar.
_SPARE = 20
_MAX_LETTERS = 20_000
_READING_MS = 4000
_MS_PER_LETTER = 50
_Button = tuple[str, Callable[[], object]]


class Notice(Panel):
    """A message that floats over the window, until it times out, is dismissed or is replaced."""

    def __init__(self, host: QWidget) -> None:
        super().__init__("notice", host)
        self._host = host
        self._on_offer: Callable[[], object] | None = None
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", lambda: self._on_offer and self._on_offer())
        self.offers = Offers()
        self._lines = column(row(Stretch(self.message), self.offer), self.offers)
        self._body = group(self._lines, "clear")
        self._dismiss = dismiss_button("Dismiss", self.hide)
        area = scroll_area(self._body, "clear")
        area.viewport().setAutoFillBackground(False)
        self.setLayout(row(area, column(self._dismiss, None), margin=_MARGIN))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        host.installEventFilter(self)
        self._body.installEventFilter(self)
        self.hide()

    def tell(self, text: str, notes: Sequence[str] = ()) -> None:
        """Show news, which leaves by itself unless it has notes to be read."""
        self._present("\n".join([text, *notes]), "notice")
        if not notes:
            self._timer.start(_READING_MS + _MS_PER_LETTER * len(text))

    def ask(self, text: str, offers: Sequence[Offer] = (), offer: _Button | None = None) -> None:
        """Show a message that stays, with buttons that act on it."""
        self._present(text, "notice", offer, offers)

    def warn(
        self,
        problem: str | BandolerError,
        offer: _Button | None = None,
        offers: Sequence[Offer] = (),
    ) -> None:
        """Show a problem, which stays."""
        self._present(str(problem), "alert notice", offer, offers)

    def take_focus(self) -> None:
        """Move the keyboard focus to the message, if there is one."""
        buttons = [each for each in self.findChildren(QAbstractButton) if each.isVisible()]
        if buttons:
            self._timer.stop()
            min(buttons, key=lambda each: each is self._dismiss).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The body's true height is known only once its new lines have been laid out.
        cause = QEvent.Type.Resize if watched is self._host else QEvent.Type.LayoutRequest
        if event.type() == cause:
            self._place()
        return False

    def _present(
        self, text: str, look: str, offer: _Button | None = None, offers: Sequence[Offer] = ()
    ) -> None:
        self._timer.stop()
        self.message.setText(shorten(text, _MAX_LETTERS))
        offer_text, self._on_offer = offer or ("", None)
        self.offer.setText(offer_text)
        self.offer.setVisible(offer is not None)
        self.offers.show_offers(offers)
        set_look(self, look)
        self.show()
        # On first showing, the area resizes the body without telling the body's layout.
        self._lines.invalidate()
        self.raise_()
        self._place()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.message.text()))

    def _place(self) -> None:
        width, side = min(_MAX_WIDTH, self._host.width() - 40), self._dismiss.sizeHint()
        frame = 2 * _MARGIN + 2
        wanted = self._body.heightForWidth(width - frame - side.width() - _SPARE)
        height = min(max(wanted, side.height()) + frame, self._host.height() * 3 // 5)
        left = (self._host.width() - width) // 2
        self.setGeometry(left, self._host.height() - height - 20, width, height)
