"""What every card of the inbox has."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.ui.widgets.layouts import Panel


class Card(Panel):
    """The base of the inbox's cards, each of which shows one prompt and folds to a summary."""

    # With the card itself, when the expert asks to open or close it.
    toggled = Signal(object)
    # Its height, or what it previews, has changed.
    changed = Signal()
    # With a part that the expert has just unfolded.
    revealed = Signal(object)

    def __init__(self, prompt: Prompt) -> None:
        super().__init__("card")
        self.prompt = prompt

    @property
    def previewed(self) -> Prompt:
        """The prompt as the canvas is to light it, with the arcs that an answer would change."""
        raise NotImplementedError

    def show_prompt(self, prompt: Prompt) -> None:
        raise NotImplementedError

    def set_open(self, is_open: bool) -> None:
        raise NotImplementedError

    def retire(self) -> None:
        """Give up any work under way, since the card is about to go."""

    def _unfold(self, part: QWidget) -> None:
        part.setVisible(part.isHidden())
        self.changed.emit()
        if not part.isHidden():
            self.revealed.emit(part)
