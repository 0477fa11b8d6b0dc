"""Labels, buttons and other small controls, in the theme's looks."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QMenu,
    QProgressBar,
    QPushButton,
    QToolButton,
    QWidget,
)

from bandoler_gui.ui.widgets.icons import set_icon
from bandoler_gui.ui.widgets.text import rich

_Widget = TypeVar("_Widget", bound=QWidget)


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


def button(text: str, on_click: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    """A push button, in one of the theme's looks."""
    result = configure(QPushButton(text), look=look, tip=tip)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.clicked.connect(lambda: on_click())
    return result


def side_button(
    text: str, on_click: Callable[[], object], look: str = "", tip: str = ""
) -> QPushButton:
    """A dialog's secondary button, which never becomes the default that Enter presses."""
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
