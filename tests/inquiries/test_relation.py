"""The relation along an arc, against plain fits and the worlds that made the rows."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from scipy.special import expit

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.study.inquiries import relation
from bandoler_gui.study.inquiries.relation import RelationOf, form_in_words
from bandoler_gui.study.inquiries.relations import family_rows
from bandoler_gui.study.inquiries.tables import TableOf

ORDER = "order Age < Dose < Level, Sick, Pain\nforbid Level -- Sick, Pain\nforbid Sick -- Pain"


def world(rows, seed=1):
    """The old get more of a drug that helps, so that as measured it seems to harm."""
    random = np.random.default_rng(seed)
    age = random.normal(size=rows)
    dose = 0.8 * age + 0.6 * random.normal(size=rows)
    pain = np.digitize(age + random.normal(size=rows), [-1, 0, 1])
    return {
        "Age": 60 + 10 * age,
        "Dose": 50 + 10 * dose,
        "Level": 100 + 30 * age - 10 * dose + 10 * random.normal(size=rows),
        "Sick": np.where(random.random(rows) < expit(2.5 * age - dose), "yes", "no"),
        "Pain": np.array(["none", "mild", "moderate", "severe"])[pain],
    }


def learned(columns, knowledge=ORDER, **settings):
    study = Study(pa.table(columns), Settings(chunk="all", dialogue=False, **settings), knowledge)
    study.run()
    return study


@pytest.fixture(scope="module")
def rows():
    return world(1000)


@pytest.fixture(scope="module")
def study(rows):
    return learned(rows)


def test_an_only_parent_has_the_measured_points_and_the_least_squares_line(study, rows):
    found, curve = (found := RelationOf("Age", "Dose")(study)), found.curve
    assert sorted(map(tuple, found.points.T)) == sorted(zip(rows["Age"], rows["Dose"], strict=True))
    age, dose = (study.schema.column(name).scale for name in ("Age", "Dose"))
    line, covariance = np.polyfit(age.of(rows["Age"]), dose.of(rows["Dose"]), 1, cov=True)
    design = np.vander(age.of(curve.x), 2)
    errors = np.sqrt(np.diag(design @ covariance @ design.T))
    assert dose.of(curve.y) == pytest.approx(design @ line, abs=1e-3)
    widening = (dose.of(curve.high) - dose.of(curve.low)) / (2 * 1.96 * errors)
    assert ((widening > 1) & (widening < 2.2)).all()


def test_the_band_of_a_skewed_number_holds_its_true_median():
    held = []
    for seed in range(1, 21):
        rows = world(200, seed)
        columns = {"Age": rows["Age"], "Dose": np.exp(rows["Dose"] / 10)}
        curve = RelationOf("Age", "Dose")(learned(columns, "require Age -> Dose")).curve
        truth = np.exp(5 + 0.08 * (curve.x - 60))
        held.append(((curve.low < truth) & (truth < curve.high)).mean())
    assert 0.9 < np.mean(held) < 0.99


def test_adjusted_points_follow_the_curve_where_the_measured_ones_go_the_other_way(study):
    adjusted, measured = (RelationOf("Dose", "Level", adjusted=it)(study) for it in (True, False))
    assert np.polyfit(*measured.points, 1)[0] > 1
    assert measured.curve is None
    assert np.polyfit(*adjusted.points, 1)[0] == pytest.approx(-1, abs=0.15)
    assert adjusted.curve.y == pytest.approx(150 - adjusted.curve.x, abs=4)
    assert "adjusted to average Age" in adjusted.sentence


def test_a_chance_is_averaged_over_the_other_parent_and_the_shares_agree(study, rows):
    found, age = RelationOf("Dose", "Sick")(study), (rows["Age"] - 60) / 10
    curve, shares = found.curve, found.shares
    truth = np.array([expit(2.5 * age - (dose - 50) / 10).mean() for dose in curve.x])
    assert (found.child_states, found.points) == (("yes",), None)
    assert ((curve.low < truth) & (truth < curve.high)).all()
    assert shares.y == pytest.approx(np.interp(shares.x, curve.x, truth), abs=0.12)
    measured = RelationOf("Dose", "Sick", adjusted=False)(study).shares
    lowest = rows["Sick"][np.argsort(rows["Dose"])[:100]]
    assert measured.y[0] == (lowest == "yes").mean() < measured.y[-1]
    wilson = stats.binomtest(int((lowest == "yes").sum()), 100).proportion_ci(method="wilson")
    assert (measured.low[0], measured.high[0]) == pytest.approx(tuple(wilson))


def test_an_ordered_child_has_the_chance_of_a_state_or_higher_with_its_posterior_band(study):
    found, network = RelationOf("Age", "Pain", "moderate")(study), study.snapshot().network
    assert found.title == "Chance of Pain = moderate or higher"
    fit, curve = network.regressions[network.index("Pain")], found.curve
    draws = np.random.default_rng(0).multivariate_normal(
        fit.coefficients.ravel(), fit.covariance.reshape(fit.coefficients.size, -1), 4000
    )
    terms = fit.parents[0].of(fit.parents[0].scale.of(curve.x), curved=fit.curved[0])
    design = np.vstack([np.ones(len(curve.x)), terms]).T
    odds = np.exp(design @ draws.reshape(-1, *fit.coefficients.shape))
    bands = np.quantile(odds[..., 2:].sum(-1) / odds.sum(-1), [0.025, 0.5, 0.975], axis=0)
    assert np.array([curve.low, curve.y, curve.high]) == pytest.approx(bands, abs=0.005)


def test_a_table_steps_at_the_cuts_and_has_its_own_intervals(rows):
    study = learned(
        {name: rows[name] for name in ("Age", "Sick")}, "require Age -> Sick", score="qnml"
    )
    curve, table = RelationOf("Age", "Sick")(study).curve, TableOf("Sick")(study)
    for drawn, own in zip(
        (curve.y, curve.low, curve.high), (table.probabilities, table.low, table.high), strict=True
    ):
        assert drawn == pytest.approx(own[:, 1].repeat(2))
    assert tuple(curve.x[2::2]) == study.schema.column("Age").cuts
    assert form_in_words(study.snapshot().network, "Sick").startswith("Table")


def test_a_table_is_standardised_to_the_other_parent(rows):
    old, high, sick = rows["Age"] > 60, rows["Dose"] > 50, rows["Sick"] == "yes"
    columns = {"Old": np.where(old, "yes", "no"), "High": np.where(high, "yes", "no")}
    study = learned(columns | {"Sick": rows["Sick"]}, "require Old, High -> Sick", score="qnml")
    found = RelationOf("High", "Sick")(study)
    direct = [
        sum((old == o).mean() * sick[(old == o) & (high == h)].mean() for o in (0, 1))
        for h in (0, 1)
    ]
    assert found.parent_states == ("no", "yes")
    assert found.curve.y == pytest.approx(direct, abs=0.005)
    assert found.shares.y == pytest.approx(direct, abs=0.005)


def test_a_number_with_a_table_has_its_points_and_the_mean_in_each_state(rows):
    old, dose = rows["Age"] > 60, rows["Dose"]
    columns = {"Old": np.where(old, "yes", "no"), "Dose": dose}
    found = RelationOf("Old", "Dose")(learned(columns, "require Old -> Dose\nform Dose table"))
    assert sorted(found.points[1]) == sorted(dose)
    assert found.curve.y == pytest.approx([dose[~old].mean(), dose[old].mean()], abs=0.5)
    errors = np.array([stats.sem(dose[~old]), stats.sem(dose[old])])
    assert found.curve.high - found.curve.y == pytest.approx(1.96 * errors, rel=0.1)


def test_blank_and_excluded_rows_are_no_points(rows):
    dose = pa.array(rows["Dose"], mask=np.arange(1000) < 50)
    study = learned(rows | {"Dose": dose}, f"{ORDER}\nexclude rows 901-1000")
    found = RelationOf("Age", "Dose")(study)
    assert sorted(found.points[1]) == sorted(rows["Dose"][50:900])
    assert "50 rows with a blank" in found.sentence


def test_many_rows_are_thinned_the_same_way_each_time(study, rows, monkeypatch):
    monkeypatch.setattr(family_rows, "_MOST_ROWS", 400)
    monkeypatch.setattr(relation, "_MOST_POINTS", 100)
    first, second = (RelationOf("Age", "Dose")(study) for _ in range(2))
    assert first.points.tolist() == second.points.tolist()
    assert len({*first.points[0]} & {*rows["Age"]}) == 100
    assert "100 rows drawn at random" in first.sentence


@pytest.mark.parametrize(
    ("inquiry", "cause"),
    [
        (RelationOf("Level", "Age"), "no arc Level → Age"),
        (RelationOf("Agee", "Dose"), 'no variable "Agee"'),
        (RelationOf("Age", "Sick", "maybe"), 'no state "maybe"'),
        (RelationOf("Age", "Sick", level=95), "between 0 and 1"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(study, inquiry, cause):
    with pytest.raises(BandolerError, match=cause):
        inquiry(study)
