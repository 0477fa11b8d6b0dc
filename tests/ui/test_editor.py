"""The statement editor: every kind can be entered, amended and mended without the language."""

import pytest
from PySide6.QtWidgets import QApplication

from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.network.variable import Variable
from bandoler_gui.ui.statements.completion import complete
from bandoler_gui.ui.statements.editor import StatementEditor
from bandoler_gui.ui.statements.forms import ALL_FORMS, FormContext

ONE_OF_EACH = parse_knowledge("""
    group Water = Rain, Spr*
    fact require @Water ~> Slippery from 10 until 500 because "a <b> & c"
    off forbid Snow, Day -- *
    hidden Rain <-> Day
    no causes of Rain, Day
    no effects of Slippery
    only Rain, Sprinkler -> Wet
    tentative tiers Rain, Sprinkler (apart, next only) < Wet < * (apart)
    structure exactly Rain -> Wet, Wet -- Slippery, Day
    believe 0.123456789 Rain -- Wet fading 300
    expect Wet: no 0.07 given Rain = yes and Day = no worth 2.5 rows
    prior worth 9 rows: Rain (yes, no) = 0.3 0.7
    ignore Day
    exclude rows 1-100, 250 where Rain != yes, no and Day = missing
    off prefer rows where Age <= -1.5 weight 2
    off intervention Day
    limit 2 parents
    limit 1 parent for Wet, Day
    model dag
    form Wet, Spr* logistic
    penalty 0
    search effort 0.5
    search beam 3
    search without kick, add
    search step arcs 2
    search step move 7
    search step kick 1
""")


def test_every_kind_has_a_form_that_gives_back_what_it_was_shown(user, table):
    assert {form.kind for form in ALL_FORMS} == set(said.Statement.__subclasses__())
    assert {form.fixed.get("dial") for form in ALL_FORMS} == {None, *said.Dial}
    user.open(table)
    user.state("group Water = Rain, Spr*")
    user.wait_for_statements("group Water = Rain, Spr*")
    context, used = FormContext(user.snapshot.schema, user.study.knowledge), set()
    for statement in ONE_OF_EACH:
        editor = StatementEditor(user.window, user.study, context, statement, amending=True)
        assert editor.statement() == statement
        assert editor.apply.isEnabled(), editor.error.text()
        used.add(editor.form.title)
        editor.reject()
    assert used == {form.title for form in ALL_FORMS}


def test_statements_are_entered_amended_and_switched_off(user, table):
    user.open(table)
    user.press("Ctrl+N")
    editor = user.choose_kind("One causes another")
    assert not editor.apply.isEnabled()
    user.pick(editor.inputs["first"], "Wet")
    user.pick(editor.inputs["second"], "Wet")
    assert editor.error.text() == 'This statement names "Wet" twice.'
    user.pick(editor.inputs["first"], "Wet", "rain", "Spr*")
    user.choose_kind("One may cause another")
    user.fill(editor.inputs["probability"].box, "70")
    user.fill(editor.common_inputs["note"].line, "Seen <often>")
    assert editor.sentence.text().endswith("are direct causes of Wet (70% likely).")
    user.click(editor.apply)
    belief = 'believe 0.7 Rain, Spr* -> Wet because "Seen <often>"'
    user.wait_for_statements(belief)

    user.press("Ctrl+N")
    editor = user.choose_kind("Leave out rows")
    (condition,) = editor.inputs["conditions"].lines
    user.select(condition.variable.box, "Day")
    user.pick(condition.states, "yes")
    user.fill(editor.inputs["ranges"].line, "1-x")
    assert "no row number" in editor.error.text()
    user.fill(editor.inputs["ranges"].line, "1-50")
    user.click(editor.apply)
    rows = "exclude rows 1-50 where Day = yes"
    user.wait_for_statements(belief, rows)

    user.press("Ctrl+N")
    editor = user.choose_kind("I know its probabilities")
    chances = editor.inputs["variable chances"]
    user.select(chances.variable.box, "Wet")
    QApplication.processEvents()
    user.tick(chances.chances["yes"].tick)
    user.fill(chances.chances["yes"].inner.box, "7")
    user.click(editor.inputs["given"].more)
    for choice, text in zip(editor.inputs["given"].lines[0].inputs, ("Rain", "no"), strict=True):
        user.select(choice.box, text)
    user.click(editor.apply)
    expectation = "expect Wet: yes 0.07 given Rain = no worth 50 rows"
    user.wait_for_statements(belief, rows, expectation)

    panel = user.workspace.knowledge
    user.show_tab(panel)
    user.click_entry(panel.list, panel.list.entries[0].title)
    assert "Note: Seen <often>" in panel.list.entries[0].detail
    # Odds of 0.7 against the 0.15 that is left for no link.
    user.wait(lambda: "4.67 to 1 for Rain → Wet" in panel.effects.parts["Score"][1].text())
    assert "model space" in panel.effects.rest.text()
    user.click(panel.change)
    editor = user.dialog(StatementEditor)
    user.tick(editor.common_inputs["since until"].inputs[0].tick)
    user.click(editor.apply)
    belief = belief.replace(" because", " from 1000 because")
    user.wait_for_statements(belief, rows, expectation)
    assert isinstance(user.study.knowledge[0], said.Believe)
    assert panel.list.entries[0].detail.startswith("Not in force yet")
    user.click_entry(panel.list, panel.list.entries[1].title)
    user.tick(panel.enabled)
    user.wait_for_statements(belief, f"off {rows}", expectation)
    assert panel.list.entries[1].detail == "Switched off"


def test_a_number_is_typed_for_a_bin_and_a_form_is_fixed(user, tmp_path):
    lines = [f"{20 + row % 60},{row * 7 % 100},{'yes' if row % 3 else 'no'}" for row in range(300)]
    (path := tmp_path / "synthetic.csv").write_text("\n".join(["Age,Dose,Ill", *lines]))
    user.open(path)
    user.press("Ctrl+N")
    editor = user.choose_kind("I know its probabilities")
    chances = editor.inputs["variable chances"]
    user.select(chances.variable.box, "Dose")
    QApplication.processEvents()
    user.click(chances.by_number.more)
    user.fill(chances.by_number.lines[0].inputs[0].line, "-2.5")
    user.click(editor.inputs["given"].more)
    variable, state = editor.inputs["given"].lines[0].inputs
    user.select(variable.box, "Age")
    user.fill(state.box.lineEdit(), "old")
    assert "It also takes a number" in editor.error.text()
    user.fill(state.box.lineEdit(), "5")
    youngest = user.snapshot.schema.column("Age").variable.states[0]
    assert editor.sentence.text().startswith(f"When Age is {youngest} (the bin that holds 5), Dose")
    user.click(editor.apply)
    expectation = 'expect Dose: "-2.5" 0.5 given Age = 5 worth 50 rows'
    user.wait_for_statements(expectation)
    (stated,), context = user.study.knowledge, FormContext(user.snapshot.schema, ())
    again = StatementEditor(user.window, user.study, context, stated, amending=True)
    assert again.statement() == stated
    again.reject()

    user.press("Ctrl+N")
    editor = user.choose_kind("Fix a variable's form")
    user.pick(editor.inputs["variables"], "Ill")
    assert editor.error.text().startswith('This statement does not suit "Ill"')
    user.pick(editor.inputs["variables"], "Ill", "Dose")
    user.click(editor.apply)
    user.wait_for_statements(expectation, "form Dose linear")


def test_a_clash_is_ended_in_one_click_and_one_undo_step(user, table, tmp_path):
    order, offers = "order Rain < Wet", user.window.notice.offers
    user.open(table)
    user.state(order)
    user.wait_for_statements(order)

    user.press("Ctrl+N")
    editor = user.choose_kind("One causes another")
    user.pick(editor.inputs["first"], "Wet")
    user.pick(editor.inputs["second"], "Rain")
    user.click(editor.apply)
    user.take_offer(editor.offers, "Earlier: Rain comes before Wet", "Drop it")
    user.wait_for_statements("require Wet -> Rain")
    assert QApplication.activeModalWidget() is None
    user.press("Ctrl+Z")
    user.wait_for_statements(order)

    user.state("require Wet ~> Rain")
    user.take_offer(offers, "Earlier", "Drop it")
    user.wait_for_statements("require Wet ~> Rain")
    assert not user.workspace.knowledge.entry.line.text()

    path = tmp_path / "more.knowledge"
    path.write_text(f"{order}\nrequire Day -> Wet\nforbid Day -> Wet\n")
    user.drop(path)
    user.take_offer(offers, "New: Day is a direct", "Leave it out")
    user.take_offer(offers, "Earlier", "Drop it")
    user.wait_for_statements(order, "forbid Day -> Wet")
    user.wait(lambda: "Loaded 2 statements" in user.notice)
    user.press("Ctrl+Z")
    user.wait_for_statements("require Wet ~> Rain")


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("off fact hi", ["hidden"]),
        ("no e", ["effects"]),
        ("forbid @", ["@Habits"]),
        ("forbid ha", ["@Habits"]),
        ('forbid "blood p', ['"Blood pressure"']),
        ("believe 0.8 Ward -> Ward f", ["fading", "from"]),
        ("exclude rows where Ward = ", ["East", '"West wing"']),
        ("exclude rows where Ward != East, w", ['"West wing"']),
        ("exclude rows where Ward = East", []),
        ('expect "Blood pressure": low 0.2, h', ["high"]),
        ("order Ward (a", ["apart"]),
        ('ignore Ward because "W', []),
        ("limit 1 parent", []),
        ("bl", ['"Blood pressure"']),
        ("Ward c", ["causes", "comes before"]),
        ("ward causes b", ['"Blood pressure"']),
        ("for", ["forbid", "form"]),
        ("form Ward l", ["linear", "logistic"]),
    ],
)
def test_completion(typed, offers):
    variables = {"Ward": ("East", "West wing"), "Blood pressure": ("low", "high")}
    schema = Schema(tuple(Column(Variable(*each)) for each in variables.items()))
    assert list(complete(typed, schema, (said.Group("Habits", "Ward"),)).offers) == offers
