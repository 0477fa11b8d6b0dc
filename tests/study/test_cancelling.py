"""A study that is cancelled at any pulse stays whole."""

import os
from collections import Counter
from dataclasses import replace
from operator import methodcaller

import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.writing import write_rows
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.study.commands import Edit, SetLearner, Undo
from bandoler_gui.study.inquiries.edits import NextEdits
from bandoler_gui.study.inquiries.saving import DrawSample
from bandoler_gui.support.errors import CancelledError
from tests.obedience import obeys
from tests.worlds import random_network, table_of

TABLE = table_of(random_network(5, 1, density=0.8), 400)
NAMES = TABLE.schema.names
PARAMETERS = {"lam-bacchus": {"expansions": 2}, "refine": {"expansions": 2}, "k2": {"u": 2}}
# How many of an action's pulses are tried. For a longer hunt: BANDOLER_PULSES=1000.
TRIED = int(os.environ.get("BANDOLER_PULSES", "4"))


class Fuse:
    """A pulse that, once lit, cancels at the n-th call and at every call after it."""

    def __init__(self):
        self.calls, self._last = 0, None

    def __call__(self):
        self.calls += 1
        if self._last is not None and self.calls >= self._last:
            raise CancelledError

    def light(self, last):
        self.calls, self._last = 0, last


def cancelled(prepare, act, tried=TRIED):
    """Studies on which `act` was cancelled, each at another pulse, with their earlier snapshots."""
    study = prepare(fuse := Fuse())
    fuse.light(None)
    act(study)
    assert fuse.calls
    for poll_cancel in np.unique(np.linspace(1, fuse.calls, tried).astype(int)):
        study = prepare(fuse := Fuse())
        before = study.snapshot()
        fuse.light(poll_cancel)
        with pytest.raises(CancelledError):
            act(study)
        # Even a pulse that goes on raising lets the study be seen.
        study.snapshot()
        fuse.light(None)
        yield study, before


def settings_for(learner, **others):
    return Settings(learner, chunk=200, parameters=PARAMETERS.get(learner, {}), **others)


def stepped(study):
    study.step()
    return study


def assert_obeys(study):
    in_force = [each for each in study.knowledge if each.holds_at(study.rows)]
    assert obeys(study.snapshot().network.arcs, in_force, NAMES)


def assert_counts_each_row_once(study, codes):
    """By the shown probabilities of a variable that has no parents."""
    network = study.snapshot().network
    root = next(v for v, parents in enumerate(network.dag.parents) if not parents)
    seen = Counter(codes[NAMES.index(network.names[root])].tolist())
    counts = np.array([seen[state] for state in range(len(network.tables[root]))])
    counts = counts + study.settings.prior.per_cell(float(len(counts)))
    np.testing.assert_allclose(network.tables[root], counts / counts.sum())


def assert_goes_on(study, tmp_path, codes=TABLE.block.codes):
    assert_obeys(study)
    study.save(path := tmp_path / "cancelled.bandoler")
    reopened = Study.open(path)
    assert reopened.snapshot().network.arcs == study.snapshot().network.arcs
    for each in (study, reopened):
        assert each.run().rows == len(TABLE.block)
        assert_obeys(each)
        if codes is not None:
            assert_counts_each_row_once(each, codes)


def assert_unchanged(study, before):
    after = study.snapshot()
    assert after.score == pytest.approx(before.score)
    assert after.network.arcs == before.network.arcs
    for new, old in zip(after.network.tables, before.network.tables, strict=True):
        np.testing.assert_allclose(new, old)
    for part in ("statements", "settings", "marks", "history", "undo", "redo", "notes"):
        assert getattr(after, part) == getattr(before, part)
    for part in ("rows", "excluded", "finished", "prompts", "questions", "alternatives"):
        assert getattr(after, part) == getattr(before, part)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_goes_on_after_a_cancelled_chunk(learner, tmp_path):
    def prepare(poll_cancel):
        # Rules that begin in mid-run, so that the network of the time breaks them.
        staged = "require v0 -> v4 from 150\nno effects of v1 from 350"
        return Study(TABLE, settings_for(learner, dialogue=False), staged, pulse=poll_cancel)

    for study, _ in cancelled(prepare, Study.run):
        assert not study.finished
        assert_goes_on(study, tmp_path)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_takes_back_a_cancelled_statement(learner, tmp_path):
    def prepare(poll_cancel):
        return stepped(Study(TABLE, settings_for(learner, dialogue=False), pulse=poll_cancel))

    act = methodcaller("state", "no effects of v2\nexclude rows 1-100")
    for study, before in cancelled(prepare, act):
        assert_unchanged(study, before)
        assert_goes_on(study, tmp_path)


@pytest.mark.parametrize(
    "command",
    [Edit(parse_knowledge("forbid v1 ~> v2")), Undo(), SetLearner("hc")],
    ids=lambda it: type(it).__name__,
)
def test_a_command_holds_only_if_its_search_had_ended(command, tmp_path):
    redrawn = []

    def prepare(poll_cancel):
        study = Study(TABLE, settings_for("lattice"), "no causes of v3", pulse=poll_cancel)
        study.state("require v0 -> v4")
        study.run()
        redrawn.clear()
        return study

    outcomes = set()
    for study, before in cancelled(
        prepare, lambda it: it.apply(command, lambda: redrawn.append(it.snapshot()))
    ):
        outcomes.add(bool(redrawn))
        if redrawn:
            assert (study.knowledge, study.settings) == (redrawn[0].knowledge, redrawn[0].settings)
            assert not study.finished
        else:
            assert_unchanged(study, before)
        assert_goes_on(study, tmp_path)
    assert outcomes == {False, True}


def test_a_cancelled_check_is_made_up_for(tmp_path):
    def prepare(poll_cancel):
        return Study(TABLE, settings_for("lattice"), "forbid v1 -- v2", pulse=poll_cancel)

    expected = {prompt.topic for prompt in prepare(Fuse()).run().prompts}
    assert expected
    for study, _ in cancelled(prepare, Study.run, 3 * TRIED):
        assert_goes_on(study, tmp_path)
        assert {prompt.topic for prompt in study.prompts} == expected


@pytest.mark.parametrize("others", [{}, {"not_yet": 50}, {"half_life": 100}], ids=str)
def test_missing_values_survive_a_cancelled_imputation(others, tmp_path):
    write_rows(path := tmp_path / "gaps.csv", TABLE.schema.variables, [TABLE.block.codes])
    lines = path.read_text().splitlines()
    lines[1::7] = [line[line.index(",") :] for line in lines[1::7]]
    path.write_text("\n".join(lines))

    def prepare(poll_cancel):
        return Study(path, settings_for("hc", dialogue=False, **others), pulse=poll_cancel)

    whole = prepare(Fuse()).table().block
    assert whole.missing.any()
    for study, _ in cancelled(prepare, Study.run):
        assert_goes_on(study, tmp_path, codes=None)
        kept = study.table().block
        np.testing.assert_array_equal(kept.missing, whole.missing)
        np.testing.assert_array_equal(kept.codes[~kept.missing], whole.codes[~whole.missing])


def test_rows_that_have_left_the_memory_still_count_after_a_cancel():
    long = table_of(random_network(5, 1, density=0.8), 3000)

    def prepare(poll_cancel):
        settings = replace(settings_for("hc", dialogue=False), half_life=100)
        study = Study(long, settings, pulse=poll_cancel)
        study.run()
        return study

    for study, before in cancelled(prepare, methodcaller("state", "exclude rows 1-2900")):
        assert_unchanged(study, before)


def test_a_cancelled_early_finish_takes_no_more_rows(tmp_path):
    def prepare(poll_cancel):
        return stepped(Study(TABLE, settings_for("hc"), pulse=poll_cancel))

    for study, _ in cancelled(prepare, Study.finish):
        study.save(path := tmp_path / "early.bandoler")
        assert study.run().rows == Study.open(path).run().rows == 200


def test_a_broken_row_is_reported_though_the_closing_search_is_cancelled(tmp_path):
    (path := tmp_path / "broken.csv").write_text("a,b\n" + "x,y\ny,x\n" * 2000 + "x,y,z\nx,y\n")
    study = Study(path, Settings(chunk="all", memory=64), pulse=(fuse := Fuse()))
    fuse.light(1)
    with pytest.raises(BandolerError, match=r"broken\.csv"):
        study.step()
    fuse.light(None)
    assert study.run().rows == 4000


def test_cancelled_inquiries_and_added_rows_change_nothing(tmp_path):
    write_rows(more := tmp_path / "more.csv", TABLE.schema.variables, [TABLE.block.codes])

    def prepare(poll_cancel):
        study = Study(TABLE, settings_for("hc"), "require v0 -> v4", pulse=poll_cancel)
        study.run()
        return study

    for act in (
        methodcaller("add_rows", more),
        methodcaller("preview", Edit(parse_knowledge("exclude rows 1-100"))),
        Study.runners_up,
        Study.suggestions,
        NextEdits(),
        DrawSample(100, tmp_path / "sample.csv"),
    ):
        for study, before in cancelled(prepare, act, 2):
            assert_unchanged(study, before)
