"""The "not yet" buffer: rows that fit badly wait, and none is lost."""

import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.feeds.table import Table
from tests.worlds import network_of


def copies(odd):
    """Six columns copy one coin, except in the odd rows, where they disagree."""
    codes = np.tile(np.arange(1000, dtype=np.uint8) % 2, (6, 1))
    codes[::2, odd] ^= 1
    return Table.from_codes(network_of([2] * 6, []).variables, codes)


@pytest.mark.parametrize(("room", "waiting"), [(50, 7), (3, 3)])
def test_odd_rows_wait_as_far_as_there_is_room_and_are_learned_in_the_end(room, waiting):
    table = copies(np.arange(500, 570, 10))
    study = Study(table, Settings("hc", chunk=100, in_order=True, dialogue=False, not_yet=room))
    for _ in range(7):
        study.step()
    assert study.rows == 700 - waiting
    assert any(f"holds {waiting} rows" in note for note in study.snapshot().notes)
    np.testing.assert_array_equal(study.table().block.codes, table.block.codes)
    arcs = "structure exactly v0 -> v1 -> v2 -> v3 -> v4 -> v5"
    study.state(arcs)
    ours, plain = study.run(), Study(table, Settings("hc", dialogue=False), arcs).run()
    assert (ours.rows, ours.score) == (1000, pytest.approx(plain.score))
    for counted, expected in zip(ours.network.tables, plain.network.tables, strict=True):
        np.testing.assert_allclose(counted, expected)


def test_waiting_rows_are_learned_once_the_network_has_come_to_expect_them():
    table = copies(np.arange(300, 1000))
    study = Study(table, Settings("hc", chunk=100, in_order=True, dialogue=False, not_yet=50))
    waiting = []
    for chunk in range(1, 10):
        study.step()
        waiting.append(100 * chunk - study.rows)
    assert (waiting[2], waiting[3], waiting[-1]) == (0, 50, 0)


@pytest.mark.parametrize("room", [0, -1, 2.5, True])
def test_the_room_is_a_positive_number_of_rows(room):
    with pytest.raises(BandolerError, match="above 0"):
        Settings(not_yet=room)
