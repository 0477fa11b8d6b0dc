"""What a desktop program is expected to do: remember, explain itself, and be open to everyone."""

import re
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAction, QColor
from PySide6.QtWidgets import QApplication, QDockWidget, QMenu, QScrollArea, QWidget

from bandoler_gui.study.examples import RIVER
from bandoler_gui.ui.shell.error_reports import ReportDialog
from bandoler_gui.ui.widgets.theme import DARK, LIGHT, THEME


def unnamed(window):
    """The controls of which a screen reader could say nothing."""
    return [
        (type(widget).__name__, type(widget.parent()).__name__)
        for widget in window.findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not (widget.focusProxy() or isinstance(widget, QScrollArea))
        if not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    ]


def test_theme_docks_and_recent_files_are_remembered(new_user, table):
    first = new_user()
    first.open(table)
    first.window.appearance.choose("dark")
    assert first.canvas.grab().toImage().pixelColor(2, 2).name() == DARK.canvas
    assert first.workspace.timeline.charts[0].grab().toImage().pixelColor(100, 40).lightness() < 99
    panels = first.window.commands.menu("panels").actions()
    next(each for each in panels if each.text() == "&Timeline").trigger()
    inspector = first.workspace.findChild(QDockWidget, "Inspector")
    first.workspace.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, inspector)
    first.quit()
    vars(THEME).update(vars(LIGHT))

    user = new_user()
    assert THEME == DARK
    user.press("Alt+F")
    user.choose("Open &recent", "&1  garden.csv")
    user.accept_guesses()
    user.wait(lambda: user.snapshot)
    user.wait_for_rest()
    workspace = user.workspace
    inspector = workspace.findChild(QDockWidget, "Inspector")
    assert workspace.dockWidgetArea(inspector) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert not workspace.timeline.isVisible()
    user.window.commands.menu("panels").actions()[-1].trigger()
    assert workspace.dockWidgetArea(inspector) == Qt.DockWidgetArea.RightDockWidgetArea
    assert workspace.timeline.isVisible()


def test_the_tour_comes_once_and_every_control_has_a_name_and_a_key(user):
    window, tour = user.window, user.window.tour
    user.click(window.start_page.example)
    user.wait(tour.isVisible)
    timeline = user.workspace.timeline
    for stop in tour.stops:
        assert stop.part.isVisible()
        assert tour.title.text() == stop.title
        assert window.rect().contains(tour.geometry())
        if stop.part is user.canvas:
            user.wait(lambda: tour.x() >= timeline.mapTo(window, timeline.rect().topRight()).x())
        user.press("Return")
    assert not tour.isVisible()

    user.wait(lambda: user.snapshot.prompts)
    assert not unnamed(window)
    for menu in (window.menuBar(), *window.menuBar().findChildren(QMenu)):
        texts = [action.text() for action in menu.actions() if action.text()]
        letters = [re.search("&([^&])", text)[1].lower() for text in texts]
        assert len(set(letters)) == len(letters), texts
    keys = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert len(set(keys)) == len(keys)

    user.show_tab(user.workspace.variables)
    assert not unnamed(window)

    before = user.snapshot
    window.opener.open_example(RIVER)
    user.wait(lambda: user.snapshot.title != before.title and user.snapshot.rows)
    user.learn_to_end()
    assert "synthetic" in window.windowTitle()
    assert not window.isWindowModified()
    assert len(user.scene.bands) == 4
    window.commands["bands"].trigger()
    assert not user.scene.bands
    window.opener.open_example()
    user.wait(lambda: user.snapshot.title == before.title)
    assert not tour.isVisible()


def test_an_unexpected_error_gives_a_report_and_keeps_the_work(user, table, monkeypatch):
    user.open(table)
    user.state("require Rain -> Wet")
    user.wait_for_statements("require Rain -> Wet")
    monkeypatch.setattr(sys, "excepthook", user.window.error_reporter)
    QTimer.singleShot(0, lambda: {}["a<b>c"])
    user.wait(lambda: "went wrong" in user.notice)
    user.press("Ctrl+6")
    user.press("Space")
    dialog = user.dialog(ReportDialog)
    user.click(dialog.copy)
    assert "KeyError: 'a<b>c'" in QApplication.clipboard().text()
    QApplication.clipboard().clear()
    dialog.close()
    user.learn_to_end()
    assert user.statements == {"require Rain -> Wet"}


def linear(colour):
    values = np.array(QColor(colour).getRgbF()[:3])
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    def contrast(*colours):
        low, high = sorted(linear(colour) @ (0.2126, 0.7152, 0.0722) for colour in colours)
        return (high + 0.05) / (low + 0.05)

    grounds = (theme.surface, theme.window, theme.accent_wash, theme.warning_wash, *theme.bands)
    assert all(contrast(ink, each) >= 4.5 for ink in (theme.ink, theme.muted) for each in grounds)
    for ink in (theme.accent, theme.warning, theme.good, theme.ban, theme.hidden):
        assert contrast(ink, theme.surface) >= 4.5
    assert all(contrast(theme.arc, each) >= 3 for each in (theme.canvas, *theme.bands))
