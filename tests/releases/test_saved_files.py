"""What a release saved opens whole, whichever version opens it."""

import json
from pathlib import Path

import pytest

from bandoler_gui import Settings, Study, read_network
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.study.commands import Undo
from bandoler_gui.study.project import project_file
from bandoler_gui.study.project.import_options_file import read_import_options

RELEASE = Path(__file__).parent / "d93a319"
CONTENTS = json.loads((RELEASE / "contents.json").read_text(encoding="utf-8"))
MORE_CONTENTS = json.loads((RELEASE / "more-contents.json").read_text(encoding="utf-8"))


def stroke_in_smokers(network):
    return dict(network.query({"smoker": "yes"}).marginals["stroke"])


@pytest.fixture(
    params=["as released", "under another version", "saved again, then upgraded", "format-2"]
)
def opened(request, tmp_path, monkeypatch):
    def open_project(name):
        path = RELEASE / name
        if request.param == "format-2":
            path = RELEASE.with_name("format-2") / name
        if request.param == "saved again, then upgraded":
            Study.open(path).save(path := tmp_path / name)
        if request.param != "as released":
            monkeypatch.setattr(project_file, "version", lambda _: "99.0")
        return Study.open(path)

    return open_project


@pytest.mark.parametrize("name", CONTENTS)
def test_a_released_project_holds_all_that_it_did(opened, name):
    snapshot, expected = opened(name).snapshot(), CONTENTS[name]
    assert {
        "rows": snapshot.rows,
        "excluded": snapshot.excluded,
        "arcs": sorted(map(list, snapshot.network.arcs)),
        "variables": {each.name: list(each.states) for each in snapshot.network.variables},
        "statements": len(snapshot.statements),
        "prompts": sorted(prompt.kind for prompt in snapshot.prompts),
        "evidence": [len(report.evidence) for report in snapshot.statements],
        "history": len(snapshot.history),
        "marks": len(snapshot.marks),
        "undo": snapshot.undo,
        "stroke": pytest.approx(stroke_in_smokers(snapshot), abs=1e-12),
    } == expected


@pytest.mark.parametrize("name", MORE_CONTENTS)
def test_a_released_project_keeps_its_confidence_questions_and_alternatives(opened, name):
    snapshot, expected = opened(name).snapshot(), MORE_CONTENTS[name]
    networks = snapshot.alternatives.networks if snapshot.alternatives else ()
    assert {
        "score": pytest.approx(snapshot.score),
        "confidence": pytest.approx([arc.presence * arc.direction for arc in snapshot.arcs]),
        "questions": [question.message for question in snapshot.questions],
        "alternatives": pytest.approx([posterior for _, posterior in networks]),
        "notes": list(snapshot.notes),
    } == expected


def test_a_released_alert_can_be_answered_and_the_answer_undone(opened):
    study = opened("changed.bandoler")
    (alert,) = (prompt for prompt in study.prompts if prompt.kind == "change")
    study.answer(alert, "forget")
    assert alert not in study.prompts
    assert study.snapshot().excluded >= alert.row - 1
    study.apply(Undo())
    assert alert in study.prompts


def test_a_released_project_goes_on_and_its_evidence_grows(opened):
    study = opened("halfway.bandoler")
    before, after = study.snapshot().statements[0], study.run().statements[0]
    assert study.rows == 4000
    assert after.evidence[: len(before.evidence) - 1] == before.evidence[:-1]
    assert after.evidence[-1][0] == 4000


def test_a_released_project_warns_of_adding_its_table_again(opened):
    (warning,) = opened("changed.bandoler").repeat_warnings(RELEASE / "synthetic-ward.csv")
    assert "synthetic-ward.csv was learned before" in warning


def test_the_released_choices_knowledge_and_network_give_the_released_study():
    expected = CONTENTS["changed.bandoler"]
    settings = Settings(in_order=True, importing=read_import_options(RELEASE / "choices.json"))
    knowledge = read_knowledge(RELEASE / "ward.knowledge")
    learned = Study(RELEASE / "synthetic-ward.csv", settings, knowledge).run()
    assert learned.knowledge == Study.open(RELEASE / "changed.bandoler").knowledge
    # Learning again makes other random draws in the gaps of `stroke`.
    for network, error in ((learned.network, 0.01), (read_network(RELEASE / "network.json"), None)):
        assert sorted(map(list, network.arcs)) == expected["arcs"]
        assert stroke_in_smokers(network) == pytest.approx(expected["stroke"], abs=error)
