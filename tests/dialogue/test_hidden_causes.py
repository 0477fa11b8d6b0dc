"""Suspected hidden causes, on synthetic rows whose true causes are known."""

import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

from bandoler_gui import Settings, Study
from bandoler_gui.__main__ import main
from bandoler_gui.counts.moments import Moments, TermLayout
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.dialogue.hidden.collider_evidence import PartialCorrelations
from bandoler_gui.study.commands import Settle, Undo
from bandoler_gui.study.inquiries.effect import EffectOf

PAIR = (("X", "Y"),)
KINDS = ("numbers", "states", "ratings")


def rows_of(kind, rows=3000, *, hidden=1.0, direct=0.0, seed=0):
    """A -> X <- U -> Y <- B, and X -> Y, with U unrecorded."""
    random = np.random.default_rng(seed)

    def value(signal=0.0):
        drawn = signal + random.normal(size=rows)
        return np.sign(drawn) if kind == "states" else drawn

    def recorded(values):
        if kind == "ratings":
            return np.digitize(values / values.std(), [-1.3, -0.4, 0.4, 1.3]) + 1
        return np.where(values > 0, "yes", "no") if kind == "states" else values

    a, b, u = value(), value(), value()
    x = value(a + hidden * u)
    y = value(b + hidden * u + direct * x)
    return pa.table({name: recorded(v) for name, v in zip("ABXY", (a, b, x, y), strict=True)})


def finished(rows, knowledge="", **settings):
    study = Study(rows, Settings(**settings), knowledge)
    study.run()
    return study


def along_the_arc(study):
    (arc,) = (arc for arc in study.snapshot().network.arcs if {*arc} == {"X", "Y"})
    return EffectOf(*arc, resamples=20)(study)


@pytest.mark.parametrize("kind", KINDS)
def test_a_hidden_cause_is_asked_about_drawn_and_warned_of(kind):
    snapshot = (study := finished(rows_of(kind))).snapshot()
    assert snapshot.hidden == PAIR
    assert (snapshot.prompts, study.raised) == ((), ())
    (question,) = (each for each in snapshot.questions if {*each.variables} == {"X", "Y"})
    assert "hidden cause" in question.message
    assert not question.pauses
    assert "X ↔ Y" in snapshot._repr_html_()
    assert along_the_arc(study).sentence.startswith("A hidden cause is suspected")
    for pair in ("XY", "YX"):
        assert (
            "hidden cause acts on both X and Y" in EffectOf(*pair, resamples=20)(study).warnings[0]
        )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("rows", "direct"), [(40, 0.5), (300, 0.15), (300, 0.6), (5000, 0.3)])
def test_a_direct_cause_is_not_suspected_however_weak(kind, rows, direct):
    for seed in range(3):
        table = rows_of(kind, rows, hidden=0, direct=direct, seed=seed)
        assert not finished(table, chunk="all").snapshot().hidden


def test_an_effect_that_avoids_the_link_has_no_warning_of_it():
    study = finished(rows_of("states"), "order A, B < X < Y")
    assert study.snapshot().hidden == PAIR
    for pair, is_warned in (("AX", False), ("BY", False), ("AY", True)):
        warnings = EffectOf(*pair, resamples=20)(study).warnings
        assert any("hidden cause acts" in each for each in warnings) == is_warned


def test_a_few_rows_only_hint_at_it_in_an_effect():
    hinted = [finished(rows_of("numbers", 150, seed=seed), chunk="all") for seed in range(12)]
    study = next(each for each in hinted if each.snapshot().possibly_hidden)
    assert not study.snapshot().bidirected
    assert "cannot settle it" in along_the_arc(study).warnings[0]


@pytest.mark.parametrize(
    ("kind", "hidden", "confounded"),
    [("hidden", (), PAIR), ("forward", (), ()), ("backward", (), ()), ("unknown", PAIR, ())],
)
def test_each_answer_ends_the_question_in_one_undo_step(kind, hidden, confounded, tmp_path):
    finished(rows_of("states")).save(tmp_path / "saved.bandoler")
    with Study.open(tmp_path / "saved.bandoler") as study:
        question = study.snapshot().questions[0]
        assert study.snapshot().hidden == PAIR
        study.apply(Settle(question.answer(kind)))
        after = study.snapshot()
        assert (after.hidden, after.confounded) == (hidden, confounded)
        assert question.topic not in [each.topic for each in after.questions]
        study.apply(Undo())
        assert (study.snapshot().hidden, study.knowledge) == (PAIR, ())
        assert study.snapshot().questions[0].topic == question.topic


def test_a_required_arc_is_still_suspected_and_may_keep_its_hidden_cause():
    study = finished(rows_of("states"), "require X -> Y")
    question = study.snapshot().questions[0]
    assert [answer.kind for answer in question.answers] == ["hidden", "forward", "unknown"]
    study.apply(Settle(question.answer("hidden")))
    assert (study.snapshot().confounded, study.snapshot().not_causal) == (PAIR, ())


def test_it_is_found_before_the_last_row_with_gaps_and_under_another_score():
    table = rows_of("states", 6000)
    gaps = np.random.default_rng(1).random((4, 6000)) < 0.1
    columns = [pa.array(c.to_pylist(), mask=m) for c, m in zip(table.columns, gaps, strict=True)]
    study = Study(pa.table(columns, table.column_names), Settings(chunk=500, score="qnml"))
    while study.rows < 5000:
        study.step()
    assert study.snapshot().hidden == PAIR


def test_the_command_line_lists_it_and_warns_of_an_intervention(tmp_path, capfd):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capfd.readouterr()

    csv.write_csv(rows_of("states"), table := tmp_path / "rows.csv")
    project = tmp_path / "rows.bandoler"
    printed = json.loads(run("learn", table, "--json", "-o", project).out)
    assert printed["hidden"] == [["X", "Y"]]
    assert "Suspected hidden cause: X <-> Y" in run("learn", table).err
    cause = "X" if ["X", "Y"] in printed["arcs"] else "Y"
    assert "hidden cause of X and Y" in run("query", project, "--do", f"{cause}=yes").err


def test_partial_correlations_are_those_of_least_squares_residuals():
    random = np.random.default_rng(0)
    values = random.normal(size=(4, 4)) @ random.normal(size=(4, 500)) + 3
    design = np.vstack([np.ones(500), values])
    moments = Moments(TermLayout(np.arange(1, 6), np.ones(4, int), np.zeros(4, int)))
    moments.add(design, Block(np.zeros((4, 500), np.uint8)), np.ones(500))
    known = design[[0, 4]].T
    r = np.corrcoef((values[:3].T - known @ np.linalg.lstsq(known, values[:3].T)[0]).T)
    (triple,) = PartialCorrelations(moments).triples([0], 1, 2, (3,))
    assert triple.predicted == pytest.approx(abs(r[0, 1] * r[1, 2]), abs=1e-3)
    assert triple.observed == pytest.approx(r[0, 2] * np.sign(r[0, 1] * r[1, 2]), abs=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("direct", "said"),
    [
        (0.0, "order A, B < X, Y\nforbid A -- Y\nforbid B -- X"),
        (0.0, "hidden X <-> Y\nrequire A -> X\nrequire B -> Y\nforbid A -- Y\nforbid B -- X"),
        (0.6, "hidden X <-> Y\nrequire X -> Y\nrequire A -> X\nrequire B -> Y\nforbid A -> Y"),
        (0.6, "hidden X <-> Y\nstructure exactly A -> X -> Y, B -> Y"),
    ],
)
def test_true_statements_beside_a_hidden_cause_are_not_contradicted(kind, direct, said):
    study = finished(rows_of(kind, 5000, direct=direct), said, chunk=1500)
    assert [prompt.message + prompt.details for prompt in study.raised] == []
