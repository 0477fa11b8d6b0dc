"""`form` statements, and numbers in `expect`: from their text to the study's families."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.options import options_from_json
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge, write_knowledge
from bandoler_gui.knowledge.checks.consistency import ClashError, check_knowledge
from bandoler_gui.knowledge.checks.effects import effects_of
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import FixForm
from bandoler_gui.study.commands import Redo, SetLearner, Undo
from bandoler_gui.study.online.idle_statements import idle_statements
from tests.worlds import mixed_frame

FIXTURE = Path(__file__).parents[1] / "releases/knowledge-2/ward.knowledge"
FRAME = mixed_frame(300)
SCHEMA = Study(FRAME).schema
ARCS = "require age -> dose\nrequire dose -> pain\nrequire dose, ward -> ill\n"


def compiled(text):
    check_knowledge(knowledge := parse_knowledge(text), SCHEMA)
    return compile_knowledge(knowledge, SCHEMA).score


def shown_forms(study):
    names = study._loop.statistics.numbered.names
    return {names[child]: shown.form for child, shown in study._loop.structure.forms.items()}


def study_of(knowledge, rows=FRAME, **settings):
    return Study(rows, Settings(**{"learner": "hc", "dialogue": False} | settings), knowledge)


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("form * linear", "age dose weight pain"),
        ("form * curved", "age dose weight"),
        ("form * logistic", "pain ward ill"),
        ("form w* table", "weight ward"),
        ("group Some = age, ill\nform @Some, pain linear", "age pain"),
    ],
)
def test_a_wildcard_or_a_group_takes_those_that_the_form_suits(text, taken):
    forms = {SCHEMA.names[variable]: form for variable, form in compiled(text).forms.items()}
    assert forms == dict.fromkeys(taken.split(), text.split()[-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("form age, ill linear", 'not suit "ill": .* an ordered scale. "ill" can be table or logi'),
        ("form pain curved", '"pain" can be table, linear or logistic'),
        ("form age logistic", '"age" can be table, linear or curved'),
        ("form i* curved", "suits none of its variables: curved is for a measured number"),
        ("form agee linear", 'Did you mean "age"'),
        ("expect age: 1 0.2, 2 0.3 worth 5", '"1" and "2" a probability each, but they are one'),
        ("expect ill: yes 0.2 given age = nan worth 5", "It also takes a number"),
        ("expect ill: yes 0.2 given pain = 2.5 worth 5", 'gives "pain" the state "2.5"'),
    ],
)
def test_a_faulty_statement_is_explained(text, message):
    with pytest.raises(BandolerError, match=message):
        compiled(text)


def test_a_script_may_name_the_form_but_not_an_unknown_one():
    assert (FixForm("age", "curved"),) == parse_knowledge("form age curved")
    with pytest.raises(BandolerError, match="The forms are table, linear, curved, logistic"):
        check_knowledge([FixForm("age", "cubic")], SCHEMA)


def test_two_forms_for_one_variable_clash_only_while_both_hold():
    with pytest.raises(ClashError, match=r"from row 9 they give age two forms") as clash:
        compiled("form * linear\nform ill logistic\nform age curved from 9")
    assert len(clash.value.statements) == 2
    assert compiled("form age linear until 9\nform age curved from 9\nform a* linear until 9").forms


def test_its_effect_is_on_the_score_alone():
    effects = effects_of(FixForm(("age", "dose"), "linear"), (), SCHEMA)
    assert {e.bias: e.sentences for e in effects if e.sentences} == {
        "Score": ("Forms: the adaptive score tries only “linear” for age and dose.",)
    }


@pytest.mark.parametrize("learner", ["lattice", "hc"])
def test_the_families_take_each_form_and_undo_gives_back_the_chosen_ones(learner):
    study = study_of(ARCS, learner=learner)
    study.run()
    chosen = shown_forms(study)
    for name, forms in {
        "dose": ("table", "linear", "curved"),
        "pain": ("table", "linear", "logistic"),
        "ill": ("table", "logistic"),
    }.items():
        for form in forms:
            study.state([FixForm(name, form)])
            assert shown_forms(study)[name] == form
            study.apply(Undo())
            assert shown_forms(study)[name] == chosen[name]
            study.apply(Redo())
            assert shown_forms(study)[name] == form
            study.apply(Undo())


def test_forms_follow_their_stages_through_a_saved_project(tmp_path):
    study = study_of(f"{ARCS}form dose table until 200\nform dose curved from 200", chunk=100)
    seen = []
    while not study.finished:
        study.step()
        study.save(tmp_path / "study.bandoler")
        study = Study.open(tmp_path / "study.bandoler")
        seen.append(shown_forms(study)["dose"])
    assert seen == ["table", "curved", "curved"]


def test_a_learner_or_score_of_tables_says_that_it_has_no_use_for_a_form():
    study, text = study_of("form dose linear\nform ill table"), "form dose linear"
    assert idle_statements(study._loop) == ((), ())
    study.apply(SetLearner("k2"))
    note = f"keeps every family as a table, so has no use for “{text}”."
    assert idle_statements(study._loop) == ((text,), (f"The learner k2 {note}",))
    assert idle_statements(study_of(text, score="bic")._loop).notes == (f"The score bic {note}",)
    snapshot = study.run()
    assert [report.status is Status.UNUSED for report in snapshot.statements] == [True, False]
    assert f"The learner k2 {note}" in snapshot.notes


def test_a_note_says_why_a_family_stays_a_table():
    frame = FRAME.append_column("site", pa.array([f"s{row % 70}" for row in range(300)]))
    study = study_of("require site -> dose\nform dose, age linear", frame)
    study.run()
    unused, (note,) = idle_statements(study._loop)
    assert not unused
    assert note.startswith("“form dose, age linear” is followed only in part: dose stays a table")


@pytest.mark.parametrize(("number", "state"), [("-3", 0), ("39.9", 0), ("40", 1), ("6e1", 2)])
def test_a_number_in_expect_is_its_bin_even_if_that_is_renamed(number, state):
    names = {"<40": "young", "40 to <60": "middle", ">=60": "old"}
    choices = {"version": 1, "columns": {"age": {"cuts": [40, 60], "renames": names}}}
    schema, name = (
        study_of("", importing=options_from_json(choices)).schema,
        [*names.values()][state],
    )
    for text in ("expect ill: yes 0.7 given age = {} worth 9", "expect age: {} 0.7 worth 9"):
        by_number, by_name = (parse_knowledge(text.format(each)) for each in (number, name))
        ours, theirs = (compile_knowledge(k, schema).score for k in (by_number, by_name))
        assert ours.pseudo_counts[0].key == theirs.pseudo_counts[0].key
        assert f"age is {name} (the bin that holds {number})" in describe(*by_number, schema)
        assert describe(*by_name, schema) == describe(*by_name)
    assert np.argmax(ours.pseudo_counts[0].network.tables[0]) == state


def test_only_a_file_with_a_form_is_of_version_2(tmp_path):
    knowledge, path = read_knowledge(FIXTURE), tmp_path / "saved.knowledge"
    assert knowledge[3] == FixForm("blood pressure", "curved", note="It levels off with age")
    write_knowledge(knowledge, path)
    assert path.read_text() == FIXTURE.read_text()
    write_knowledge(knowledge[:3], path)
    assert "version" not in path.read_text()
    path.write_text(FIXTURE.read_text().replace("version 2", "version 3"))
    with pytest.raises(BandolerError, match=r"line 1: it is of version 3, .* up to version 2"):
        read_knowledge(path)


@pytest.mark.parametrize("name", ["out.knowledge.txt", "out.required.csv"])
def test_another_tools_format_says_that_it_drops_a_form(name, tmp_path):
    notes = write_knowledge(parse_knowledge("require a -> b\nform * linear"), tmp_path / name)
    assert any("cannot carry “form * linear”" in note for note in notes)
