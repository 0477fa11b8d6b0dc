"""Rows, columns, panels and scroll areas, in which widgets are laid out."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from bandoler_gui.ui.widgets.controls import configure


@dataclass(frozen=True)
class Stretch:
    """A part of a row or column that takes the spare room, in proportion to `factor`."""

    part: QWidget | QLayout
    factor: int = 1000


# A part of a row or column. None is an empty space that stretches with a factor of 1.
Part = QWidget | QLayout | Stretch | None
# The same on all sides, or the left, top, right and bottom.
_Margin = int | tuple[int, int, int, int]


class Panel(QFrame):
    """A plain surface in one of the theme's looks."""

    def __init__(self, look: str = "panel", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("look", look)


def column(*parts: Part, margin: _Margin = 0, spacing: int = 8) -> QBoxLayout:
    """A layout of parts from top to bottom."""
    return _fill(QVBoxLayout(), parts, margin, spacing)


def row(*parts: Part, margin: _Margin = 0, spacing: int = 8) -> QBoxLayout:
    """A layout of parts from left to right."""
    return _fill(QHBoxLayout(), parts, margin, spacing)


def group(layout: QLayout, look: str = "") -> QWidget:
    """A widget that holds a layout, so that its parts show and hide together."""
    result = Panel(look) if look else QWidget()
    result.setLayout(layout)
    return result


def scroll_area(content: QWidget | QLayout, look: str = "panel") -> QScrollArea:
    """An area in which the content scrolls up and down."""
    area = configure(QScrollArea(widgetResizable=True), look=look)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content if isinstance(content, QWidget) else group(content, "panel"))
    return area


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: _Margin, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    layout.setSpacing(spacing)
    for each in parts:
        part, factor = (each.part, each.factor) if isinstance(each, Stretch) else (each, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, factor)
        else:
            layout.addLayout(part, factor)
    return layout
