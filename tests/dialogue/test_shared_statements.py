"""Several disputes about one statement, of which an answer settles just one."""

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.study.commands import Undo

ROWS = 20_000


def ward():
    """Four causes of Y, which has the effect Z. M and N are coins that matter to nothing."""
    random = np.random.default_rng(0)
    columns = {name: random.random(ROWS) < 0.5 for name in "ABCDMN"}
    columns["Y"] = random.random(ROWS) < 0.1 + 0.2 * sum(columns[name] for name in "ABCD")
    columns["Z"] = columns["Y"] ^ (random.random(ROWS) < 0.2)
    return pa.table({name: np.where(cells, "yes", "no") for name, cells in columns.items()})


TABLE = ward()


def finished(text):
    study = Study(TABLE, Settings(chunk="all"), text)
    study.previews_prompts = False
    study.run()
    return study


def topics(study):
    return {prompt.topic for prompt in study.prompts}


def test_trusting_the_data_drops_one_arc_of_three_and_previews_just_that():
    study = finished("require A, M, B -> Y")
    study.previews_prompts = True
    (prompt,) = study.prompts
    assert (prompt.would_add, prompt.would_remove) == ((), (("M", "Y"),))
    study.answer(prompt, prompt.answers[0].kind)
    assert study.knowledge == parse_knowledge("require A, B -> Y")


@pytest.mark.parametrize(
    "text",
    [
        "require A, M, N -> Y",
        "forbid A, B, M -- Y",
        "tentative no causes of Y, M",
        "only A, B -> Y",
        "tentative order Y < A, B, M",
        "structure exactly A -> Y, M -> Y, B",
    ],
)
def test_answering_one_dispute_leaves_the_others_open(text):
    study = finished(text)
    prompt, *others = study.prompts
    raised = study.raised
    assert others
    for answer in prompt.answers:
        if answer.kind not in ("withdraw", "set aside"):
            assert study.answer(prompt, answer.kind) == [], answer.kind
            assert topics(study) == {other.topic for other in others}, answer.kind
            assert study.raised == raised
            study.apply(Undo())


@pytest.mark.parametrize(
    ("kind", "left"),
    [
        ("withdraw", ""),
        ("narrow", "require A -> Y"),
        ("keep", "require A -> Y\nfact require M -> Y\nfact require N -> Y"),
    ],
)
def test_a_script_can_answer_each_prompt_of_a_list_in_turn(kind, left):
    study = finished("require A, M, N -> Y")
    for prompt in study.prompts:
        study.preview(prompt.answer(kind))
        study.answer(prompt, kind)
    assert set(study.knowledge) == set(parse_knowledge(left))
    assert study.prompts == ()
