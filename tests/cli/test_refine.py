"""`bandoler refine`."""

import json

import numpy as np
import pytest

from bandoler_gui import Study, read_network, refine, write_network
from tests.refinement.models import cases_of, clinic

MODEL = clinic(Cough=(("Disease",), [[0.75, 0.25], [0.25, 0.75]]))
WORLD = clinic(Test=(("Disease",), [[0.5, 0.5], [0.1, 0.9]]))


@pytest.fixture
def files(tmp_path):
    """The model, and a table that lacks Absent and calls Smoking "Q7"."""
    write_network(MODEL, model := tmp_path / "model.bif")
    cells = np.array(["no", "yes"])[cases_of(WORLD, 800, 1).codes[:-1].T]
    lines = [",".join(["Q7", *WORLD.names[1:-1]]), *map(",".join, cells)]
    (table := tmp_path / "rows.csv").write_text("\n".join(lines))
    return model, table


def test_the_json_is_that_of_learn_with_one_entry_a_disputed_variable(bandoler, files):
    status, out, _ = bandoler("refine", *files, "--map", "Q7=Smoking", "--json")
    found = json.loads(out)
    assert status == 0
    assert found.keys() >= json.loads(bandoler("learn", files[1], "--json")[1]).keys()
    assert {*map(tuple, found["arcs"])} == {*MODEL.arcs}
    assert found["latent"] == ["Absent"]
    entries = [(each["variable"], each["kind"], each["arc"]) for each in found["disagreements"]]
    assert entries == [("Test", "table", None), ("Cough", "missing link", ["Season", "Cough"])]
    study = refine(*files, columns={"Q7": "Smoking"})
    assert [e["message"] for e in found["disagreements"]] == [
        p.message for p in study.disagreements
    ]
    assert found["refinement"]["held_out"]["low"] > 0


def test_accept_adds_the_arc_and_leaves_a_stated_worth(bandoler, files, tmp_path):
    outputs = ("-o", tmp_path / "new.bif", "-o", tmp_path / "new.bandoler")
    worths = ("--worth", "200", "--worth", "Test=1e9")
    status, out, _ = bandoler("refine", *files, "--accept", *worths, *outputs)
    assert status == 0
    assert "Accepted: Season → Cough is missing." in out
    assert "Disagreement: The table of Test is off." in out
    network = read_network(tmp_path / "new.bif")
    assert {*network.arcs} == {*WORLD.arcs}
    assert network.tables[network.index("Test")] == pytest.approx(MODEL.tables[3])
    winters = cases_of(WORLD, 800, 1).codes[1].sum()
    assert network.tables[network.index("Season")][1] == pytest.approx((100 + winters) / 1000)
    with Study.open(tmp_path / "new.bandoler") as study:
        assert study.snapshot().worths == {None: 200, "Test": 1e9}


def test_a_project_with_a_model_is_a_model(bandoler, files, tmp_path):
    Study.from_model(MODEL, knowledge="forbid Season -- Cough").save(tmp_path / "own.bandoler")
    found = json.loads(bandoler("refine", tmp_path / "own.bandoler", files[1], "--json")[1])
    assert [each["variable"] for each in found["disagreements"]] == ["Test"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--worth", "much"], "takes ROWS or VARIABLE=ROWS"),
        (["--worth", "-3"], "above 0"),
        (["--worth", "nan"], "above 0"),
        (["--worth", "Tset=3"], 'no variable "Tset"'),
        (["--map", "Q7"], "takes COLUMN=VARIABLE"),
        (["--map", "Q8=Smoking"], 'no column "Q8"'),
        (["--map", "Q7=Smoker"], 'no variable "Smoker"'),
        (["--map", "Q7=Smoking", "--map", "Q7=Absent"], "twice"),
    ],
)
def test_bad_options_are_named(bandoler, files, options, cause):
    status, out, error = bandoler("refine", *files, *options)
    assert (status, out) == (2, "")
    assert cause in error


def test_the_model_is_not_overwritten(bandoler, files):
    before = files[0].read_bytes()
    assert bandoler("refine", *files, "-o", files[0])[0] == 2
    assert files[0].read_bytes() == before


def test_the_report_has_the_disagreements_and_the_command(bandoler, files, tmp_path):
    assert bandoler("refine", *files, "--worth", "Test=50", "-o", tmp_path / "report.html")[0] == 0
    page = (tmp_path / "report.html").read_text()
    assert "<h3>The table of Test is off</h3>" in page
    assert "bandoler refine MODEL rows.csv --seed 0 --worth Test=50" in page
    assert "no objection" not in page
