"""Keeps the user's text as typed, where Qt would read it as HTML or as a mnemonic."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


class TextLabel(QLabel):
    """A label whose plain text can be copied, and which takes no room while it has none."""

    def __init__(self, look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("look", look)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, *paragraphs: str) -> None:
        """Show the paragraphs that are not empty."""
        show_text(self, "\n\n".join(filter(None, paragraphs)))


def label(text: str = "", look: str = "", *, wrap: bool = True) -> QLabel:
    """A label that shows plain text, in one of the theme's looks."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("look", look)
    if wrap:
        # One long name must not widen a whole panel.
        result.setMinimumWidth(1)
    return result


def show_text(target: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while that is empty."""
    target.setText(text)
    target.setVisible(bool(text))


def rich(text: str) -> str:
    """The text escaped for tooltips and plot labels, which are always read as HTML."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>"


def caption(text: str) -> str:
    """The text escaped for menus and buttons, where & marks a mnemonic and a tab a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def shorten(text: str, most: int) -> str:
    """The text cut to `most` characters, with an ellipsis if any were lost."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def one_line(text: str) -> str:
    """The text with spaces for its line breaks."""
    return " ".join(text.splitlines())


def cell_percent(chance: float) -> str:
    """A probability for a table cell, to one decimal, but never rounded to 0% or 100%."""
    return "<0.1%" if 0 < chance < 5e-4 else ">99.9%" if 0.9995 < chance < 1 else f"{chance:.1%}"
