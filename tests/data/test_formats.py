"""Workbooks, Parquet, ARFF and frames give the table that a clean CSV file gives."""

import datetime
import gzip
import io
import random
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy.io import arff

from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.data.frames import table_of_frame
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.reading import read_table
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.support.errors import BandolerError
from tests.data.decoded import cells_of, csv_of, rows_of, said, states_of
from tests.shared_data import shared_path

FIXTURES = Path(__file__).parent / "fixtures"
# Synthetic. The xls and ods fixtures hold the same on their second sheet, under a title.
COLUMNS = {
    "city": ["São Paulo", 'say "hi"', None] * 8,
    "dose": [row * 1.25 for row in range(24)],
    "grade": [1, 2, 10, None] * 6,
    "day": [datetime.date(2024, 1, 1 + row % 3) for row in range(24)],
}
ROWS = list(zip(*COLUMNS.values(), strict=True))
CSV = csv_of(**COLUMNS).replace("None", "")
ARFF = """% Synthetic
@RELATION visits
@attribute 'the size' {small, 'very large', NA, "it's", unused}  % a comment
@attribute dose REAL
@attribute note string
@data
small, 1.5, 'a, b'
'very large',?,'a, b'
NA	2	c
% between rows
'it\\'s',2.0,c % after a row
{1 1.5, 2 c}
{0 NA, 2 ?}, {3}
"""


def xlsx_of(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet_of(frame):
    file = io.BytesIO()
    (frame.to_parquet if isinstance(frame, pd.DataFrame) else frame.write_parquet)(file)
    return file.getvalue()


SAVED_AS = {
    "xlsx": xlsx_of(About=[["Synthetic"]], Visits=[["Visits"], [], list(COLUMNS), *ROWS]),
    "xls": (FIXTURES / "synthetic-visits.xls").read_bytes(),
    "ods": (FIXTURES / "synthetic-visits.ods").read_bytes(),
    "parquet by pandas": parquet_of(pd.DataFrame(COLUMNS, index=[n * n for n in range(24)])),
    "parquet by polars": parquet_of(pl.DataFrame(COLUMNS)),
}


def assert_same(table, clean):
    assert table.schema == clean.schema
    assert (table.block.codes == clean.block.codes).all()
    assert (table.block.missing == clean.block.missing).all()
    assert table.block.measurements[1].tolist() == COLUMNS["dose"]


@pytest.mark.parametrize("way", SAVED_AS)
def test_each_format_reads_like_csv_whatever_its_extension(read, files, way):
    clean = read(CSV)
    assert_same(read(SAVED_AS[way]), clean)
    feed = open_feed(files(SAVED_AS[way]), shuffle_seed=None, row_budget_bytes=1, stream=True)
    assert (feed.take(99).codes == clean.block.codes).all()


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_reads_like_csv_and_a_study_takes_it(read, library):
    frame = library.DataFrame(COLUMNS)
    assert_same(table_of_frame(frame), read(CSV))
    study = Study(frame, Settings(importing=ImportOptions().with_column("city", name="town")))
    study.run()
    study.add_rows(library.DataFrame({"city": ["Girona"], "dose": [3]}))
    assert study.run().rows == 25
    assert states_of(study.schema)["town"][-1] == "Girona"


def test_categories_keep_their_order(read):
    cells, order = ["high", "low", "NA", "low"], ["low", "NA", "medium", "high"]
    frames = (
        pd.DataFrame({"x": pd.Categorical(cells, order)}),
        pl.DataFrame({"x": pl.Series(cells, dtype=pl.Enum(order))}),
    )
    for table in [*map(table_of_frame, frames), *(read(parquet_of(frame)) for frame in frames)]:
        assert list(states_of(table.schema)["x"]) == order
        assert cells_of(table, "x") == cells
    unordered = pl.DataFrame({"x": pl.Series(["b", "a"], dtype=pl.Categorical)})
    assert states_of(table_of_frame(unordered).schema)["x"] == ("a", "b")


def test_odd_columns_of_a_frame_are_read_or_set_aside():
    frame = pd.DataFrame(
        {
            0: [True, False, True],
            "mixed": [1, "one", None],
            "cut": pd.cut([1, 5, 9], [0, 4, 10]),
            "lists": [[1], [2], []],
            "void": [None] * 3,
        }
    )
    table = table_of_frame(frame, ImportOptions(gaps="state"))
    assert states_of(table.schema) == {
        "0": ("False", "True"),
        "mixed": ("1", "one", GAP_STATE),
        "cut": ("(0, 4]", "(4, 10]"),
    }
    assert [column.name for column in table.schema.set_aside] == ["lists", "void"]
    with pytest.raises(BandolerError, match="LazyFrame is not a table"):
        Study(pl.DataFrame(COLUMNS).lazy())
    with pytest.raises(BandolerError, match="is empty"):
        table_of_frame(frame[:0])


def test_a_sheet_is_guessed_with_a_note_or_chosen_by_name_or_number(read):
    book = xlsx_of(
        One=[["a", "b"], [1, 2], [2, 1]], Two=[["c", "d"], [1.234, "1,5"], [2, "1.000,5"]]
    )
    assert said(read(book), 'Read sheet "One" of t0.csv, which also has "Two".')
    assert read(book).choices.sheet == "One"
    for chosen in ("Two", "2"):
        found = states_of(read(book, sheet=chosen).schema)
        assert found == {"c": ("1.234", "2"), "d": ("1.5", "1000.5")}
    with pytest.raises(BandolerError, match='no sheet "Too", only "One" and "Two"'):
        read(book, sheet="Too")


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(BandolerError, match="spans more than 50,000,000 cells"):
        read(file.getvalue())


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
def test_arff_keeps_its_declared_states(read, pack):
    table = read(pack(ARFF), gaps="state")
    assert states_of(table.schema)["the size"] == ("small", "very large", "NA", "it's", "unused")
    assert rows_of(table.schema, table.block) == [
        ["small", "1.5", "a, b"],
        ["very large", GAP_STATE, "a, b"],
        ["NA", "2", "c"],
        ["it's", "2", "c"],
        ["small", "1.5", "c"],
        ["NA", "0", GAP_STATE],
    ]
    assert said(table, "weights, which are not used")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "huge,1,c", 'line 14: "huge" is not a declared state of "the size"'),
        (ARFF + "small,1", "line 14: 2 values, but the header declares 3"),
        (ARFF + "small,1,'c", "line 14: a quote opens here"),
        (ARFF + "{3 1}", "line 14: there is no attribute number"),
        (ARFF.replace("string", "relational"), 'line 5: "note" has the type "relational"'),
        (ARFF.partition("@data")[0], "has no @data line"),
    ],
    ids=range(6),
)
def test_broken_arff_is_refused_by_line(read, text, message):
    with pytest.raises(BandolerError, match=message):
        read(text)


def test_arff_matches_scipy_cell_by_cell():
    path = shared_path("tables", "arff", "breast-cancer.arff")
    rows, declared = arff.loadarff(io.StringIO(path.read_text().replace("'", "")))
    table = read_table([path], ImportOptions(gaps="state"))
    expected = [[cell.decode().replace("?", GAP_STATE) for cell in row] for row in rows]
    assert rows_of(table.schema, table.block) == expected
    assert states_of(read_table([path]).schema) == {name: declared[name][1] for name in declared}


def mangled(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 3)):
        start, size = draw.randrange(len(data)), draw.randint(1, 4)
        data[start : start + size] = draw.choices(b"\0\1\xff019AZ<>'\"{},\n", k=size)
    return bytes(data[: draw.choice([None, None, None, len(data) // 2])])


def mangled_inside(data, draw):
    """A sound archive with one damaged part, since a checksum hides damage to the archive."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        victim = draw.choice([n for n in old.namelist() if "sheet" in n or "content" in n])
        for name in old.namelist():
            new.writestr(name, mangled(old.read(name), draw) if name == victim else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize("way", [*SAVED_AS, "arff"])
def test_a_mangled_file_gives_a_table_or_a_message(read, way):
    data, draw, outcomes = SAVED_AS.get(way, ARFF.encode()), random.Random(0), Counter()
    for attempt in range(100):
        mangle = mangled_inside if data.startswith(b"PK") and attempt % 4 else mangled
        try:
            outcomes[type(read(mangle(data, draw)))] += 1
        except BandolerError:
            outcomes[BandolerError] += 1
    assert len(outcomes) == 2
