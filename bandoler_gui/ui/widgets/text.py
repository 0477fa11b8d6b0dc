"""Keeps the user's text as typed, where Qt would read it as HTML or as a mnemonic."""

from html import escape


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
