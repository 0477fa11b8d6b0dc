import json
import os
import subprocess
import sys

import numpy as np
import pyagrum
import pytest

from bandoler_gui import Study
from bandoler_gui.__main__ import main
from bandoler_gui.cli import learn
from bandoler_gui.support.resources import resource_path
from tests.shared_data import shared_path

KNOWLEDGE = str(resource_path("examples", "clinic.knowledge"))


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    path = tmp_path_factory.mktemp("clinic") / "clinic.csv"
    network = resource_path("examples", "clinic.bif")
    assert main(["sample", str(network), "--rows", "6000", "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize(
    ("table", "rows", "variables"),
    [
        ("sachs/sachs.interventional.txt", 5400, 12),
        ("student/student-mat.csv", 395, 33),
        ("titanic/titanic_train.csv", 891, 8),
        ("mushroom/agaricus-lepiota.data", 8124, 22),
    ],
)
def test_pyagrum_finds_our_arcs_and_probabilities(bandoler, tmp_path, table, rows, variables):
    path = shared_path("tables", table)
    status, out, _ = bandoler("learn", path, "--json", "-o", tmp_path / "out.bif")
    result = json.loads(out)
    assert (status, result["rows"], len(result["variables"])) == (0, rows, variables)
    ours, theirs = Study(path).run().network, pyagrum.loadBN(str(tmp_path / "out.bif"))
    assert [tuple(arc) for arc in result["arcs"]] == list(ours.arcs)
    assert len(ours.arcs) >= variables // 2
    assert theirs.arcs() == set(ours.dag.arcs)
    for (child, parents), table_ in zip(ours.dag.families, ours.tables, strict=True):
        axes = [theirs.variable(member).name() for member in (child, *reversed(parents))]
        found = theirs.cpt(child).reorganize(axes).toarray()
        # A variable with one state is written with a second, impossible one.
        np.testing.assert_allclose(found[tuple(map(slice, table_.shape))], table_, atol=1e-6)


def test_a_contradiction_is_reported_and_the_statement_holds(bandoler, clinic):
    status, out, err = bandoler("learn", clinic, "-k", KNOWLEDGE, "--json")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert result["variables"]["Smoking"] == ["no", "yes"]
    assert {"read", "learn"} <= set(result["seconds"])
    assert ["Smoking", "Bronchitis"] in result["arcs"]
    assert ["Smoking", "Heart_disease"] not in result["arcs"]
    prompt, *questions = result["prompts"]
    assert {question["kind"] for question in questions} == {"question"}
    assert prompt["answers"][0]["remove"] == prompt["statements"]
    assert prompt["kind"] == "contradiction"
    assert prompt["statements"] == ["forbid Smoking -- Heart_disease"]
    assert prompt["variables"] == ["Smoking", "Heart_disease"]
    assert f"{prompt['row']:,} rows" in prompt["message"]


def test_arcs_go_to_standard_output_and_messages_to_standard_error(bandoler, clinic):
    status, out, err = bandoler("learn", clinic, "--learner", "hc", "--chunk", "all")
    assert status == 0
    assert all(" -> " in line for line in out.splitlines())
    assert f"Arcs: {len(out.splitlines())}." in err


def test_standard_input_and_the_hash_seed_change_nothing(clinic, tmp_path):
    results = []
    for hash_seed, source in (("1", "-"), ("2", str(clinic))):
        command = ["learn", source, "--memory", "16", "-k", KNOWLEDGE, "--json"]
        with clinic.open("rb") as rows:
            done = subprocess.run(
                [sys.executable, "-m", "bandoler_gui", *command],
                stdin=rows,
                capture_output=True,
                check=True,
                env=os.environ | {"PYTHONHASHSEED": hash_seed},
            )
        results.append({key: json.loads(done.stdout)[key] for key in ("rows", "arcs", "score")})
    assert results[0] == results[1]
    assert results[0]["rows"] == 6000


def test_a_picture_needs_no_display(clinic, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    subprocess.run(
        [sys.executable, "-m", "bandoler_gui", "learn", clinic, "-o", tmp_path / "network.png"],
        check=True,
        env={name: value for name, value in os.environ.items() if name not in hidden},
    )
    assert (tmp_path / "network.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 9, "binary"), (b"a,b,c\n", "no rows"), (None, "")],
)
@pytest.mark.parametrize("options", [[], ["--memory", "16"]])
def test_a_bad_table_gets_one_message(bandoler, tmp_path, content, cause, options):
    path = tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    status, out, err = bandoler("learn", path, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "bad.csv" in err
    assert cause in err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\nrequire Smokin -> Cough", ["k.txt, line 2", 'Did you mean "Smoking"']),
        ("require Smoking", ["k.txt, line 1", "The form is"]),
        ("require Age -> ECG\norder ECG < Age", ["k.txt", "require Age -> ECG", "order ECG < Age"]),
    ],
)
def test_bad_knowledge_names_its_file_place_and_cause(bandoler, clinic, tmp_path, text, expected):
    (tmp_path / "k.txt").write_text(text)
    status, out, err = bandoler("learn", clinic, "-k", tmp_path / "k.txt", "-o", tmp_path / "n.bif")
    assert (status, out) == (2, "")
    assert all(part in err for part in expected)
    assert not (tmp_path / "n.bif").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--chunk", "many"], "many"),
        (["--score", "best"], "bdeu"),
        (["-o", "network.doc"], "network.doc"),
        (["-o", "nowhere/network.bif"], "no folder"),
        (["--colour"], "--colour"),
    ],
)
def test_a_bad_option_exits_with_two(bandoler, clinic, options, cause):
    status, out, err = bandoler("learn", clinic, *options)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_mistyped_command_gets_a_suggestion(bandoler):
    assert bandoler("lern", "table.csv") == (
        2,
        "",
        'bandoler: lern is no file or command. Did you mean "learn"?\n',
    )


def test_a_project_is_resumed_added_to_and_converted(bandoler, clinic, tmp_path):
    project, options = tmp_path / "clinic.bandoler", ["-k", KNOWLEDGE, "--json"]
    unbroken = json.loads(bandoler("learn", clinic, *options)[1])
    paused = json.loads(bandoler("learn", clinic, *options, "--stop-at", 2000, "-o", project)[1])
    assert "Did not add" in bandoler("learn", project, clinic, "--stop-at", 3000, "--json")[1]
    asked = ["--of", "Smoking", "--on", "Cough", "--seed", 1]
    assert "keeps its own seed" in bandoler("effect", project, *asked)[2]
    resumed = json.loads(bandoler("learn", project, *options, "-o", project)[1])
    assert 2000 <= paused["rows"] < 3000
    assert {**resumed, "seconds": 0} == {**unbroken, "seconds": 0}
    assert json.loads(bandoler("learn", project, clinic, "--json")[1])["rows"] == 12_000
    assert "keeps its own settings" in bandoler("learn", project, "--score", "bic")[2]
    for name, expected in (("a.csv", '"Smoking","Bronchitis"'), ("a.knowledge.txt", "1 Age")):
        assert bandoler("convert", project, tmp_path / name)[0] == 0
        assert expected in (tmp_path / name).read_text()


def test_an_output_never_replaces_the_table(bandoler, clinic):
    before = clinic.read_bytes()
    status, _, error = bandoler("learn", clinic, "-o", clinic)
    assert (status, clinic.read_bytes()) == (2, before)
    assert "would be lost" in error


def test_an_output_never_replaces_the_knowledge(bandoler, clinic, tmp_path):
    (path := tmp_path / "mine.knowledge").write_text(text := "ignore Age  # my reason\n")
    (link := tmp_path / "link.knowledge").symlink_to(path)
    for output in (path, link):
        status, _, error = bandoler("learn", clinic, "-k", path, "-o", output)
        assert (status, path.read_text()) == (2, text)
        assert "would be lost" in error


@pytest.mark.parametrize("first", ["t.csv", "p.bandoler"])
def test_repeated_rows_get_one_warning_before_they_are_learned(
    bandoler, tmp_path, monkeypatch, first
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("a,b\n" + "x,x\ny,y\n" * 9)
    bandoler("learn", "t.csv", "-o", "p.bandoler")
    assert "count twice" in bandoler("learn", first, "t.csv", "--json")[1]
    learned = learn._learn

    def learn_and_tell(study, *others):
        failures = learned(study, *others)
        print(f"Learned {study.rows} rows.", file=sys.stderr)
        return failures

    monkeypatch.setattr(learn, "_learn", learn_and_tell)
    before, after = bandoler("learn", first, "t.csv")[2].split("Learned 36 rows.")
    assert (before.count("count twice"), after.count("count twice")) == (1, 0)
