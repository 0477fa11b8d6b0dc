"""Every answer does exactly what its preview shows."""

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.study.commands import Undo
from tests.worlds import mixed_frame, random_network, table_of

ROWS = 1500


def of_states(seed):
    """Rows of a random network, and a denial of two of its links."""
    network = random_network(6, seed, density=0.7)
    table = table_of(network, ROWS, seed)
    columns = {
        variable.name: np.array(variable.states)[codes]
        for variable, codes in zip(network.variables, table.block.codes, strict=True)
    }
    (a, b), (c, d), (e, f) = np.random.default_rng(seed).permutation(network.arcs)[:3]
    return columns, f"forbid {a} -- {b}\nforbid {c} -- {d}\nrequire {e} -> {f}"


def of_numbers(seed):
    frame = mixed_frame(ROWS, seed)
    columns = {name: frame[name].to_numpy() for name in frame.column_names}
    return columns, "forbid dose -- age, pain, weight\nrequire ward -> ill"


def study_of(world, seed, has_gaps, **settings):
    """In the last third of the rows one column is stuck, which is a change."""
    (columns, knowledge), random = world(seed), np.random.default_rng(seed)
    last = list(columns)[-1]
    columns[last] = columns[last].copy()
    columns[last][2 * ROWS // 3 :] = columns[last][0]
    gaps = {name: random.random(ROWS) < 0.08 * has_gaps for name in columns}
    frame = pa.table({name: pa.array(cells, mask=gaps[name]) for name, cells in columns.items()})
    return Study(frame, Settings(chunk=ROWS // 6, in_order=True, seed=seed, **settings), knowledge)


def check_every_answer(study):
    """For the first prompt of each kind. Returns the kinds that there were."""
    prompts = {p.kind: p for p in reversed((*study.prompts, *study.questions))}.values()
    for prompt in prompts:
        for answer in prompt.answers:
            is_first = prompt.kind == "contradiction" and answer is prompt.answers[0]
            study.previews_prompts = is_first
            before, preview = study.snapshot(), study.preview(answer)
            study.previews_prompts = False
            study.answer(prompt, answer.kind)
            after = study.snapshot()
            had, has = set(before.network.arcs), set(after.network.arcs)
            result = (tuple(sorted(has - had)), tuple(sorted(had - has)))
            assert (preview.would_add, preview.would_remove) == result, (prompt.topic, answer.kind)
            assert preview.rows_set_aside == after.excluded - before.excluded
            if is_first:
                (shown,) = (each for each in before.prompts if each.topic == prompt.topic)
                assert shown.is_previewed
                assert (shown.would_add, shown.would_remove) == result
            study.apply(Undo())
    return {prompt.kind for prompt in prompts}


@pytest.mark.parametrize(
    ("world", "seed", "has_gaps"), [(of_states, 1, False), (of_numbers, 2, True)]
)
def test_a_preview_is_the_result_in_mid_run_and_at_the_end(world, seed, has_gaps):
    study = study_of(world, seed, has_gaps)
    while study.rows < ROWS // 2:
        study.step()
    kinds = check_every_answer(study)
    study.run()
    assert kinds | check_every_answer(study) == {"contradiction", "question", "change"}


def test_previews_change_nothing_in_the_study():
    plain, previewing = (study_of(of_numbers, 3, has_gaps=True) for _ in range(2))
    plain.previews_prompts = False
    while not plain.finished:
        plain.step()
        previewing.step()
        assert all(p.is_previewed == (p.kind == "contradiction") for p in previewing.prompts)
    assert not any(prompt.is_previewed for prompt in plain.prompts)
    assert plain.snapshot().arcs == previewing.snapshot().arcs


def test_a_project_is_looked_at_without_a_search_and_previewed_when_asked(tmp_path):
    study = study_of(of_numbers, 3, has_gaps=False)
    saved = study.run().prompts[0]
    study.save(tmp_path / "study.bandoler")
    opened = Study.open(tmp_path / "study.bandoler")
    assert not opened.snapshot().prompts[0].is_previewed
    assert opened.prompts[0].would_add == saved.would_add != ()
