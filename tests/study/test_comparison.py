import time
from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.engine.client import Engine
from bandoler_gui.engine.messages import Answered, Cancel, Compare, Open, Refused
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.study.comparison import _split, compare
from bandoler_gui.study.comparison_types import Entrant
from benchmarks.judge import bic, held_out_loss
from tests.worlds import random_network, table_of

TABLE = table_of(random_network(9, 3, density=0.8), 1500)
BOTH = (Entrant("lattice"), Entrant("hc"))


def test_the_figures_are_those_of_an_independent_judge():
    comparison = compare(TABLE, BOTH, Settings(score="bic"))
    training, test = _split(TABLE, 0.2, 0)
    assert sorted([*training.block.row_ids, *test.row_ids]) == list(range(1500))
    assert (comparison.learned_rows, comparison.tested_rows) == (1200, 300)
    first, second = comparison.outcomes
    for outcome in (first, second):
        assert outcome.score == pytest.approx(bic(training, outcome.arcs))
        expected = held_out_loss(training, replace(TABLE, block=test), outcome.arcs)
        assert outcome.log_loss == pytest.approx(expected)
        assert outcome.score_calls > 9 * 8
    kept = set(first.arcs) - set(second.missing) - {arc[::-1] for arc in second.turned}
    assert kept | {*second.extra, *second.turned} == set(second.arcs) != set(first.arcs)


def test_excluded_rows_are_not_tested_on():
    comparison = compare(TABLE, BOTH[1:], knowledge=parse_knowledge("exclude rows 1-1000"))
    assert comparison.tested_rows == np.count_nonzero(_split(TABLE, 0.2, 0)[1].row_ids >= 1000)
    assert compare(TABLE, BOTH[1:], held_out=0).outcomes[0].log_loss is None
    with pytest.raises(BandolerError, match="held-out share"):
        compare(TABLE, BOTH, held_out=1)


def test_a_study_gives_its_table_back_at_any_point():
    study = Study(TABLE, Settings("hc", chunk=700))
    while not study.finished:
        np.testing.assert_array_equal(study.table().block.codes, TABLE.block.codes)
        study.step()
    np.testing.assert_array_equal(study.table().block.codes, TABLE.block.codes)


def test_the_engine_compares_and_can_be_told_to_stop():
    engine, answers, deadline = Engine(), [], time.monotonic() + 120
    try:
        engine.send(Open())
        engine.send(Cancel(engine.send(Compare(BOTH * 50))))
        while len(answers) < 2:
            assert time.monotonic() < deadline
            fresh = [event for event in engine.poll() if isinstance(event, Refused | Answered)]
            if fresh and not answers:
                engine.send(Compare(BOTH))
            answers += fresh
            time.sleep(0.01)
    finally:
        engine.close()
    assert "cancelled" in str(answers[0].error)
    assert tuple(outcome.entrant for outcome in answers[1].result.outcomes) == BOTH
