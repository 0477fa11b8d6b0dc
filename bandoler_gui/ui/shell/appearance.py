"""Switches between the light and the dark theme, by choice or with the system."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bandoler_gui.ui.widgets.icons import redraw_icons
from bandoler_gui.ui.widgets.preferences import Preferences
from bandoler_gui.ui.widgets.theme import DARK, LIGHT, THEME, apply_theme

_CHOICES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class Appearance(QObject):
    """The user's choice of theme, which it applies, remembers and offers in a menu."""

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self._choice = preferences.text("theme", "system")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def fill(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for choice, text in _CHOICES.items():
            action = group.addAction(menu.addAction(text, partial(self.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == self._choice)

    def choose(self, choice: str) -> None:
        self._choice = choice
        self._preferences.keep("theme", choice)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = {"light": False, "dark": True}.get(self._choice, system_is_dark)
        theme, application = DARK if is_dark else LIGHT, QApplication.instance()
        if theme != THEME and isinstance(application, QApplication):
            apply_theme(application, theme)
            redraw_icons(self._window)
