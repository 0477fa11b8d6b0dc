"""The dialogue on synthetic measurements."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.counts.families import Families
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.dialogue.questions.arc_posterior import PosteriorSample
from bandoler_gui.dialogue.questions.fragile_links import fragile_links
from bandoler_gui.dialogue.questions.shape import with_arc_turned
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.study.inquiries.surprises import SurprisingRows


def noise(columns, rows, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))


def finished(knowledge="", settings=None, **columns):
    study = Study(pa.table(columns), settings or Settings(chunk="all"), knowledge)
    study.run()
    return study


def status_of(study):
    return study.snapshot().statements[0].status


def numbers_in(text):
    return [float(each.replace(",", "")) for each in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]


def test_a_number_blocks_a_path_that_its_bins_do_not():
    e, f, g = noise(3, 20_000)
    chain = {"a": e, "b": np.exp(2 * e + f), "c": 2 * (2 * e + f) + g}
    assert status_of(finished("forbid a -- c", **chain)) is Status.SUPPORTED
    binned = finished("forbid a -- c", Settings(chunk="all", score="qnml"), **chain)
    assert "G = " in binned.prompts[0].details


def test_a_denied_link_is_caught_on_few_rows_and_the_test_is_named():
    e, f = noise(2, 150)
    (prompt,) = finished("forbid a -- b", a=e, b=0.7 * e + f).prompts
    assert "regression" in prompt.details


def test_shape_alone_contradicts_no_direction_and_leaves_a_question():
    e, f = noise(2, 5000)
    curve = {"a": e, "b": e * e + f}
    assert status_of(finished("require b -> a", **curve)) is Status.UNDIRECTED
    snapshot = finished(**curve).snapshot()
    (arc,), (question,) = snapshot.arcs, snapshot.questions
    assert (arc.parent, arc.from_shape, arc.direction) == ("a", True, pytest.approx(0.8))
    assert "shape" in question.details


def test_a_linear_chain_has_no_direction_from_shape():
    columns = dict(zip("abcdef", noise(6, 1000).cumsum(axis=0), strict=True))
    assert [arc.from_shape for arc in finished(**columns).snapshot().arcs] == [False] * 5


def test_turning_an_arc_keeps_the_equivalence_class():
    dag = Dag.from_arcs(6, [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (5, 4)])
    undecided = set(dag.arcs) - compelled_arcs(dag)
    for arc in undecided:
        turned = with_arc_turned(dag, arc, undecided)
        assert arc[::-1] in turned.arcs
        assert compelled_arcs(turned) == compelled_arcs(dag)


@pytest.mark.parametrize(("rows", "status"), [(25, Status.UNCHECKED), (8000, Status.CONTRADICTED)])
def test_a_reversed_collider_is_contradicted_once_the_rows_can_show_it(rows, status):
    e, f, g = noise(3, rows)
    study = finished("require c -> a", a=e, b=f, c=e + f + g)
    assert status_of(study) is status
    assert all("look unrelated, yet go together once c is" in p.message for p in study.prompts)


def test_an_experiment_contradicts_a_direction():
    e, f = noise(2, 4000)
    was_set = np.arange(4000) % 2 == 1
    b = np.where(was_set, noise(1, 4000, 1)[0], e + f / 2)
    said = "require b -> a\nintervention arm"
    study = finished(said, a=e, b=b, arm=np.where(was_set, "b", "none"))
    assert status_of(study) is Status.CONTRADICTED


def test_a_bad_stretch_of_numbers_can_be_set_aside():
    e, f = noise(2, 4000)
    f[1000:1350] = e[1000:1350] * 1.5 + f[1000:1350] / 5
    study = finished("forbid a -- b", a=e, b=f)
    (prompt,) = study.prompts
    answer = prompt.answer("set aside")
    assert answer.add[0].ranges[0] == pytest.approx((1001, 1350), abs=15)
    study.answer(prompt, "set aside")
    assert status_of(study) is not Status.CONTRADICTED


LATE = np.arange(2000) >= 1500
AGE, NOISE = 55 + 12 * noise(2, 2000)[0], 8 * noise(2, 2000)[1]


@pytest.mark.parametrize(
    ("change", "words", "figures"),
    [
        (10.0, "typical value was", [120, 130]),
        (NOISE, "varies more", [115, 125, 109, 131]),
        (55 - AGE, "As age goes from", [40, 70, 105, 135, 120, 120]),
    ],
)
def test_a_change_is_told_in_the_columns_own_units(change, words, figures):
    columns = {"age": AGE, "bp": 65 + AGE + NOISE + change * LATE}
    (alert,) = finished("order age < bp", Settings(chunk=100, in_order=True), **columns).raised
    assert alert.variables == ("bp",)
    assert alert.row == pytest.approx(1501, abs=25)
    assert words in alert.message
    assert numbers_in(alert.message)[1:] == pytest.approx(figures, abs=4)


@pytest.mark.parametrize("half_life", [None, 1000])
def test_steady_numbers_with_gaps_and_a_rare_state_raise_no_alert(half_life):
    random = np.random.default_rng(0)
    a, e = random.standard_t(2, (2, 5000))
    rare = random.random(5000) < 0.002
    columns = {
        "a": pa.array(a, mask=random.random(5000) < 0.3),
        "b": np.exp(np.tanh(a) + e / 3 + 3 * rare),
        "c": np.where(rare, "yes", "no"),
    }
    settings = Settings(chunk=250, in_order=True, half_life=half_life)
    assert finished("require a, c -> b", settings, **columns).raised == ()


def test_a_family_too_large_for_a_table_is_checked_watched_and_explained():
    causes = noise(12, 2000, 1)
    y = causes.sum(axis=0) + NOISE / 8 + 2 * LATE
    y[700] -= 9
    columns = {f"x{i}": cause for i, cause in enumerate(causes)}
    said = f"require {', '.join(columns)} -> y"
    study = finished(said, Settings(chunk=250, in_order=True), **columns, y=y)
    assert study.snapshot().network.large
    assert [(alert.kind, alert.variables[0]) for alert in study.raised] == [("change", "y")]
    (first,) = SurprisingRows(1)(study).rows
    assert first.row.number == 701


def test_a_surprising_number_is_told_by_its_value():
    bp = 65 + AGE + NOISE / 4
    bp[7] = 65 + AGE[7] + 17
    study = finished(age=AGE, bp=bp, pulse=bp + noise(1, 2000, 2)[0] - 17 * (np.arange(2000) == 7))
    (first,) = SurprisingRows(1)(study).rows
    assert (first.row.number, first.variable) == (8, "bp")
    assert numbers_in(first.sentence)[:2] == pytest.approx([bp[7], bp[7] - 17], abs=2)


def test_a_number_in_other_units_is_suggested_as_a_duplicate():
    columns = {"kg": AGE, "lb": 2.2 * AGE + NOISE / 2, "other": NOISE[::-1]}
    assert "duplicate" in [each.kind for each in Study(pa.table(columns)).suggestions()]


def test_a_link_that_a_common_effect_could_have_made_is_not_shown_as_sure():
    e, f, g = noise(3, 5000)
    # The effect of a on c cancels that through b, so a and c look like independent causes of b.
    study = finished("require a -> b\nforbid c -> a", a=e, b=e + f, c=f + g)
    a, b, c = map(study._loop.context().schema.names.index, "abc")
    shown = Dag.from_arcs(3, arcs := [(a, b), (a, c), (b, c)])
    context = replace(study._loop.context(), shown=shown)
    found = tuple(fragile_links(context))
    assert found == (((a, c), (b, c)),)
    sure = PosteriorSample(Families.of(shown.families), np.arange(3)[None], fragile=found)
    assert [sure.confidence(arc)[:2] for arc in arcs] == [(1, 1), (0.8, 1), (1, 0.8)]
    study.state("order b < c")
    assert not list(fragile_links(replace(study._loop.context(), shown=shown)))
