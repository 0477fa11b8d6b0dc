"""What each pair of a statement is told, on few rows and on many."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import norm, pearsonr, rankdata, ttest_ind

from bandoler_gui import Settings, Study
from bandoler_gui.data.reading import read_table
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.study.project.import_options_file import read_import_options
from tests.shared_data import shared_path


def finished(knowledge, chunk="all", **columns):
    named = {k: np.where(v, "yes", "no") if v.dtype == bool else v for k, v in columns.items()}
    study = Study(pa.table(named), Settings(chunk=chunk), knowledge)
    study.run()
    return study


def verdicts_of(study, place=0):
    return {(v.first, v.second): v for v in study.snapshot().statements[place].verdicts}


def noise(columns, rows, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))


@pytest.mark.parametrize("seed", range(3))
def test_a_large_true_family_is_not_blamed_for_its_table(seed):
    causes = np.random.default_rng(seed).integers(0, 3, (4, 300))
    y = (causes - 1).sum(axis=0) + 1.6 * noise(1, 300, seed + 9)[0] > 0
    columns = dict(zip("ABCD", np.array(["red", "green", "blue"])[causes], strict=True))
    study = finished("require A, B, C, D -> Y", 12, **columns, Y=y)
    assert study.raised == ()
    assert {v.status for v in verdicts_of(study).values()} <= {Status.SUPPORTED, Status.UNDIRECTED}


def test_each_arc_has_its_own_verdict():
    a, b, c, e = noise(4, 200)
    found = verdicts_of(finished("require a, b, c -> y", a=a, b=b, c=c, y=a + b + e))
    assert {pair[0]: verdict.status for pair, verdict in found.items()} == {
        "a": Status.SUPPORTED,
        "b": Status.SUPPORTED,
        "c": Status.UNCHECKED,
    }
    assert found["a", "y"].p_value < 1e-9 < 0.05 < found["c", "y"].p_value
    assert found["c", "y"].size.low < 0 < found["c", "y"].size.high


def test_a_risk_difference_is_adjusted_for_the_confounder():
    random = np.random.default_rng(0)
    old = random.random(20_000) < 0.5
    drug = random.random(20_000) < 0.2 + 0.6 * old
    ill = random.random(20_000) < 0.1 + 0.4 * old + 0.2 * drug
    said = "require drug -> ill\norder old < drug < ill"
    size = verdicts_of(finished(said, old=old, drug=drug, ill=ill))["drug", "ill"].size
    assert size.measure == "risk difference"
    assert 0.17 < size.low < 0.2 < size.high < 0.23
    assert "allowing for old" in size.sentence


def test_a_mean_difference_and_a_correlation_are_scipys():
    x, e = noise(2, 400)
    treated = x > 0
    bp = 120 + 8 * treated + 10 * e
    size = verdicts_of(finished("require treated -> bp", treated=treated, bp=bp))[
        "treated", "bp"
    ].size
    welch = ttest_ind(bp[treated], bp[~treated], equal_var=False).confidence_interval()
    assert (size.low, size.high) == pytest.approx(welch, abs=0.02)
    size = verdicts_of(finished("require x -> bp", x=x, bp=bp))["x", "bp"].size
    plain = pearsonr(*(norm.ppf((rankdata(each) - 0.5) / 400) for each in (x, bp)))
    assert (size.low, size.high) == pytest.approx(plain.confidence_interval(), abs=0.01)


def test_each_disputed_pair_of_a_statement_has_its_own_prompt():
    a, e, f, g = noise(4, 500)
    study = finished("forbid a -- b, c, d", a=a, b=a + e, c=a + f, d=g)
    assert sorted(prompt.variables for prompt in study.prompts) == [("a", "b"), ("a", "c")]


def test_a_few_statements_are_tested_more_keenly_than_many():
    a, e, *others = noise(32, 400, 3)
    e -= a * (a @ e) / (a @ a)  # So that the correlation is just 0.16, and p about 0.001.
    columns = {"a": a, "b": 0.16 * a / a.std() + e / e.std()} | {
        f"z{i}": each for i, each in enumerate(others)
    }
    alone, among = (
        finished(f"forbid a -- b\n{more}", **columns).snapshot().statements[0].status
        for more in ("", "forbid z* -- z*")
    )
    assert alone is Status.CONTRADICTED
    assert among is not Status.CONTRADICTED


def test_directions_that_fail_only_together_name_each_other():
    e, f, g = noise(3, 3000)
    said = "require a -> b\nrequire c -> b"
    study = finished(said, a=e, b=e + f, c=e + f + g)
    first, second = parse_knowledge(said)
    assert {(p.statements, p.premises) for p in study.prompts} == {
        ((first,), (second,)),
        ((second,), (first,)),
    }
    assert all(
        "a is a direct cause" in p.message and "c is a direct" in p.message for p in study.prompts
    )
    study.answer(study.prompts[0], "withdraw")
    assert study.prompts == ()


def test_a_ban_that_fails_only_under_an_order_names_the_order():
    e, f, g = noise(3, 3000)
    chain = {"a": e, "m": e + f, "b": e + f + g}
    assert finished("forbid a -- b", **chain).prompts == ()
    study = finished("forbid a -- b\norder a, b < m", **chain)
    (prompt,) = study.prompts
    assert prompt.premises == study.knowledge[1:]
    assert "This takes “" in prompt.message


def test_one_idle_cause_among_several_is_singled_out():
    *causes, e = noise(6, 20_000)
    columns = dict(zip("abcdm", np.array(causes) > 0, strict=True))
    y = sum(columns[name] for name in "abcd") + e > 2
    (prompt,) = finished("require a, b, m, c, d -> y", **columns, y=y).prompts
    assert prompt.variables == ("m", "y")


def test_a_few_rows_that_happen_to_agree_contradict_nothing():
    a = np.arange(12) % 2 == 0
    assert finished("forbid a -- b", a=a, b=a).raised == ()


def test_a_true_arc_that_no_single_cause_shows_is_not_called_absent():
    a, b, slip = noise(3, 20_000)
    y = (a > 0) ^ (b > 0) ^ (slip > 1.5)
    assert finished("require a, b -> y", a=a > 0, b=b > 0, y=y).raised == ()


FINDINGS = '"Chest pain type", thalach, exang, oldpeak, slope, ca, thal'


def heart(knowledge, rows=None):
    path = shared_path("tables/heart/processed.cleveland.data")
    case = path.parents[3] / "cases" / "twelve-rows"
    table = read_table([path], read_import_options(case / "choices.json"))
    table = replace(table, block=table.block.rows(0, rows or len(table.block)))
    study = Study(table, knowledge=knowledge or (case / "heart.knowledge").read_text())
    study.run()
    return study


def test_no_true_statement_about_the_heart_table_stops_it():
    assert heart("", 250).raised == ()


def test_the_heart_table_shows_that_sex_bears_on_disease():
    said = f"order age, sex < disease < {FINDINGS}\nforbid sex -- disease"
    study = heart(f"{said}\nrequire disease -> {FINDINGS}")
    assert [prompt.variables for prompt in study.prompts] == [("sex", "disease")]
    assert sum(each.status is Status.SUPPORTED for each in verdicts_of(study, 2).values()) >= 5


def test_a_clear_link_among_rough_measurements_is_supported():
    said = "require Glucose, BMI, BloodPressure, SkinThickness -> Outcome"
    (study := Study(shared_path("tables/tiers/pima.txt"), Settings(chunk="all"), said)).run()
    found = verdicts_of(study)
    assert found["BMI", "Outcome"].status in (Status.SUPPORTED, Status.UNDIRECTED)
    assert found["SkinThickness", "Outcome"].status is Status.UNCHECKED
