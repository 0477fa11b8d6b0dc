"""Small builders that the panels share."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandoler_gui.ui.widgets.icons import set_icon
from bandoler_gui.ui.widgets.text import rich

# A part of a row or column: a widget, a nested layout, or None for a stretch.
Part = QWidget | QBoxLayout | None


class Panel(QFrame):
    """A plain surface in one of the theme's looks."""

    def __init__(self, look: str = "panel", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("look", look)


def set_look(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def button(text: str, on_click: Callable[[], object], look: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setProperty("look", look)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.clicked.connect(lambda: on_click())
    return result


def side_button(text: str, on_click: Callable[[], object], look: str = "") -> QPushButton:
    """A button that leaves Enter to the dialog's main one."""
    result = button(text, on_click, look)
    result.setAutoDefault(False)
    return result


def tool_button(action: QAction, *, with_text: bool = False) -> QToolButton:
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
    result = QToolButton()
    set_icon(result, "dismiss", "faint" if small else "ink")
    result.setAccessibleName(name)
    result.setToolTip(rich(name))
    result.setCursor(Qt.CursorShape.ArrowCursor)
    result.clicked.connect(lambda: on_click())
    if small:
        result.setProperty("look", "small")
        result.setIconSize(QSize(12, 12))
        result.setFixedSize(22, 14)
        result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return result


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setProperty("look", "panel")
    area.setWidget(content)
    return area


def question(
    parent: QWidget,
    title: str,
    text: str,
    answers: Mapping[QMessageBox.StandardButton, Callable[[], object]],
) -> None:
    """Ask without stopping the event loop. Cancel is always an answer, and does nothing."""
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    kinds = QMessageBox.StandardButton
    for answer in (*answers, kinds.Cancel):
        box.addButton(answer)
    box.setDefaultButton(kinds.Save if kinds.Save in answers else kinds.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.finished.connect(lambda answer: answers.get(kinds(answer), lambda: None)())
    box.open()


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
