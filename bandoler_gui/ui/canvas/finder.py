"""The box that finds variables by part of their names or labels."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from bandoler_gui.ui.canvas.view import NetworkView
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.widgets.controls import button, configure, dismiss_button, label
from bandoler_gui.ui.widgets.layouts import Panel, Stretch, row

_PURPOSE = "Find a variable"
_STEPS: dict[int, int] = {
    Qt.Key.Key_Return: 1,
    Qt.Key.Key_Enter: 1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
}


class Finder(Panel):
    """The search bar above the canvas."""

    def __init__(self, view: NetworkView, focus: Focus) -> None:
        super().__init__("strip")
        self._view = view
        self._focus = focus
        self.matches: list[str] = []
        self._place = 0
        self.line = configure(QLineEdit(placeholderText=_PURPOSE), _PURPOSE, look="entry")
        self.line.setMaximumWidth(260)
        self.count = label(look="muted")
        self.all = button("Select all found", self._select_all, "link")
        close = dismiss_button("Close the search", self.finish)
        self.setLayout(row(self.line, Stretch(self.count), self.all, close, margin=(12, 4, 8, 4)))
        self.line.textChanged.connect(self._search)
        self.hide()

    def begin(self) -> None:
        self.show()
        self.line.setFocus()
        self.line.selectAll()
        self._search()

    def finish(self) -> None:
        """Close the search, and keep the selection."""
        self.hide()
        self._view.show_found(())
        self._view.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif step := _STEPS.get(event.key()):
            backwards = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._go_to(self._place + (-step if backwards else step))
        else:
            super().keyPressEvent(event)

    def _search(self) -> None:
        nodes = self._view.network.nodes
        labels = {name: node.annotation.title(name) for name, node in nodes.items()}
        self.matches = matching(self.line.text(), nodes, labels)
        self._view.show_found(self.matches)
        self.all.setVisible(len(self.matches) > 1)
        self.count.setText("No variable has that in its name." if self.line.text().strip() else "")
        self._go_to(0)

    def _go_to(self, place: int) -> None:
        if self.matches:
            self._place = place % len(self.matches)
            more = ". Enter goes to the next." * (len(self.matches) > 1)
            self.count.setText(f"{self._place + 1} of {len(self.matches)}{more}")
            self._focus.seek(self.matches[self._place])

    def _select_all(self) -> None:
        self.finish()
        self._focus.seek(*self.matches)


def matching(text: str, names: Iterable[str], labels: Mapping[str, str] | None = None) -> list[str]:
    """The names that hold every word, in any case, themselves or in their labels.

    Exact ones come first, then those that start so.
    """
    words = _plain(text).split()
    texts = {name: (_plain(name), _plain((labels or {}).get(name, ""))) for name in names}
    found = [n for n, own in texts.items() if words and all(w in " ".join(own) for w in words)]
    whole = " ".join(words)
    return sorted(found, key=lambda n: min((t != whole, not t.startswith(whole)) for t in texts[n]))


def _plain(text: str) -> str:
    return text.casefold().replace("_", " ")
