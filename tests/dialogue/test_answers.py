import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.study.commands import Settle, Undo
from tests.worlds import clinic, network_of, table_of

TABLE = clinic(60_000)
WRONG = [
    "forbid Smoking -- Heart_disease, ECG",
    "require Breathless -> Heart_disease",
    "tentative order Age < Breathless < Heart_disease",
    "structure exactly Smoking -> Bronchitis, Cough",
    "believe 0.9 Breathless -> Heart_disease",
    "expect Smoking: yes 0.95 worth 200",
]


def contradicted(text, table=TABLE, **settings):
    study = Study(table, Settings(chunk="all", **settings), text)
    study.run()
    return study, study.prompts[0]


def disputed(study):
    return {frozenset(prompt.variables) for prompt in study.prompts}


def given(study, prompt, kind):
    """The snapshot that an answer leads to. It is then undone."""
    study.answer(prompt, kind)
    after = study.snapshot()
    study.apply(Undo())
    return after


@pytest.mark.parametrize("text", WRONG)
def test_every_answer_closes_its_prompt_in_one_undo_step(text):
    study, prompt = contradicted(text)
    study.previews_prompts = False
    assert {"withdraw", "keep", "later"} <= {answer.kind for answer in prompt.answers}
    for answer in prompt.answers:
        after = given(study, prompt, answer.kind)
        assert after.excluded == answer.rows, answer.kind
        assert prompt.topic not in [each.topic for each in after.prompts], answer.kind
        assert (after.knowledge == study.knowledge) == (answer.kind == "later"), answer.kind
        assert study.knowledge == parse_knowledge(text)
        assert prompt.topic in [each.topic for each in study.prompts], answer.kind


@pytest.mark.parametrize(
    ("text", "kind", "outcome"),
    [
        (WRONG[0], "narrow", "forbid Smoking -- ECG"),
        (WRONG[1], "reverse", "require Heart_disease -> Breathless"),
        (WRONG[1], "narrow", "require Breathless -- Heart_disease"),
        (WRONG[1], "soften", "believe 0.8 Breathless -> Heart_disease"),
        (WRONG[1], "hidden", "hidden Breathless <-> Heart_disease"),
        (WRONG[1], "both", f"{WRONG[1]}\nhidden Breathless <-> Heart_disease"),
        (WRONG[1], "keep", "fact require Breathless -> Heart_disease"),
        (WRONG[0], "keep", "forbid Smoking -- ECG\nfact forbid Smoking -- Heart_disease"),
        (WRONG[0], "soften", "forbid Smoking -- ECG\nbelieve 0.2 Smoking -- Heart_disease"),
        (
            WRONG[2],
            "narrow",
            "tentative order Age < Breathless\ntentative order Age < Heart_disease",
        ),
        (WRONG[3], "narrow", "structure exactly Smoking -> Bronchitis, Bronchitis -- Cough"),
        (WRONG[4], "narrow", "believe 0.95 Breathless -- Heart_disease"),
    ],
)
def test_what_an_answer_says_instead(text, kind, outcome):
    study, prompt = contradicted(text)
    study.answer(prompt, kind)
    assert study.knowledge == parse_knowledge(outcome)


def test_an_answer_that_is_not_offered_or_is_given_twice_is_refused():
    study, prompt = contradicted(WRONG[0])
    with pytest.raises(BandolerError, match="Choose: narrow, withdraw"):
        study.answer(prompt, "forward")
    study.answer(prompt, "later")
    with pytest.raises(BandolerError, match="already"):
        study.apply(Settle(prompt.answer("later")))


def test_an_answer_that_was_put_off_does_not_hide_a_later_statement():
    study, prompt = contradicted("forbid Smoking -- Heart_disease")
    study.answer(prompt, "later")
    study.state("forbid Cough -- ECG")
    assert study.prompts == ()
    study.state("structure exactly Smoking, Heart_disease")
    assert disputed(study) == {frozenset(["Smoking", "Heart_disease"])}


def test_a_prompt_put_off_returns_on_several_times_the_evidence_also_after_saving(tmp_path):
    table = table_of(network_of([2, 2], [(0, 1)], seed=3), 30_000)
    study = Study(table, Settings(chunk=250), "forbid v0 -- v1")
    while not study.step():
        pass
    first = study.rows
    study.answer(study.prompts[0], "later")
    study.save(tmp_path / "later.bandoler")
    study = Study.open(tmp_path / "later.bandoler")
    while not study.step():
        assert not study.finished
    assert 2.5 * first < study.rows < 12 * first


def spoiled(rows):
    """Three coins, but for these rows, in which the second copies the first."""
    table = table_of(network_of([2, 2, 5], []), 8000)
    codes = np.random.default_rng(0).integers(0, [[2], [2], [5]], (3, 8000))
    chosen = rows(codes)
    codes[1, chosen] = codes[0, chosen]
    return Table.from_codes(table.schema.variables, codes)


def test_a_bad_stretch_is_found_in_the_files_own_row_numbers():
    study, prompt = contradicted("forbid v0 -- v1", spoiled(lambda _: slice(3000, 3700)))
    answer = prompt.answer("set aside")
    ((first, last),) = answer.add[0].ranges
    assert (first, last) == pytest.approx((3001, 3700), abs=25)
    assert (answer.warning, answer.examples[0]) == ("", first)
    study.answer(prompt, "set aside")
    assert study.prompts == ()


def test_a_bad_subgroup_is_found_and_a_large_share_is_advised_against():
    _, prompt = contradicted("forbid v0 -- v1", spoiled(lambda codes: codes[2] == 3))
    answer = prompt.answer("set aside")
    assert answer.add[0].conditions == parse_knowledge("exclude rows where v2 = s3")[0].conditions
    assert "Advised against" in answer.warning


def test_rows_that_nothing_explains_are_called_cherry_picking():
    _, prompt = contradicted("forbid v0 -- v1", spoiled(lambda _: slice(0, None, 10)))
    assert "cherry-picking" in prompt.answer("set aside").warning
