"""The import dialog, driven with mouse and keys."""

import multiprocessing
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.reading import read_table
from bandoler_gui.knowledge.statements import Condition, Exclude, Expect, Require, Wildcard
from bandoler_gui.study.project.import_options_file import read_import_options
from bandoler_gui.study.settings import Settings
from bandoler_gui.ui.importing import previewing
from bandoler_gui.ui.importing.dialog import ImportDialog
from bandoler_gui.ui.importing.renaming import rename_variables
from bandoler_gui.ui.shell.settings_dialog import SettingsDialog
from tests.ui.user import LEFT, PATIENCE_MS, PLAIN

ENTER = Qt.Key.Key_Return


class Importer:
    def __init__(self, qtbot, dialog):
        self._qtbot = qtbot
        self.dialog, self.file, self.form = dialog, dialog.file_form, dialog.column_form
        self.wait()

    @property
    def states(self):
        return [state.name for state in self.dialog.grid.current.states]

    @property
    def error(self):
        return self.dialog.error.text() if self.dialog.error.isVisible() else ""

    def wait(self):
        # An edit in a list is passed on by two queued calls.
        for _ in range(2):
            QApplication.processEvents()
        self._qtbot.waitUntil(lambda: not self.dialog.is_reading, timeout=PATIENCE_MS)

    def click(self, widget, point=None, modifier=PLAIN):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifier, widget.rect().center() if point is None else point)
        self.wait()

    def select(self, place):
        header = self.dialog.grid.horizontalHeader()
        self.click(header.viewport(), QPoint(header.sectionViewportPosition(place) + 15, 8))

    def select_states(self, *names):
        tree = self.form.states.tree
        for name, held in zip(names, (PLAIN, Qt.KeyboardModifier.ControlModifier), strict=False):
            item = tree.topLevelItem(self.states.index(name))
            self.click(tree.viewport(), tree.visualItemRect(item).center(), held)

    def choose(self, box, text):
        for _ in range(abs(steps := box.findText(text) - box.currentIndex())):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        self.wait()
        assert box.currentText() == text

    def type(self, line, text):
        line.selectAll()
        QTest.keyClick(line, Qt.Key.Key_Delete)
        QTest.keyClicks(line, text)
        QTest.keyClick(line, ENTER)
        self.wait()


@pytest.fixture
def visits(tmp_path):
    """Synthetic."""
    lands = ["NA", "US", "<b>FR"]
    rows = [f"{n};{n * 37 % 100},5;{'abcd'[n % 4]};{lands[n % 3]}" for n in range(200)]
    path = tmp_path / "visits.csv"
    path.write_text("\n".join(["Visits", "id;age;ward;land", *rows]))
    return path


@pytest.fixture
def importer(qtbot, nothing_left_alive):
    dialogs = []

    def importer(path):
        dialogs.append(dialog := ImportDialog(None, (path,), Settings()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        dialog.resize(1180, 740)
        dialog.show()
        return Importer(qtbot, dialog)

    yield importer
    for dialog in dialogs:
        dialog.close()
        dialog.deleteLater()


def test_each_column_can_be_reshaped_and_the_choices_saved(importer, visits):
    me = importer(visits)
    form, states, histogram = me.form, me.form.states, me.form.histogram
    assert me.file.separator.currentText() == "Semicolon (guessed)"
    assert "every row has a different value" in form.reason.text()
    me.choose(form.role, "Numbers")

    me.select(1)
    me.type(form.name, "Age")
    me.type(form.cuts, "20, old")
    assert "A cut must be a finite number, not 'old'" in me.error
    me.type(form.cuts, "20, 50")

    def at(number):
        return QPoint(round(histogram.x_of(number)), 60)

    QTest.mousePress(histogram, LEFT, PLAIN, at(50))
    QTest.mouseMove(histogram, at(65))
    QTest.mouseRelease(histogram, LEFT, PLAIN, at(65))
    QTest.mouseDClick(histogram, LEFT, PLAIN, at(40))
    QTest.mouseClick(histogram, Qt.MouseButton.RightButton, PLAIN, at(20))
    me.wait()
    assert (me.error, me.states) == ("", ["<40", "40 to <65", ">=65"])
    assert form.binning.currentText() == "By hand"

    me.select(2)
    me.select_states("b", "d")
    me.click(states.merge)
    assert me.states == ["a", "b or d", "c"]
    me.click(states.rename)
    me.type(states.tree.findChild(QLineEdit), "even")
    me.click(states.up)
    assert me.states == ["even", "a", "c"]
    assert me.dialog.grid.current.states[0].rows == 100

    me.select(3)
    assert form.gap_count.text() == "67 gaps"
    me.type(form.missing, "")
    assert me.states == ["<b>FR", "NA", "US"]
    me.type(form.name, "ward")
    assert 'Two columns would be called "ward"' in me.error
    assert not me.dialog.open_button.isEnabled()
    me.type(form.name, "")

    me.click(me.dialog.save)
    QTest.keyClick(me.dialog.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit"), ENTER)
    me.click(me.file.in_order, QPoint(8, me.file.in_order.height() // 2))
    assert me.dialog.isVisible()
    settings = me.dialog.settings()
    assert settings.in_order
    schema = read_table([visits], settings.importing).schema
    assert schema.names == ("id", "Age", "ward", "land")
    assert (schema.columns[1].cuts, schema.variables[2].states) == ((40, 65), ("even", "a", "c"))
    saved = read_import_options(visits.with_name("visits-import.json"))
    assert (saved.separator, read_table([visits], saved).schema) == (";", schema)

    me.select(2)
    me.select_states("even")
    me.click(states.restore)
    assert sorted(me.states) == list("abcd")
    me.click(me.dialog.reset)
    assert me.dialog.settings().importing == ImportOptions()


def test_another_sheet_is_chosen_and_a_dead_reader_is_replaced(importer, qtbot):
    before = set(multiprocessing.active_children())
    me = importer(Path(__file__).parents[1] / "data" / "fixtures" / "synthetic-visits.ods")
    assert me.file.sheet.currentText() == "Visits (guessed)"
    me.type(me.form.name, "town")
    (reader,) = set(multiprocessing.active_children()) - before
    reader.kill()
    qtbot.waitUntil(lambda: "The reader stopped" in me.error, timeout=PATIENCE_MS)
    me.choose(me.file.sheet, "About")
    assert me.dialog.preview.sheets == ("About", "Visits")
    assert "has a header but no rows" in me.error


def test_only_the_start_of_a_large_file_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(previewing, "SAMPLE_ROWS", 1000)
    path = tmp_path / "large.csv"
    path.write_text("a,b\n" + "a long state,1\nanother one,2\n" * 100_000 + "a,broken,row\n")
    preview = previewing.preview_table((path,), ImportOptions())
    assert (preview.is_whole, preview.error, len(preview.columns[0].cells)) == (False, "", 100)


def test_a_rename_reaches_columns_but_not_states_or_wildcards():
    def statements(name):
        return (
            Require(Wildcard(("a", "")), (name, "b"), note="a"),
            Expect(name, (("a", 0.5),), 10, given=((name, "a"),)),
            Exclude((Condition(name, "=", ("a",)),)),
        )

    renaming = ImportOptions().with_column("a", name="z")
    assert rename_variables(statements("a"), ImportOptions(), renaming) == statements("z")
    assert rename_variables(statements("z"), renaming, ImportOptions()) == statements("a")


def test_a_rename_leaves_the_sign_of_a_condition():
    renaming = ImportOptions().with_column("=", name="Total")
    (renamed,) = rename_variables(
        (Exclude((Condition("=", "=", ("0",)),)),), ImportOptions(), renaming
    )
    assert renamed.conditions == (Condition("Total", "=", ("0",)),)


def test_a_wrong_guess_is_corrected_and_statements_outlive_a_new_import(user, qtbot, table):
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join(["a,b,c", "d,e,f", header, *rows]))
    user.window.opener.open_files(table)
    user.wait(lambda: "line 3" in user.notice)
    user.click(user.window.notice.offer)
    me = Importer(qtbot, user.dialog(ImportDialog))
    assert "line 3" in me.error
    me.type(me.file.title_rows, "2")
    assert (me.error, me.dialog.status.text()) == ("", "600 rows of 5 columns")
    QTest.keyClick(me.dialog.grid, ENTER)
    user.wait(lambda: user.snapshot)
    user.state("require Rain -> Wet")
    user.wait_for_statements("require Rain -> Wet")

    user.learn_to_end()
    user.press("Ctrl+I")
    me = Importer(qtbot, user.dialog(ImportDialog))
    me.type(me.form.name, "Storm")
    user.click(me.dialog.open_button)
    user.wait_for_statements("require Storm -> Wet")
    assert user.snapshot.rows == 600

    user.press("Ctrl+I")
    me = Importer(qtbot, user.dialog(ImportDialog))
    me.type(me.file.missing, "unknown")
    user.click(me.dialog.open_button)
    user.answer(QMessageBox.StandardButton.Ok)
    user.wait(lambda: user.snapshot.rows == 0)
    user.wait_for_statements("require Storm -> Wet")

    user.press("Ctrl+,")
    dialog = user.dialog(SettingsDialog)
    QTest.keyClicks(dialog.learner, "hc")
    user.click(dialog.apply)
    user.wait(lambda: user.snapshot.settings.learner == "hc")
    assert user.snapshot.schema.names[0] == "Storm"

    user.drop(table, accepting=False)
    dialog = user.dialog(ImportDialog)
    assert dialog.settings().importing == ImportOptions()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert QApplication.activeModalWidget() is None
