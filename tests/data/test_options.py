"""Every guess about a file or a column can be overruled."""

import pytest

from bandoler_gui.data.cells import limits
from bandoler_gui.data.encoded.schema import GAP_STATE, OTHER_STATE
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import ColumnOptions, ImportOptions
from bandoler_gui.support.errors import BandolerError
from tests.data.decoded import cells_of, csv_of, rows_of, said, states_of


def beside_a_flag(cells, name="x"):
    return csv_of(**{name: cells, "flag": ["ab"[row % 2] for row in range(len(cells))]})


def of_x(**options):
    return {"x": ColumnOptions(**options)}


def test_a_chosen_encoding_is_used_and_checked(read):
    text = beside_a_flag(["東京", "大阪"] * 3).encode("shift_jis")
    assert states_of(read(text, encoding="shift_jis").schema)["x"] == ("大阪", "東京")
    with pytest.raises(BandolerError, match="line 2: the text is not utf-8"):
        read(text, encoding="utf-8")
    assert read("x,y\n1,2\n2,1\n".encode("utf-8-sig"), encoding="utf-8").schema.names == ("x", "y")


def test_a_chosen_layout_overrules_the_guess(read):
    table = read('An "odd title\n1:2\n\n2019:2020\n1,5:3\n2,5:4\n', title_rows=3, separator=":",
                 header=True, decimal_comma=True)  # fmt: skip
    assert states_of(table.schema) == {"2019": ("1.5", "2.5"), "2020": ("3", "4")}
    assert len(read("a,b\nx,1\ny,2\n", header=False).block) == 3
    assert states_of(read("a;b\n1,234;x\n2,345;y\n", decimal_comma=False).schema)["a"][0] == "1234"
    with pytest.raises(BandolerError, match="line 5: 3 cells"):
        read("title\na,b\nx,1\ny,2\nx,1,1\n", title_rows=1)
    with pytest.raises(BandolerError, match=r"is empty below its 10,.* title rows"):
        read("a,b\nx,1\n", title_rows=10**22)


def test_rows_that_look_like_units_or_totals_can_be_kept(read):
    text = "x,y,z\n,mg,cm\n" + "a,1,2\nb,2,1\n" * 9 + "Total,27,27\n"
    assert [len(read(text, all_rows=keeps).block) for keeps in (False, True)] == [18, 20]


def test_a_header_that_nothing_shows_is_said_to_be_a_guess(read):
    assert said(read("a,b\nc,d\ne,f\n"), "Nothing shows whether line 1")
    assert not read("a,b\nc,d\ne,f\n", header=True).notes


def test_a_point_that_may_separate_thousands_is_said_to_be_a_guess(read):
    text = "a;b\n1.234;x\n12.500;y\n"
    assert said(read(text), "such as 1.234 was read as a decimal mark")
    assert cells_of(read(text, decimal_comma=True), "a") == ["1234", "12500"]
    assert not said(read(text + "0.5;x\n"), "decimal mark")


def test_markers_can_be_chosen_and_a_column_can_opt_out(read):
    text = csv_of(x=["NA", "US", "", "NA"], y=["NA", "-999.0", "1", "2"])
    table = read(text, missing=("NA", "-999"), gaps="state", columns=of_x(missing=()))
    assert cells_of(table, "x") == ["NA", "US", GAP_STATE, "NA"]
    assert cells_of(table, "y") == [GAP_STATE, GAP_STATE, "1", "2"]
    assert said(read(beside_a_flag(["N/A", "u", "v"])), '"N/A" was read as a state')


def test_spellings_merge_into_the_commonest_with_a_note(read):
    cells = [
        "New York",
        "New York",
        "new  york",
        "NEWYORK.",
        "Sa\u0303o",
        "São",
        "São",
        "1 2",
        "12",
    ]
    table = read(beside_a_flag(cells))
    assert cells_of(table, "x") == ["New York"] * 4 + ["São"] * 3 + ["1 2", "12"]
    assert said(table, '"New York" beside "NEWYORK."')
    assert cells_of(read(beside_a_flag(cells), columns=of_x(merge_spellings=False)), "x") == cells


def test_genotypes_are_not_merged_into_one_state(read):
    assert cells_of(read(beside_a_flag(["AA", "Aa", "aa"] * 2)), "x") == ["AA", "Aa", "aa"] * 2


@pytest.mark.parametrize("stream", [False, True])
def test_columns_and_states_are_renamed_merged_and_ordered(files, monkeypatch, stream):
    monkeypatch.setattr("bandoler_gui.data.feeds.stream.PREFIX_ROWS", 4)
    renames = {"a": "b", "b": "a", "1": "low", "2": "low"}
    options = ImportOptions(columns=of_x(name="y", renames=renames, order=("low", "b", "never")))
    paths = files(beside_a_flag(["a", "b", "1.0", "c", "2", "A", "C"]), "flag,x\na,b\n")
    feed = open_feed(
        paths, shuffle_seed=None, row_budget_bytes=1 << 20, stream=stream, options=options
    )
    block = feed.take(99)
    found = [row[0].lower() for row in rows_of(feed.schema, block)]
    assert found == ["b", "a", "low", "c", "low", "b", "c", "a"]
    assert feed.schema.header == ("y", "flag")
    assert states_of(feed.schema)["y"][:4] == ("low", "b", "never", "a")
    assert said(feed, 'No row of "y" holds "never"')
    assert said(feed, "spellings that were merged")


def test_gaps_can_be_given_a_name(read):
    table = read(beside_a_flag(["1", "", "2"]), columns=of_x(renames={GAP_STATE: "no boat"}))
    assert cells_of(table, "x") == ["1", "no boat", "2"]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["k"] * 12, 'every row holds "k"'),
        (["2024-01-31", "2024-02-01 10:30"] * 6, "it holds dates"),
        (["31/01/2024", "1 Feb 2024", "March 3, 2024"] * 4, "it holds dates"),
        ([f"note {row}" for row in range(12)], "every row has a different value"),
    ],
)
def test_a_column_that_is_set_aside_can_be_brought_back(read, cells, reason):
    text = beside_a_flag(cells).replace("March 3,", "3 March")
    assert said(read(text), f'Left out "x": {reason}.')
    assert len(set(cells_of(read(text, columns=of_x(role="states")), "x"))) == len(set(cells))


def test_an_unnamed_index_is_set_aside_even_with_holes(read):
    assert read(beside_a_flag([row * 7 for row in range(40)], name="")).schema.names == ("flag",)


def test_the_rarest_of_too_many_values_share_a_state(read):
    cells = [f"v{row}" for row in range(400)] + ["v399"]
    found = cells_of(read(beside_a_flag(cells), columns=of_x(role="states")), "x")
    assert (found[-1], found.count(OTHER_STATE), len(set(found))) == ("v399", 147, 254)


def test_dates_can_be_cut_into_years(read):
    text = beside_a_flag(["2019-12-31 23:59", "2020-01-01", "2021/7/4"])
    assert cells_of(read(text, columns=of_x(cuts=(2020,))), "x") == ["<2020", ">=2020", ">=2020"]


def test_a_column_that_numbers_the_others_is_no_identifier(read):
    others = {f"v{place}": ["u", "v"] * 20 for place in range(20)}
    table = read(csv_of(target_id=[row % 20 for row in range(40)], **others))
    assert table.block.measurements[0].tolist() == [row % 20 for row in range(40)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"flog": ColumnOptions(role="aside")}, 'no column "flog". Did you mean "flag"'),
        (of_x(order=tuple(map(str, range(4, 259)))), "would have more than 255 states"),
        (of_x(name="flag"), 'Two columns would be called "flag"'),
        ({"flag": ColumnOptions(bins=2)}, '"flag" cannot be cut into bins'),
        (of_x(cuts=(2,), renames={"<2": "a", ">=2": "a"}), "remove the cut between them"),
    ],
)
def test_options_that_do_not_fit_the_table_are_refused(read, columns, message):
    with pytest.raises(BandolerError, match=message):
        read(beside_a_flag([1, 2, 3]), columns=columns)


def test_tables_past_the_limits_are_refused(read):
    with pytest.raises(BandolerError, match="20,001 columns; the limit is 20,000"):
        read(("1," * limits.MAX_COLUMNS + "1\n") * 2)
    with pytest.raises(BandolerError, match="line 3: a cell is longer than 200,000"):
        read(beside_a_flag(["u", "v" * (limits.MAX_CELL_CHARACTERS + 1), "u"]))
