"""The probabilities under the adaptive score, and what is said of them. All rows are synthetic."""

import json

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import BandolerError, Prior, Settings, Study, read_network, write_network
from bandoler_gui.study.commands import SetPrior, Undo
from bandoler_gui.study.inquiries.arcs import ExplainArc
from bandoler_gui.study.inquiries.edits import NextEdits
from bandoler_gui.study.inquiries.tables import TableOf
from benchmarks.probabilities import REQUIRED, sparse_family, table_accuracy
from benchmarks.worlds import world


def learned(frame, knowledge="", **settings):
    frame = pa.table(frame) if isinstance(frame, dict) else frame
    study = Study(frame, Settings(**{"dialogue": False, "chunk": 5000} | settings), knowledge)
    study.run()
    return study


def shapes(rows=500):
    """A number that raises one, lowers another, and does both to a third."""
    x, *noise = np.random.default_rng(1).normal(size=(5, rows))
    ill = np.where(2 * x + noise[3] > 0, "yes", "no")
    return {"x": x, "down": noise[0] - x, "bowl": x**2 + noise[1] / 2, "ill": ill, "idle": noise[2]}


def test_four_parents_on_300_rows_are_near_the_truth_and_their_intervals_hold_it():
    error, coverage, width = table_accuracy("additive", seeds=range(1, 5))
    assert error <= 0.07
    assert coverage >= 0.9
    assert width < 0.4


def test_a_table_that_is_not_additive_keeps_its_own_lines():
    adaptive, plain = (table_accuracy("parity", 1000, [1, 2], s) for s in ("adaptive", "qnml"))
    assert adaptive.error <= 1.05 * plain.error
    assert adaptive.coverage >= 0.9


@pytest.mark.parametrize("form", ["", "form y table"])
def test_a_line_with_no_rows_gets_the_regressions_answer(form):
    frame, truth = sparse_family("additive", 150, 3)
    study = learned(frame, f"{REQUIRED}\n{form}")
    table = TableOf("y")(study)
    empty = table.counts.sum(axis=1) == 0
    assert empty.sum() > 5
    error = abs(table.probabilities[empty, 1] - truth[empty]).mean()
    assert error < abs(0.5 - truth[empty]).mean() / 2
    assert study.snapshot().network.tables[4].reshape(-1, 2) == pytest.approx(table.probabilities)


def test_an_unseen_case_is_not_passed_off_as_impossible():
    table = TableOf("bowl")(
        learned(shapes(40), "require x, down, ill, idle -> bowl\nform bowl table")
    )
    assert ((table.low <= table.probabilities) & (table.probabilities <= table.high)).all()
    assert table.high[table.counts.sum(axis=1) == 0].min() > 0.01


def test_a_prior_network_outweighs_a_few_rows(tmp_path):
    truth = learned(sparse_family("parity", 5000, 1)[0], REQUIRED).snapshot().network
    write_network(truth, path := tmp_path / "prior.bif")
    stated = f'{REQUIRED}\nprior worth 50000 rows: file "{path.as_posix()}"'
    found = learned(sparse_family("additive", 100, 1)[0], stated).snapshot().network
    assert abs(found.tables[4] - truth.tables[4]).max() < 0.05


def test_a_heavy_prior_evens_the_table_out_and_can_be_undone():
    study = learned(sparse_family("additive", 300, 1)[0], REQUIRED)
    before = study.snapshot().network.tables[4]
    study.apply(SetPrior(Prior("bdeu", 1e6)))
    assert abs(study.snapshot().network.tables[4] - 0.5).max() < 0.02
    study.apply(Undo())
    assert (study.snapshot().network.tables[4] == before).all()


def test_an_expectation_moves_its_own_lines_and_the_regression():
    stated = "require x -> ill\nform ill logistic\n"
    before = learned(shapes(), stated).snapshot()
    lowest = before.network.variable("x").states[0]
    after = learned(shapes(), f'{stated}expect ill: yes 0.95 given x = "{lowest}" worth 2000')
    for x in (lowest, -1.3):
        assert before.query({"x": x}).marginals["ill"]["yes"] < 0.1
        assert after.snapshot().query({"x": x}).marginals["ill"]["yes"] > 0.75
    assert TableOf("ill")(after).probabilities[-1, 1] > 0.9


def test_a_number_with_many_zeros_keeps_its_shares():
    x, noise = np.random.default_rng(2).normal(size=(2, 2000))
    dose = np.maximum(x + noise - 1, 0)
    network = (
        learned({"x": x, "dose": dose}, "require x -> dose\nform dose linear").snapshot().network
    )
    regression, cuts = network.regressions[1], network.terms[1].cuts
    shares = np.bincount(np.searchsorted(cuts, dose, "right")) / len(dose)
    assert network.tables[0] @ network.tables[1] == pytest.approx(shares, abs=0.01)
    by_value = regression.chances([network.terms[0].scale.of(x)]).mean(axis=0)
    assert by_value == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize(("child", "state"), [("ill", 0), ("down", 3)])
def test_rows_in_which_the_child_was_set_do_not_count(child, state):
    rows = shapes(1000)
    rows[child][500:] = "yes" if child == "ill" else rows["idle"][500:] - 2
    columns = {"x": rows["x"], child: rows[child], "set": np.repeat(["none", child], 500)}
    study = learned(columns, f"require x -> {child}\nintervention set")
    assert TableOf(child)(study).probabilities[0, state] > 0.75
    assert (
        study.snapshot()
        .query({"x": -1.3})
        .marginals[child][study.snapshot().network.variable(child).states[state]]
        > 0.75
    )


def test_rows_that_left_the_memory_still_count_in_a_sparse_table(tmp_path, monkeypatch):
    monkeypatch.setattr(Settings, "row_bytes", 10_000)
    frame, truth = sparse_family("half additive", 6000, 1)
    study = learned(frame, REQUIRED, chunk=500, in_order=True)
    table = TableOf("y")(study)
    assert study.model.counted_rows < 3000
    assert table.counts.sum() == 6000
    assert abs(table.probabilities[:, 1] - truth).mean() < 0.05
    study.save(path := tmp_path / "study.bandoler")
    assert (TableOf("y")(Study.open(path)).probabilities == table.probabilities).all()


def test_arcs_say_which_way_and_by_what_form():
    study = learned(shapes(), "require x -> down, ill, idle")
    arcs = {arc.child: arc for arc in study.snapshot().arcs}
    signs = {child: arc.sign for child, arc in arcs.items()}
    assert signs == {"down": -1, "ill": 1, "bowl": 0, "idle": 0}
    said = {child: " ".join(ExplainArc("x", child)(study).details) for child in arcs}
    assert "A higher x lowers down" in said["down"]
    assert "raises the chance that ill is yes" in said["ill"]
    assert "Its relation to x is curved" in said["bowl"]
    assert "does not pay for a larger regression" in ExplainArc("idle", "down")(study).sentence


def test_a_curve_leans_an_undecided_arc_and_a_line_does_not():
    rows = shapes()
    (curve,) = (
        (study := learned({name: rows[name] for name in ("x", "bowl")}, dialogue=True))
        .snapshot()
        .arcs
    )
    (line,) = learned({name: rows[name] for name in ("x", "down")}, dialogue=True).snapshot().arcs
    assert (curve.parent, curve.from_shape, line.from_shape) == ("x", True, False)
    assert "shape of the relation" in " ".join(ExplainArc("x", "bowl")(study).details)


def test_an_arc_that_only_the_floor_keeps_out_is_said_to_be():
    study = learned(world("ordinal", 20_000, 1).frame, chunk=20_000)
    edit = next(edit for edit in NextEdits(30)(study) if edit.is_under_floor)
    assert "floor for misfit" in edit.sentence
    assert "floor for misfit" in ExplainArc(edit.parent, edit.child)(study).sentence


def test_a_note_names_an_arc_that_a_cap_keeps_out():
    state = np.random.default_rng(7).integers(50, size=2000)
    columns = {"state": [f"s{n}x" for n in state], "division": [f"d{n % 9}x" for n in state]}
    assert any("would pay" in note for note in learned(columns, score="qnml").snapshot().notes)
    assert not any("would pay" in note for note in learned(columns).snapshot().notes)


@pytest.fixture(scope="module")
def network():
    return learned(shapes(), "require x -> down, ill, bowl").snapshot().network


def test_the_network_json_keeps_regressions(network, tmp_path):
    write_network(network, path := tmp_path / "network.json")
    read = read_network(path)
    assert (read.forms, read.terms) == (network.forms, network.terms)
    assert read.query({"x": 0.3}).marginals == network.query({"x": 0.3}).marginals
    assert read.query({"x": 0.3}).marginals != read.query({"x": 0.2}).marginals


@pytest.mark.parametrize(
    ("part", "key", "value", "fault"),
    [
        ("regression", "form", "table", "must have the form"),
        ("regression", "coefficients", [1.0], "needs 2 coefficients"),
        ("regression", "coefficients", [1.0, float("nan")], "not finite"),
        ("regression", "spread", 0, "above 0"),
        ("regression", "curved", ["ill"], "not a parent"),
        ("regression", "edges", [1, 0, 2], "rising order"),
        ("regression", "covariance", "none", "wrong kind"),
        ("scale", "scores", [0.0], "a score for each"),
        ("scale", "cuts", [1.0], "needs 3 cuts"),
        ("scale", "below", [2.0], "shares from 0 to 1"),
    ],
)
def test_a_damaged_regression_is_refused(network, tmp_path, part, key, value, fault):
    write_network(network, path := tmp_path / "network.json")
    document = json.loads(path.read_text())
    document["variables"][1][part][key] = value
    path.write_text(json.dumps(document))
    with pytest.raises(BandolerError, match=fault):
        read_network(path)
