"""Line icons, drawn in the theme's colours and sharp at any pixel density."""

from functools import cache

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

from bandoler_gui.ui.widgets.theme import THEME


def _ring(x: float, y: float, radius: float) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{half} {2 * radius} 0{half} {-2 * radius} 0"


# SVG paths on a square of 24.
_PATHS = {
    "open": "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-7h8v7",
    "play": "M7 4l13 8-13 8z",
    "pause": "M6 5h4v14H6zM14 5h4v14h-4z",
    "step": "M5 5l10 7-10 7zM19 5v14",
    "end": "M2 6l8 6-8 6zM10 6l8 6-8 6zM21 6v12",
    "undo": "M8 4L3 9l5 5M3 9h12a5 5 0 0 1 0 10h-4",
    "redo": "M16 4l5 5-5 5M21 9H9a5 5 0 0 0 0 10h4",
    "export": "M12 15V3M7 8l5-5 5 5M4 14v6h16v-6",
    "settings": "M3 7h9M18 7h3M3 17h3M12 17h9" + _ring(15, 7, 3) + _ring(9, 17, 3),
    "add": "M3 6h18v12H3zM12 9v6M9 12h6",
    "bars": "M4 3v18M4 6h10v4H4M4 14h16v4H4",
    "zoom_in": "M5 12h14M12 5v14",
    "zoom_out": "M5 12h14",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "tidy": "M9 3h6v5H9zM2 16h7v5H2zM15 16h7v5h-7zM11 8l-5 8M13 8l5 8",
    "find": _ring(10.5, 10.5, 6.5) + "M15.5 15.5L21 21",
    "dismiss": "M6 6l12 12M18 6L6 18",
    "table": "M3 4h18v16H3zM3 9h18M3 14.5h18M9 4v16M15 4v16",
    "network": _ring(5, 5.5, 3) + _ring(19, 5.5, 3) + _ring(12, 18.5, 3)
    + "M6.5 8.3l4 7.4M17.5 8.3l-4 7.4M8 5.5h8",
}  # fmt: skip


# An icon of 18 at 100%, 125%, 150%, 175%, 200% and 300%, and the start page's and window's.
_SIZES = (18, 23, 27, 32, 36, 54, 72, 128)


def set_icon(target: QAction | QAbstractButton, name: str, role: str = "ink") -> None:
    """Give the target an icon that follows the theme. `role` names one of the theme's colours."""
    if target.property("drawing") != (drawing := f"{name} {role}"):
        target.setProperty("drawing", drawing)
        target.setIcon(_icon(name, getattr(THEME, role), THEME.faint))


def redraw_icons(window: QObject) -> None:
    """Draw a window's icons again, after the theme has changed."""
    targets: list[QAction | QAbstractButton]
    targets = [*window.findChildren(QAction), *window.findChildren(QAbstractButton)]
    for target in targets:
        if drawing := target.property("drawing"):
            name, role = drawing.split()
            target.setIcon(_icon(name, getattr(THEME, role), THEME.faint))


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    result = QIcon()
    for size in _SIZES:
        result.addPixmap(_render(name, colour, size))
        result.addPixmap(_render(name, disabled, size), QIcon.Mode.Disabled)
    return result


def _render(name: str, colour: str, size: int) -> QPixmap:
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" stroke="{colour}" '
        'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return pixmap
