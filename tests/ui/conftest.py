"""Real windows on real engines, offscreen, and a check that no test leaves one behind."""

import multiprocessing
import os
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from bandoler_gui.ui.canvas import animation
from bandoler_gui.ui.shell.window import MainWindow
from bandoler_gui.ui.state import remote_study
from bandoler_gui.ui.widgets.theme import LIGHT, THEME, apply_theme
from tests.ui.user import User

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def application(qapp, tmp_path_factory):
    # Qt's file dialog would remember the tests' folders in the user's own settings.
    settings = str(tmp_path_factory.mktemp("settings"))
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, settings)
    apply_theme(qapp)
    return qapp


@pytest.fixture(autouse=True)
def nothing_left_alive(application):
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if THEME != LIGHT:
        apply_theme(application)
    assert set(multiprocessing.active_children()) <= processes
    assert set(threading.enumerate()) <= threads
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def new_user(qtbot, nothing_left_alive, tmp_path, monkeypatch):
    """Opens a window each time that it is called. They share a data folder."""
    users = []
    # Waiting for the canvas to come to rest would otherwise take most of the tests' time.
    for duration in ("FADE_SECONDS", "GLIDE_SECONDS"):
        monkeypatch.setattr(animation, duration, 0.05)
    monkeypatch.setattr(remote_study, "_POLL_MS", 10)

    def open_window():
        window = MainWindow(tmp_path / "data" / "BANDOLER")
        window.resize(1366, 740)
        window.show()
        users.append(User(qtbot, window))
        users[-1].activate()
        return users[-1]

    yield open_window
    for each in reversed(users):
        try:
            each.quit()
        finally:
            each.window.deleteLater()


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def table(tmp_path):
    """Rain and sprinkler wet the grass, which makes it slippery; the day is noise."""
    lines = ["Rain,Sprinkler,Wet,Slippery,Day"]
    for row in range(600):
        rain, sprinkler = row % 3 == 0, row % 4 == 0
        wet = (rain or sprinkler) != (row % 11 == 0)
        cells = (rain, sprinkler, wet, wet != (row % 7 == 0), row % 5 < 2)
        lines.append(",".join("yes" if cell else "no" for cell in cells))
    path = tmp_path / "garden.csv"
    path.write_text("\n".join(lines) + "\n")
    return path
