"""A table's feed hands out every row once."""

import subprocess
import sys

import numpy as np
import pytest

from bandoler_gui.data.columns.state_names import states_of
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.feeds.table import Table, TableFeed
from bandoler_gui.data.options import ColumnOptions
from bandoler_gui.network.variable import Variable

CODES = np.arange(100, dtype=np.uint8)[np.newaxis]
TABLE = Table.from_codes([Variable("row", tuple(map(str, range(100))))], CODES)


def played(seed, chunk):
    feed = TableFeed(TABLE, shuffle_seed=seed)
    rows = []
    while not feed.exhausted:
        block = feed.take(chunk)
        assert len(block)
        rows += block.codes[0].tolist()
    return rows


def test_without_a_seed_rows_come_in_order():
    assert played(None, 30) == played(None, 50) == list(range(100))


def test_the_shuffle_depends_on_the_seed_and_not_on_the_chunks():
    assert played(0, 7) == played(0, 100) != played(1, 100)
    assert sorted(played(0, 7)) == list(range(100)) != played(0, 7)


def test_masks_are_shuffled_with_their_rows():
    table = Table("t", TABLE.schema, Block(CODES, CODES < 10, CODES > 80))
    block = TableFeed(table, shuffle_seed=3).take(100)
    assert (block.missing == (block.codes < 10)).all()
    assert (block.family_mask == (block.codes > 80)).all()


def test_tables_and_network_files_do_not_load_pyarrow():
    modules = "bandoler_gui.data.feeds.table, bandoler_gui.data.feeds.feed, "
    modules += "bandoler_gui.formats.network_files"
    check = f"import sys, {modules}; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", check]) == 0


@pytest.mark.parametrize(
    "states",
    [
        ("ZERO", "LOW", "NORMAL", "HIGH"),
        ("Mild", "Moderate", "Severe"),
        ("very_low", "low", "Very high"),
        ("high", "low", "unknown"),
    ],
)
def test_states_follow_a_common_scale_if_one_holds_them_all(states):
    assert states_of(dict.fromkeys(sorted(states)[::-1], 5), ColumnOptions(), ()).names == states
