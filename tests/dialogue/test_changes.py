from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.commands import Undo
from tests.worlds import network_of, table_of

BEFORE = network_of([2, 3, 2, 3], [(0, 1), (1, 2), (2, 3)], seed=5)
AFTER = replace(BEFORE, tables=(*BEFORE.tables[:2], BEFORE.tables[2][:, ::-1], BEFORE.tables[3]))
CHANGING = Table.from_codes(
    BEFORE.variables, np.hstack([sample(BEFORE, 3050, 1), sample(AFTER, 2000, 2)])
)


def alerted(**settings):
    study = Study(CHANGING, Settings(chunk=100, **settings))
    while not (study.step() or study.finished):
        pass
    return study


def test_a_change_is_named_with_its_row_and_only_once():
    study = alerted(in_order=True)
    (alert,) = study.prompts
    assert (alert.kind, alert.variables, alert.pauses) == ("change", ("v2",), True)
    assert alert.row == pytest.approx(3051, abs=15)
    assert study.rows <= 3300
    study.run()
    assert study.raised == (alert,)


def test_shuffled_or_steady_rows_raise_no_alert():
    assert alerted().raised == ()
    steady = Study(table_of(BEFORE, 40_000), Settings(chunk=200, in_order=True))
    assert steady.run().prompts == ()


def test_with_forgetting_an_alert_does_not_pause():
    assert [alert.pauses for alert in alerted(half_life=1000).prompts] == [False]


@pytest.mark.parametrize(("kind", "world"), [("forget", AFTER), ("set aside", BEFORE)])
def test_an_answer_leaves_one_world_and_undo_brings_the_alert_back(kind, world):
    study = alerted(in_order=True)
    (alert,) = study.prompts
    study.state("order v0 < v1 < v2 < v3")
    study.answer(alert, kind)
    snapshot = study.run()
    assert snapshot.prompts == ()
    common = np.bincount(CHANGING.block.codes[1]) > 500
    assert snapshot.network.tables[2][common] == pytest.approx(world.tables[2][common], abs=0.06)
    study.apply(Undo())
    assert study.prompts == (alert,)


def test_rows_excluded_after_an_alert_do_not_hide_the_next_change():
    codes = np.hstack([CHANGING.block.codes, sample(BEFORE, 1000, 3)])
    study = Study(Table.from_codes(BEFORE.variables, codes), Settings(chunk=100, in_order=True))
    while not study.finished:
        for alert in study.step():
            study.answer(alert, "forget")
    assert [alert.row for alert in study.raised] == pytest.approx([3051, 5051], abs=15)
