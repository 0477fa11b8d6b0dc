"""Attaching a table to a model in the window, and settling where the two disagree."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandoler_gui.study.examples import CLINIC_MODEL
from bandoler_gui.ui.attaching.dialog import AttachDialog
from bandoler_gui.ui.importing.dialog import ImportDialog
from bandoler_gui.ui.modelling.cuts_text import bin_titles, format_cuts, parse_cuts

MODEL = """network ward { }
variable Fever { type discrete [ 3 ] { high, normal, low }; }
variable Infected { type discrete [ 2 ] { present, absent }; }
variable Unseen { type discrete [ 2 ] { yes, no }; }
probability ( Infected ) { table 0.5, 0.5; }
probability ( Fever | Infected ) { (present) 0.6, 0.3, 0.1; (absent) 0.1, 0.8, 0.1; }
probability ( Unseen | Infected ) { (present) 0.7, 0.3; (absent) 0.2, 0.8; }
"""


@pytest.fixture
def ward(user, tmp_path):
    """A model is open, and this is a synthetic table for it: a quarter of it has the code 1."""
    (model := tmp_path / "ward.bif").write_text(MODEL)
    rows = [(35 + row % 20 / 4, 1 if row % 4 == 0 else 2) for row in range(200)]
    with (table := tmp_path / "ward.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("<b>temp", "infected"), *rows])
    user.open(model)
    return table


def attach_dialog(user):
    dialog = user.dialog(AttachDialog)
    user.wait(lambda: not dialog.is_reading)
    return dialog


def choose_variable(user, dialog, name):
    cell = dialog.list.item(dialog.list.names.index(name), 0)
    user.click(dialog.list.viewport(), dialog.list.visualItemRect(cell).center())
    QApplication.processEvents()


def finish(user, dialog):
    user.click(dialog.attach_button)
    user.wait(lambda: user.snapshot.has_table and user.study.is_idle)
    user.learn_to_end()


def test_what_could_not_be_guessed_is_matched_by_hand(user, ward):
    user.drop(ward)
    dialog = attach_dialog(user)
    form = dialog.form
    assert not dialog.attach_button.isEnabled()
    assert dialog.list.current == "Infected"
    assert "1 and 2" in form.doubts.text()
    user.select(form.states["1"], "present")
    user.select(form.states["2"], "absent")

    choose_variable(user, dialog, "Fever")
    QTest.keyClick(form.column, Qt.Key.Key_End)
    assert "Infected" in dialog.matching.latent
    user.select(form.column, "<b>temp")
    assert "Infected" not in dialog.matching.latent
    user.fill(form.cuts, "36, hot")
    user.click(dialog.attach_button)
    assert '"hot" is not a number' in form.doubts.text()
    user.fill(form.cuts, "36, >38")
    QTest.keyClick(form.cuts, Qt.Key.Key_Return)
    assert [box.currentText() for box in form.states.values()] == ["low", "normal", "high"]
    assert dialog.latent.text().endswith(": Unseen.")

    user.fill(dialog.worth_form.rows, "200\t")
    finish(user, dialog)
    assert (user.snapshot.rows, user.snapshot.latent) == (200, ("Unseen",))
    # 50 of 200 rows, and 100 of the 200 that the model is worth.
    network = user.snapshot.network
    assert network.tables[network.index("Infected")][0] == pytest.approx(150 / 400, abs=0.005)

    (more := ward.with_name("more.csv")).write_text("<b>temp,infected\n39.1,1\n36.6,2\n")
    user.drop(more)
    user.take_offer(user.window.notice.offers, "more.csv", "Add")
    user.wait(lambda: user.snapshot.total_rows == 202)
    user.drop(more)
    user.take_offer(user.window.notice.offers, "more.csv", "Replace")
    dialog = attach_dialog(user)
    user.select(dialog.form.states["1"], "present")
    user.click(dialog.attach_button)
    user.wait(lambda: user.snapshot.total_rows == 2)


def test_a_table_without_a_header_is_named_by_one_paste(user, ward):
    ward.write_text("present,high\nabsent,low\n" * 20)
    user.drop(ward)
    dialog = attach_dialog(user)
    assert not dialog.matching.observed
    user.click(dialog.reading)
    reading = user.dialog(ImportDialog)
    user.wait(lambda: not reading.is_reading)
    QApplication.clipboard().setText("Infected\nFever\n")
    user.click(reading.paste)
    user.click(reading.open_button)
    user.wait(lambda: dialog.matching.latent == ("Unseen",))
    finish(user, dialog)
    assert user.snapshot.rows == 40


def test_a_table_that_goes_missing_leaves_the_dialog_open(user, ward):
    ward.write_text("Infected\nyes\nno\nno\n")
    user.click(user.workspace.strip.offer)
    user.name_file(ward)
    dialog = attach_dialog(user)
    ward.unlink()
    user.click(dialog.attach_button)
    user.wait(lambda: "no such file" in dialog.error.text())
    assert dialog.attach_button.isEnabled()
    assert not user.snapshot.has_table


def test_the_example_s_three_faults_are_listed_and_each_answered_alone(user):
    user.click(user.window.start_page.model_example)
    finish(user, attach_dialog(user))
    assert CLINIC_MODEL.title in user.snapshot.title
    inbox, focus, opened = user.workspace.inbox, user.workspace.focus, user.snapshot.model
    cards = {card.prompt.disagreement.kind: card for card in inbox.disagreements.values()}
    assert {kind: set(card.prompt.variables) for kind, card in cards.items()} == {
        "missing link": {"Breathless", "Heart_disease"},
        "idle arc": {"Dusty_job", "Smoking"},
        "table": {"Chest_pain"},
    }
    assert "in 3 places" in user.workspace.strip.advice.text()
    user.wait(lambda: inbox.summary.refinement)
    assert inbox.summary.refinement.held_out.refined < inbox.summary.refinement.held_out.old

    link = cards["missing link"]
    user.click(link.title)
    assert focus.prompt.would_add == (("Heart_disease", "Breathless"),)
    user.click(link.answers["accept"])
    user.wait(lambda: len(inbox.disagreements) == 2 and not user.study.has_pending_commands)
    user.click(cards["idle arc"].answers["refuse"])
    user.wait(lambda: list(inbox.disagreements.values()) == [cards["table"]])
    assert set(user.snapshot.network.arcs) == {*opened.arcs, ("Heart_disease", "Breathless")}
    user.wait(lambda: inbox.summary.refinement.added == (("Heart_disease", "Breathless"),))

    for _ in range(2):
        user.press("Ctrl+Z")
    user.wait(lambda: len(inbox.disagreements) == 3)


def test_cuts_are_typed_and_worded_with_the_side_that_holds_them():
    cuts = parse_cuts("> 0, 2.5; 10")
    assert format_cuts(cuts) == ">0, 2.5, 10"
    assert bin_titles(cuts) == ["0 or less", "over 0 to under 2.5", "2.5 to under 10", "10 or more"]
