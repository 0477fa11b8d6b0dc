"""What the expert is looking at, shared by the canvas and the panels."""

from PySide6.QtCore import QObject, Signal

from bandoler_gui.dialogue.verdict import Prompt


class Focus(QObject):
    changed = Signal()
    # The selection was made away from the canvas, which should bring it into view.
    sought = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # The selected variables, in the order in which they were chosen.
        self.names: tuple[str, ...] = ()
        # The prompt whose place is lit on the canvas.
        self.prompt: Prompt | None = None

    def select(self, *names: str) -> None:
        if names != self.names:
            self.names = names
            self.changed.emit()

    def seek(self, *names: str) -> None:
        self.select(*names)
        self.sought.emit()

    def toggle(self, name: str) -> None:
        others = tuple(other for other in self.names if other != name)
        self.select(*(others if name in self.names else (*others, name)))

    def attend(self, prompt: Prompt | None) -> None:
        if prompt != self.prompt:
            self.prompt = prompt
            self.changed.emit()
