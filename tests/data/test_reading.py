"""Delimited files, however they were saved, give the cells that Python's csv module finds."""

import csv
import gzip
import io
import random
from collections import Counter

import numpy as np
import pytest

from bandoler_gui.data import reading
from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.reading import read_table
from bandoler_gui.support.errors import BandolerError
from tests.data.decoded import rows_of, said, states_of
from tests.shared_data import shared_path

HEADER = ["city", "smoker", "dose", "grade"]
_random = random.Random(0)
ROWS = [
    [
        _random.choice(["Girona", "São Paulo", "New York"]),
        _random.choice(["TRUE", "false", "None"]),
        _random.choice(["0.5", "1", "1.5"]),
        _random.choice(["1", "2", "10"]),
    ]
    for _ in range(40)
]


def as_text(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


CLEAN = as_text()


def beside_a_flag(name, cells):
    return as_text([[name, "flag"], *([cell, "ab"[row % 2]] for row, cell in enumerate(cells))])


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": as_text(delimiter=";"),
    "tabs": as_text(delimiter="\t"),
    "pipes": as_text(delimiter="|"),
    "spaces": as_text(delimiter=" "),
    "runs of spaces": as_text(delimiter=";", quoting=csv.QUOTE_ALL).replace(";", "   "),
    "quoted": as_text(quoting=csv.QUOTE_ALL),
    "padded": CLEAN.replace(",", " ,  "),
    "padded quotes": as_text(quoting=csv.QUOTE_ALL).replace(",", " , "),
    "crlf": as_text(lineterminator="\r\n"),
    "cr": as_text(lineterminator="\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n", 5),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows": as_text([HEADER, *([*row, ""] for row in ROWS)]),
    "title": "Survey\n\n" + CLEAN,
    "padded titles": "Survey,,,\nMay,2024,,\n" + CLEAN,
    "title with commas": "Survey, first wave, all sites\n\n" + CLEAN,
    "comment": "# a, b\n" + CLEAN,
    "units": as_text([HEADER, ["", "", "mg", "points"], *ROWS]),
    "total": CLEAN + "Total,,41,170",
    "repeated header": as_text([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "decimal comma": as_text(delimiter=";").replace(".", ","),
    "1 beside 1.0": CLEAN.replace(",1,", ",1.0,", 4),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip padded with zeros": gzip.compress(CLEAN.encode()) + bytes(512),
    "gzip in two members": gzip.compress(CLEAN[:99].encode()) + gzip.compress(CLEAN[99:].encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, way):
    table = read(SAVED_AS[way])
    assert states_of(table.schema) == {
        "city": ("Girona", "New York", "São Paulo"),
        "smoker": ("false", "None", "TRUE"),
        "dose": ("0.5", "1", "1.5"),
        "grade": ("1", "2", "10"),
    }
    assert rows_of(table.schema, table.block) == ROWS
    assert table.block.missing is None


@pytest.mark.parametrize("stray", [[], ['5" pipe']])
def test_quoted_cells_survive_the_borders_between_pieces(read, monkeypatch, stray):
    monkeypatch.setattr(reading, "SCAN_PIECE_BYTES", 4099)
    choices = ["a,b", 'say "é"', "two\nlines", "plain", *stray]
    rows = np.random.default_rng(0).choice(choices, (14_000, 3)).tolist()
    table = read(as_text([["x", "y", "z"], *rows]).replace('"5"" pipe"', '5" pipe'))
    assert rows_of(table.schema, table.block) == rows


@pytest.mark.parametrize("title", ["", "Survey\n", "Survey,,,\n"])
def test_a_table_without_a_header_keeps_its_first_row(read, title):
    table = read(title + as_text(ROWS))
    assert table.schema.names == ("column_1", "column_2", "column_3", "column_4")
    assert rows_of(table.schema, table.block) == ROWS
    assert any("has no header" in note for note in table.notes)


def test_a_lone_column_is_not_split_at_its_spaces(read):
    table = read(as_text([row[:1] for row in (HEADER, *ROWS)]))
    assert states_of(table.schema) == {"city": ("Girona", "New York", "São Paulo")}


def test_row_names_as_r_writes_them_are_left_out(read):
    named = [[str(place), *row] for place, row in enumerate(ROWS, start=1)]
    table = read(as_text([HEADER, *named], delimiter=" ", quoting=csv.QUOTE_ALL))
    assert list(table.schema.names) == HEADER
    assert rows_of(table.schema, table.block) == ROWS


def test_blank_and_repeated_names_are_made_unique(read):
    table = read(as_text([["a", "", "a", "a_2"], *ROWS]))
    assert table.schema.names == ("a", "column_2", "a_3", "a_2")
    assert 'column 3 is called "a_3"' in table.notes[0]


def test_gaps_are_a_state_and_are_counted(read):
    table = read(beside_a_flag("x", ["u", "", "?", "NA", "None", "u"]), gaps="state")
    assert table.schema.columns[0].variable.states == ("None", "u", GAP_STATE)
    assert table.schema.columns[0].gap == 2
    assert table.block.missing.tolist() == [[False, True, True, True, False, False], [False] * 6]
    assert table.block.family_mask is None
    assert '3 in "x"' in table.notes[0]


def test_a_measurement_gets_bins_of_equal_counts(read):
    values = np.random.default_rng(0).normal(50, 10, 2000)
    table = read(beside_a_flag("x", values.tolist()))
    column = table.schema.columns[0]
    assert table.block.codes[0].tolist() == [sum(cut <= x for cut in column.cuts) for x in values]
    assert np.bincount(table.block.codes[0]) == pytest.approx([500] * 4, abs=42)
    assert max(map(len, column.variable.states)) <= len("43.2 to <49.7")


def test_the_rows_beside_a_spike_share_the_other_bins(read):
    table = read(beside_a_flag("x", [0] * 900 + list(range(100, 200))))
    assert table.schema.columns[0].variable.states == ("<1", "1 to <133", "133 to <167", ">=167")


@pytest.mark.parametrize(
    "spell",
    [
        lambda x: f"{x:,.1f}",
        lambda x: f"{x:.1f}".replace("-", "−"),
        lambda x: f"({-x:.1f})" if x < 0 else f"{x:.1f}",
        lambda x: f"{-x:.1f}-" if x < 0 else f"{x:.1f}",
        lambda x: f"${x:,.1f}",
        lambda x: f"{x:.1f}%",
        lambda x: f"{x:.6e}",
        lambda x: f"{x:,.1f}".translate(str.maketrans(",.", ".,")),
        lambda x: f"{x:,.1f} €".translate(str.maketrans(",.", "\u00a0,")),
    ],
)
def test_the_spelling_of_numbers_changes_no_bin(read, spell):
    values = np.random.default_rng(0).uniform(-3000, 5000, 80).round(1).tolist()
    plain, spelled = (read(beside_a_flag("x", map(way, values))) for way in (str, spell))
    assert spelled.schema == plain.schema
    assert (spelled.block.codes == plain.block.codes).all()


def test_a_word_among_measurements_is_a_gap_with_a_note(read):
    table = read(beside_a_flag("x", [place / 7 for place in range(50)] + ["unknown"]))
    assert np.argwhere(table.block.missing).tolist() == [[0, 50]]
    assert '"x" holds numbers, so texts such as "unknown" count as gaps: 1 cell.' in table.notes


def test_row_order_changes_no_state_and_no_cut(read):
    cells = [[f"s{row % 13}", row * 37 % 101 / 3] for row in range(300)]
    forward, backward = (read(as_text([["a", "b"], *rows])) for rows in (cells, cells[::-1]))
    assert forward.schema == backward.schema
    assert forward.schema.variables[0].states == tuple(f"s{place}" for place in range(13))


def test_identifiers_and_constants_are_set_aside_but_measurements_stay(read):
    draws = random.Random(0).sample(range(10**6), 600)
    rows = [[row, f"P{row}", f"v{row % 300}", draws[row], row / 7, "k", ""] for row in range(600)]
    table = read(as_text([["n", "Patient id", "code", "pay", "mass", "same", "void"], *rows]))
    assert table.schema.names == ("pay", "mass")
    aside = [column.name for column in table.schema.set_aside]
    assert aside == ["n", "Patient id", "code", "same", "void"]
    assert 'Left out "Patient id": every row has a different value.' in table.notes


def test_files_are_matched_by_column_name(read):
    table = read("a,b\nx,u\ny,v\n", "c;a\n1;z\n2;x\n")
    assert table.schema.names == ("a", "b", "c")
    assert rows_of(table.schema, table.block) == [
        ["x", "u", GAP_STATE],
        ["y", "v", GAP_STATE],
        ["z", GAP_STATE, "1"],
        ["x", GAP_STATE, "2"],
    ]
    assert table.block.family_mask.tolist() == [[0, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t0.csv is empty"),
        (" \n\n", "t0.csv is empty"),
        ("a,b\n", "t0.csv has a header but no rows"),
        (bytes(range(256)), "t0.csv is a binary file"),
        (b"PK\x03\x04" + bytes(40), "t0.csv is not a workbook that can be read"),
        (gzip.compress(CLEAN.encode())[:-20], "t0.csv: the gzip data are cut short"),
        (CLEAN + "a,b\n", "t0.csv, line 42: 2 cells, but the header has 4"),
        (CLEAN + "\na,b,1,1,1\n", "t0.csv, line 43: 5 cells"),
        ('a,b\n"x\ny",1\nx,2\nx,1,3\n', "t0.csv, line 5: 3 cells"),
        ("a,b,c\n1,2\n1,2,3\n", "t0.csv, line 2: 2 cells"),
        (CLEAN + 'a,b,1,"1\na,b,1,1\n', "t0.csv, line 42: a quote opens here"),
        (CLEAN + 'a,b,1,"1\na,b,1,"1"\n', "t0.csv, line 42: a quote opens here"),
        ("id\n" + "".join(f"p{row}\n" for row in range(40)), "t0.csv has no column to learn from"),
    ],
    ids=lambda value: value if str(value).startswith("t0") else "",
)
def test_bad_input_gets_one_clear_message(read, content, message):
    with pytest.raises(BandolerError, match=message):
        read(content)


def test_missing_files_folders_and_unrelated_files_are_refused(read, tmp_path):
    with pytest.raises(BandolerError, match=r"nowhere\.csv: there is no such file"):
        read_table([tmp_path / "nowhere.csv"])
    with pytest.raises(BandolerError, match="is a folder"):
        read_table([tmp_path])
    with pytest.raises(BandolerError, match=r"t1\.csv has none of the columns"):
        read(CLEAN, "p,q\n1,2\n")


def test_a_mangled_file_gives_a_table_or_a_message(read):
    draw = random.Random(0)
    outcomes = Counter()
    for way in list(SAVED_AS.values()) * 8:
        data = bytearray(way if isinstance(way, bytes) else way.encode())
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(data))
            data[start : start + draw.randint(0, 9)] = draw.choices(b'",;\t\n\r 1.\xff', k=2)
        try:
            outcomes[type(read(bytes(data[: draw.choice([9, 60, None])])))] += 1
        except BandolerError:
            outcomes[BandolerError] += 1
    assert len(outcomes) == 2


@pytest.mark.parametrize(
    ("files", "rows", "columns", "first"),
    [
        (["adult/adult.data", "adult/adult.test"], 48_842, 15, "column_1"),
        (["drift/elec.csv.gz"], 45_312, 7, "period"),
        (["heart/processed.cleveland.data"], 303, 14, "column_1"),
        (["mushroom/agaricus-lepiota.data"], 8124, 23, "column_1"),
        (["nursery/nursery.data"], 12_960, 9, "column_1"),
        (["sachs/sachs.2005.continuous.txt"], 7466, 11, "raf"),
        (["sachs/sachs.interventional.txt"], 5400, 12, "Raf"),
        (["student/student-mat.csv"], 395, 33, "school"),
        (["titanic/titanic_train.csv"], 891, 12, "PassengerId"),
        (["titanic/titanic3.xlsx"], 1309, 14, "pclass"),
        (["arff/breast-cancer.arff"], 286, 10, "age"),
        (["arff/credit-g.arff"], 1000, 21, "checking_status"),
        (["arff/vote.arff"], 435, 17, "handicapped-infants"),
    ],
)
def test_public_tables_have_their_published_shape(files, rows, columns, first):
    table = read_table([shared_path("tables", file) for file in files])
    assert (len(table.block), len(table.schema.header)) == (rows, columns)
    assert table.schema.header[0] == first


@pytest.mark.parametrize("stream", [False, True])
def test_the_two_adult_files_share_their_incomes(stream):
    paths = [shared_path("tables", "adult", name) for name in ("adult.data", "adult.test")]
    feed = open_feed(paths, shuffle_seed=None, row_budget_bytes=1 << 30, stream=stream)
    assert np.bincount(feed.take(10**6).codes[-1]).tolist() == [37_155, 11_687]
    assert feed.schema.variables[-1].states == ("<=50K", ">50K")
    assert said(feed, '"<=50K" beside "<=50K."')


def test_mushroom_matches_the_csv_module_cell_by_cell():
    path = shared_path("tables", "mushroom", "agaricus-lepiota.data")
    table = read_table([path])
    expected = csv.reader(path.read_text().replace("?", GAP_STATE).splitlines())
    assert rows_of(table.schema, table.block) == [row[:16] + row[17:] for row in expected]
    assert said(table, 'Left out "column_17": every row holds "p".')
