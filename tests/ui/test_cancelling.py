"""A long search can be cancelled, and leaving in the middle of one loses no save."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMessageBox

from bandoler_gui import Study
from bandoler_gui.knowledge.language.printer import format_statement
from bandoler_gui.ui.projects import autosave

WIDE = "search beam 64"
# With the wide beam, a search that lasts far longer than any of these tests.
ENDLESS = "search effort 1000"


def start_endless_search(user):
    user.state(ENDLESS)
    user.wait(lambda: user.workspace.strip.offer.text() == "Cancel")


def statements_in(path):
    with Study.open(path) as study:
        return set(map(format_statement, study.knowledge))


@pytest.fixture
def project(user, table, tmp_path):
    """The file of the open project, which has learned a chunk."""
    user.open(table)
    user.state(WIDE)
    user.press("F6")
    user.press("Ctrl+S")
    (tmp_path / "stick").mkdir()
    user.name_file(path := tmp_path / "stick" / "garden.bandoler")
    user.wait(lambda: user.study.project)
    return path


def test_a_search_is_cancelled_and_then_the_window_closes_on_a_waiting_save(user, project):
    start_endless_search(user)
    user.click(user.workspace.strip.offer)
    user.wait(lambda: "your change was not made" in user.workspace.knowledge.entry.error.text())
    assert user.statements == {WIDE}
    user.learn_to_end()

    start_endless_search(user)
    # The first save is no reason for the second to ask.
    user.press("Ctrl+S")
    user.press("Ctrl+S")
    user.press("Ctrl+Q")
    user.wait(user.window.isHidden)
    assert statements_in(project) == {WIDE, ENDLESS}


def test_a_waiting_save_asks_if_the_project_has_changed_meanwhile(user, table, project):
    start_endless_search(user)
    user.press("Ctrl+S")
    with Study(table, knowledge="forbid Day -> Wet") as theirs:
        theirs.save(project)
    user.press("Ctrl+Q")
    assert "has changed on disk" in user.dialog(QMessageBox).text()
    assert statements_in(project) == {"forbid Day -> Wet"}
    user.answer(QMessageBox.StandardButton.Discard)
    user.wait(lambda: "Saved" in user.notice)
    assert statements_in(project) == {WIDE, ENDLESS}


def test_the_window_stays_if_the_waiting_save_fails(user, project, tmp_path):
    start_endless_search(user)
    user.press("Ctrl+S")
    unplugged = project.parent.rename(tmp_path / "unplugged")
    user.press("Ctrl+Q")
    user.wait(lambda: user.study.is_idle)
    assert "stick" in user.notice
    assert user.window.isVisible()
    assert QApplication.activeModalWidget() is None
    assert user.statements == {WIDE, ENDLESS}
    unplugged.rename(project.parent)

    # The search that is owed can be cancelled too, and Save in the question does not wait for it.
    user.press("F6")
    user.wait(lambda: user.workspace.strip.offer.text() == "Cancel")
    user.click(user.workspace.strip.offer)
    user.wait(lambda: "Every row is kept" in user.notice)
    user.press("F7")
    user.wait(lambda: user.workspace.strip.offer.text() == "Cancel")
    user.press("Ctrl+W")
    user.answer(QMessageBox.StandardButton.Save)
    user.wait(user.window.start_page.isVisible)
    assert statements_in(project) == {WIDE, ENDLESS}


def test_a_waiting_autosave_is_written_before_another_study_is_opened(
    user, project, table, monkeypatch
):
    monkeypatch.setattr(autosave, "SOON_MS", 50)
    start_endless_search(user)
    user.drag(user.canvas.viewport(), user.node("Day"), QPoint(40, 40))
    user.wait(lambda: user.window.autosave._writing)
    user.drop(table)
    user.answer(QMessageBox.StandardButton.Cancel)
    assert statements_in(user.window.autosave.checkpoint) == {WIDE, ENDLESS}

    user.press("F7")
    user.wait(lambda: user.workspace.strip.offer.text() == "Cancel")
    user.drop(table)
    user.discard_changes()
    user.wait_for_statements()
