"""Drawing a model, typing its probabilities, and editing any study's variables in place."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from bandoler_gui.formats.network_files import read_network
from bandoler_gui.knowledge.statements import Expect
from bandoler_gui.ui.state.actions import SPECS
from tests.shared_data import shared_path

ASIA = {
    "asia": ((120, 60), (), "1%\n"),
    "smoke": ((480, 60), (), ""),
    "tub": ((120, 170), ("asia",), "0,05\n0.01\n"),
    "lung": ((360, 170), ("smoke",), ".1\t.9\t.01\t.99\n"),
    "bronc": ((560, 280), ("smoke",), "60%\n3/10\n"),
    "either": ((240, 280), ("lung", "tub"), "1\n1\n1\n0\n"),
    "xray": ((120, 400), ("either",), "0.98\n0.05\n"),
    "dysp": ((420, 400), ("bronc", "either"), ""),
}


def type_over(dialog, text):
    editor = dialog.states.tree.focusWidget()
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()


def select_states(dialog, *places):
    dialog.states.tree.clearSelection()
    for place in places:
        dialog.states.tree.topLevelItem(place).setSelected(True)


def test_asia_from_nothing_has_the_published_marginals(user, modeller, tmp_path):
    published = read_network(shared_path("networks", "asia.bif")).query().marginals
    modeller.begin()
    assert not user.window.toolbar.learn.isVisible()
    for name, (place, _, _) in ASIA.items():
        modeller.add(name, *place)
    for name, (_, parents, _) in ASIA.items():
        for parent in parents:
            modeller.link(parent, name)
    for name, (place, _, _) in ASIA.items():
        assert (user.node(name) - QPoint(*place)).manhattanLength() <= 2
    assert not user.statements
    assert user.workspace.strip.offer.text() == "Attach data…"
    for name, (_, _, keys) in ASIA.items():
        modeller.type(name, keys)
    # As GeNIe lays it out, with a row for each state.
    modeller.paste("dysp", "0.9\t0.8\t0.7\t0.1\r\n0.1\t0.2\t0.3\t0.9\r\n")
    modeller.press("Ctrl+R")
    across = {name: box.x for name, box in user.scene.boxes.items()}
    assert across == {name: x for name, (x, _) in user.scene.placement.positions.items()}
    for name, chances in published.items():
        assert user.scene.bars.chances[name] == pytest.approx(list(chances.values()), abs=1e-12)

    modeller.press("Ctrl+Z")
    assert user.scene.bars.chances["dysp"] == pytest.approx((0.5, 0.5))
    modeller.press("Ctrl+Y")
    user.export("Export the &network", path := tmp_path / "asia.xdsl")
    assert read_network(path).query().marginals["dysp"] == pytest.approx(published["dysp"])


def test_every_action_copes_with_an_empty_model(user, modeller):
    modeller.begin()
    for name in sorted(SPECS.keys() - {"quit", "close", "new", "tour", "add"}):
        user.window.commands[name].trigger()
        modeller.settle()
        if dialog := QApplication.activeModalWidget():
            dialog.close()
    user.window.query_actions.close_dialogs()
    for dialog in user.window.findChildren(QDialog):
        dialog.close()
    assert modeller.model.names == ()


def test_the_canvas_renames_reverses_and_deletes_one_step_at_a_time(user, modeller):
    modeller.begin()
    modeller.add("a<b>c", 150, 100)
    modeller.press("Ins")
    user.type("\n")
    modeller.settle()
    modeller.link("a<b>c", "Variable 1")
    modeller.link("Variable 1", "a<b>c")
    assert modeller.model.arcs == (("a<b>c", "Variable 1"),)
    assert user.notice

    place = user.node("Variable 1")
    user.double_click(place)
    user.type("R&D\n")
    modeller.settle()
    assert (user.node("R&D"), user.workspace.focus.names) == (place, ("R&D",))
    assert user.workspace.variables.list.selected_rows == [1]
    modeller.add("R&D", 500, 60)
    assert "already" in user.notice
    assert user.node("R&D") == place

    user.right_click(user.arc("a<b>c", "R&D"))
    user.choose("Reverse")
    modeller.settle()
    assert modeller.model.arcs == (("R&D", "a<b>c"),)
    user.click(user.canvas.viewport(), user.arc("a<b>c", "R&D"))
    modeller.press("Del")
    assert (modeller.model.names, modeller.model.arcs) == (("a<b>c", "R&D"), ())
    modeller.press("Ctrl+A")
    modeller.press("Del")
    assert not user.scene.nodes
    for _ in range(4):
        modeller.press("Ctrl+Z")
    assert modeller.model.arcs == (("a<b>c", "Variable 1"),)
    assert user.node("Variable 1") == place


def test_a_line_that_does_not_sum_to_one_waits_and_is_saved(user, modeller, tmp_path):
    modeller.begin()
    modeller.add("Pain", 150, 100)
    modeller.add("Age", 400, 100)
    dialog = modeller.edit("Pain")
    user.fill(dialog.label, "How bad it is")
    QTest.keyClicks(dialog.comment, "On waking")
    user.click(dialog.states.add)
    type_over(dialog, "yes")
    assert "already" in dialog.problem.text()
    user.click(dialog.states.rename)
    type_over(dialog, "severe")
    user.click(dialog.apply)
    modeller.settle()
    assert modeller.model.variable("Pain").states == ("yes", "no", "severe")
    own = modeller.model.annotation("Pain")
    assert (own.label, own.comment) == ("How bad it is", "On waking")

    user.activate()
    modeller.type("Pain", "lots\t")
    assert "not a probability" in modeller.tools.problem.text()
    user.press("Ctrl+A")
    user.type("0.2\t0.1\t0.1\n")
    modeller.click_cell("Age")
    assert "Pain" in user.workspace.strip.advice.text()
    assert modeller.table("Pain") == [[0.5, 0.5, 0.0]]

    user.press("Ctrl+S")
    user.name_file(project := tmp_path / "pain.bandoler")
    user.wait(lambda: user.study.project == project)
    modeller.begin()
    user.drop(project)
    user.wait(lambda: "Pain" in user.scene.nodes)
    modeller.settle()
    modeller.click_cell("Pain")
    assert modeller.shown(0) == ["0.2", "0.1", "0.1", "0.4 !"]
    user.click(modeller.tools.normalise)
    modeller.settle()
    assert modeller.table("Pain") == [[0.5, 0.25, 0.25]]

    modeller.type("Pain", "0.9\n")
    assert user.window.isWindowModified()
    modeller.press("Ctrl+Z")
    assert modeller.shown(0) == ["0.5", "0.25", "0.25", "1"]
    user.fill(modeller.tools.worth.line, "200")
    QTest.keyClick(modeller.tools.worth.line, Qt.Key.Key_Return)
    user.wait(lambda: user.snapshot.worths == {"Pain": 200})


def test_a_noisy_or_is_typed_by_cause_and_stays_one(user, modeller):
    modeller.begin()
    for place, name in enumerate(("Fever", "Flu", "Cold")):
        modeller.add(name, 150 + 150 * place, 300 - 100 * place**2 // 2)
    modeller.link("Flu", "Fever")
    modeller.click_cell("Fever")
    user.select(modeller.tools.form, "Full table")
    QTest.keyClick(modeller.tools.form, Qt.Key.Key_Down)
    modeller.settle()
    modeller.link("Cold", "Fever")
    modeller.type("Fever", "0.8\n\n0.4\n\n0.1\n")
    assert modeller.shown(2)[:2] == ["Cold = yes", "0.4"]
    assert "Fever" in modeller.model.noisy
    absent = [0.9 * flu * cold for flu in (0.2, 1) for cold in (0.6, 1)]
    assert [no for _, no in modeller.table("Fever")] == pytest.approx(absent)


def test_a_learned_study_is_edited_in_place(user, modeller, tmp_path):
    random = np.random.default_rng(0)
    ages = random.normal(50, 12, 300).round(1)
    wards = random.choice(["east", "west", "north"], 300, p=[0.6, 0.3, 0.1])
    frail = np.where(ages + random.normal(0, 6, 300) > 55, "yes", "no")
    rows = (
        f"{a},{w},{f * (n % 9 > 0)}"
        for n, (a, w, f) in enumerate(zip(ages, wards, frail, strict=True))
    )
    (table := tmp_path / "ward.csv").write_text("\n".join(["Age,Ward,Frail", *rows]))
    user.open(table)
    user.state("require Age -> Frail")
    user.learn_to_end()
    timeline = [moment.rows for moment in user.snapshot.history]

    user.double_click(user.node("Age"))
    user.type("Years\n")
    user.wait_for_statements("require Years -> Frail")
    dialog = modeller.edit("Years")
    user.fill(dialog.cuts, "60, 40")
    user.click(dialog.apply)
    user.wait(lambda: "rising" in dialog.problem.text())
    user.fill(dialog.cuts, "40, 60")
    user.click(dialog.apply)
    modeller.settle()
    assert user.snapshot.network.variable("Years").states == ("<40", "40 to <60", ">=60")

    user.activate()
    states = user.snapshot.network.variable("Ward").states
    modeller.click_cell("Ward", state=states.index("north"))
    user.type("40%\n")
    user.wait(lambda: len(user.study.knowledge) == 2)
    (chances,) = (dict(it.chances) for it in user.study.knowledge if isinstance(it, Expect))
    assert (chances["north"], sum(chances.values())) == (0.4, pytest.approx(1))
    seen = np.mean(wards == "east") / np.mean(wards == "west")
    assert chances["east"] / chances["west"] == pytest.approx(seen, rel=0.05)

    user.state("exclude rows where Ward = west")
    modeller.settle()
    dialog = modeller.edit("Ward")
    select_states(dialog, states.index("east"), states.index("west"))
    user.click(dialog.states.merge)
    type_over(dialog, "south")
    user.click(dialog.apply)
    user.take_offer(user.window.notice.offers, "west", "Withdraw")
    modeller.settle()
    assert set(user.snapshot.network.variable("Ward").states) == {"south", "north"}
    assert [moment.rows for moment in user.snapshot.history][: len(timeline)] == timeline
    assert user.snapshot.rows == 300
    modeller.press("Ctrl+Z")
    assert user.snapshot.network.variable("Ward").states == states
    assert "exclude rows where Ward = west" in user.statements
