"""Functions that build layouts, buttons and message boxes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandoler_gui.ui.widgets.icons import set_icon
from bandoler_gui.ui.widgets.text import rich

_Widget = TypeVar("_Widget", bound=QWidget)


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


def set_look(widget: QWidget, look: str) -> None:
    """Change a widget to another of the looks that the theme's style sheet defines."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def configure(widget: _Widget, name: str = "", *, look: str = "", tip: str = "") -> _Widget:
    """Give a new widget its name for screen readers, its look and its tooltip, and return it."""
    widget.setAccessibleName(name)
    widget.setProperty("look", look)
    widget.setToolTip(tip and rich(tip))
    return widget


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


def button(text: str, on_click: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    """A push button, in one of the theme's looks."""
    result = configure(QPushButton(text), look=look, tip=tip)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.clicked.connect(lambda: on_click())
    return result


def side_button(
    text: str, on_click: Callable[[], object], look: str = "", tip: str = ""
) -> QPushButton:
    """A button that leaves Enter to the dialog's main one."""
    result = button(text, on_click, look, tip)
    result.setAutoDefault(False)
    return result


def menu_link(text: str, menu: QMenu, tip: str = "") -> QPushButton:
    """A link that opens a menu beneath itself."""
    link = button(text, lambda: menu.popup(link.mapToGlobal(link.rect().bottomLeft())), "link", tip)
    return link


def tool_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    """A toolbar button for an action."""
    result = QToolButton()
    result.setDefaultAction(action)
    # The menus are the keyboard's way to every action.
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def dismiss_button(
    name: str, on_click: Callable[[], object], *, small: bool = False
) -> QToolButton:
    """A button with a cross, which closes something."""
    result = configure(QToolButton(), name, look="small" if small else "", tip=name)
    set_icon(result, "dismiss", "faint" if small else "ink")
    result.setCursor(Qt.CursorShape.ArrowCursor)
    result.clicked.connect(lambda: on_click())
    if small:
        result.setIconSize(QSize(12, 12))
        result.setFixedSize(22, 14)
        result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return result


def tick_box(text: str, checked: bool = False, tip: str = "") -> QCheckBox:
    """A tick box with its text."""
    result = configure(QCheckBox(text), tip=tip)
    result.setChecked(checked)
    return result


def progress_bar(name: str, steps: int = 0) -> QProgressBar:
    """A slim progress bar. With no steps, it shows only that work is going on."""
    result = configure(QProgressBar(maximum=steps, textVisible=False), name)
    result.setFixedHeight(6)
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
