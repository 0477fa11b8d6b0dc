"""Lines of text, each with the buttons that act on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.widgets.controls import configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row


@dataclass(frozen=True)
class Offer:
    """A line of text, and what each of its buttons does."""

    text: str
    buttons: Mapping[str, Callable[[], object]] = field(default_factory=dict)


class Offers(QWidget):
    """A list of offers. Where there is little width, buttons are `stacked` under their text."""

    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self._stacked = stacked
        self.lines: list[QWidget] = []
        self._column = column(spacing=14 if stacked else 6)
        self.setLayout(self._column)
        self.hide()

    def show_offers(self, offers: Sequence[Offer]) -> None:
        for line in self.lines:
            line.hide()
            line.deleteLater()
        self.lines = [self._line(offer) for offer in offers]
        for line in self.lines:
            self._column.addWidget(line)
            line.show()
        self.setVisible(bool(offers))

    def _line(self, offer: Offer) -> QWidget:
        buttons = [side_button(text, on_click) for text, on_click in offer.buttons.items()]
        if self._stacked:
            layout = column(label(offer.text), row(*buttons, None), spacing=4)
        else:
            layout = row(Stretch(label(offer.text)), *buttons)
        return configure(group(layout), offer.text)
