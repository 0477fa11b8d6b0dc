"""Gaps are filled, kept as a state or dropped, and the default follows a calibrated test."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from bandoler_gui.data.columns import missingness
from bandoler_gui.data.columns.missingness import informative_gaps, log_upper_tail
from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.data.feeds import stream
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import ColumnOptions, ImportOptions
from bandoler_gui.data.reading import read_table
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.study import Study
from bandoler_gui.support.errors import BandolerError
from tests.data.decoded import cells_of, csv_of, rows_of, said
from tests.shared_data import shared_path

SMALL = csv_of(x=["u", "", "v", "v", "?", "u", "v"], y=["1", "2", "NA", "1", "2", "2", "1"])


def test_filled_gaps_are_marked_and_hold_the_commonest_state(read):
    table = read(SMALL)
    column = table.schema.columns[0]
    assert (column.filled, column.gap, column.variable.states) == (True, None, ("u", "v"))
    assert cells_of(table, "x") == list("uvvvvuv")
    assert np.argwhere(table.block.missing).tolist() == [[0, 1], [0, 4], [1, 2]]
    assert table.block.family_mask is None
    assert said(table, '(blank, ? or NA) are filled in from the network: 2 in "x" and 1 in "y".')


@pytest.mark.parametrize("streamed", [False, True])
def test_dropped_rows_leave_and_the_others_keep_their_places(files, monkeypatch, streamed):
    monkeypatch.setattr(stream, "PREFIX_ROWS", 3)
    options = ImportOptions(gaps="state", columns={"x": ColumnOptions(gaps="drop")})
    paths = files(SMALL, "x,y\n,1\n", "x,y\nw,3\n?,1\n")
    feed = open_feed(
        paths, shuffle_seed=None, row_budget_bytes=1 << 20, stream=streamed, options=options
    )
    blocks = [feed.take(2) for _ in range(3)]
    assert feed.exhausted
    assert [place for block in blocks for place in block.row_ids] == [0, 2, 3, 5, 6, 8]
    assert [row for block in blocks for row in rows_of(feed.schema, block)] == [
        ["u", "1"], ["v", GAP_STATE], ["v", "1"], ["u", "2"], ["v", "1"], ["w", "3"],
    ]  # fmt: skip
    assert said(feed, "Dropped 4 of 10 rows")
    assert said(feed, '4 in "x"')


def test_a_table_with_a_gap_in_every_row_learns_but_cannot_drop_them(read):
    text = csv_of(x=["u", "v", "", ""] * 9, y=["", "", "u", "v"] * 9)
    assert Study(read(text)).run().rows == 36
    with pytest.raises(BandolerError, match="dropping such rows leaves none"):
        read(text, gaps="drop")


def test_a_tick_box_keeps_its_blanks(read):
    table = read(csv_of(x=["yes", "", "", "yes"], y=[1, 2, 1, 2]))
    assert cells_of(table, "x") == ["yes", GAP_STATE, GAP_STATE, "yes"]


def test_the_tail_bound_is_close_above_the_exact_tail():
    draw = np.random.default_rng(0)
    total = draw.integers(2, 3000, 2000)
    marked, drawn = draw.integers(0, total + 1), draw.integers(0, total + 1)
    least, most = np.maximum(0, marked + drawn - total), np.minimum(marked, drawn)
    hits = draw.integers(least, most + 1)
    exact = hypergeom.logsf(hits - 1, total, marked, drawn)
    excess = log_upper_tail(hits, drawn, marked, total) - exact
    assert excess.min() > -1e-8
    assert excess[exact < -7].max() < 0.1


def test_false_alarms_stay_within_their_rate(monkeypatch):
    monkeypatch.setattr(missingness, "FALSE_ALARM_RATE", 0.1)
    draw, alarms = np.random.default_rng(0), 0
    for _ in range(300):
        codes = draw.choice(3, (5, 200), p=[0.9, 0.09, 0.01]).astype(np.uint8)
        codes[draw.random(codes.shape) < [[0.01], [0.05], [0.2], [0.5], [0.9]]] = 255
        alarms += bool(informative_gaps(codes, [3] * 5, range(5)))
    assert 0 < alarms <= 30


def test_random_gaps_in_alarm_are_all_filled_and_telling_ones_get_a_note(read):
    network, draw = read_network(shared_path("networks", "alarm.bif")), np.random.default_rng(0)
    codes = sample(network, 20_000, draw)
    columns = {
        variable.name: np.where(draw.random(20_000) < 0.2, "", np.array(variable.states)[line])
        for variable, line in zip(network.variables, codes, strict=True)
    }
    assert [column.filled for column in read(csv_of(**columns)).schema.columns] == [True] * 37
    columns["CVP"][(columns["HR"] == "NORMAL") & (draw.random(20_000) < 0.15)] = ""
    table = read(csv_of(**columns))
    assert all(column.filled for column in table.schema.columns)
    assert said(table, 'varies with another column in "CVP" (with "HR"). Filling assumes')


@pytest.mark.parametrize(
    ("among_men", "among_women", "is_state"),
    [(1.0, 0.0, True), (0.99, 0.05, True), (0.9, 0.0, False), (0.5, 0.0, False), (1.0, 0.7, False)],
)
def test_gaps_are_a_state_only_where_the_column_does_not_apply(
    read, among_men, among_women, is_state
):
    draw = np.random.default_rng(0)
    sex = draw.choice(["f", "m"], 1000)
    blank = draw.random(1000) < np.where(sex == "m", among_men, among_women)
    table = read(csv_of(sex=sex, pregnant=np.where(blank, "", draw.choice(["no", "yes"], 1000))))
    assert table.schema.column("pregnant").filled != is_state
    assert bool(said(table, '"sex" seems to say where they do not apply')) == is_state
    assert bool(said(table, "Filling assumes")) != is_state


def test_zeros_far_below_the_other_numbers_get_a_note(read):
    draw = np.random.default_rng(0)
    is_zero = np.arange(300) < 40
    pressure, alcohol = draw.normal(80, 10, 300).round(), draw.exponential(9, 300).round()
    table = read(csv_of(pressure=pressure * ~is_zero, alcohol=alcohol * ~is_zero))
    assert said(table, 'other numbers: 40 in "pressure". If they stand for gaps')


def test_no_lifeboat_is_invented_on_the_titanic():
    table = read_table([shared_path("tables", "titanic", "titanic3.xlsx")])
    assert cells_of(table, "boat").count(GAP_STATE) == 823
    assert any("do not apply" in n and '823 in "boat"' in n for n in table.notes)
    assert table.schema.columns[table.schema.names.index("embarked")].filled
