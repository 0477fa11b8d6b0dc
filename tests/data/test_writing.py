"""Written rows are what Python's csv module reads back."""

import csv
import gzip
import io

import numpy as np
import pytest

from bandoler_gui.data.writing import write_rows
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError

VARIABLES = [Variable("a, b", ("x", 'say "é"', "two\nlines")), Variable("n", ("-1", "-2.5", "+"))]


@pytest.mark.parametrize(
    ("name", "separator"), [("t.csv", ","), ("t.tsv", "\t"), ("t.csv.gz", ",")]
)
def test_rows_carry_the_names_of_their_states(tmp_path, name, separator):
    codes = np.random.default_rng(0).integers(0, 3, (2, 40_000), np.uint8)
    write_rows(tmp_path / name, VARIABLES, [codes[:, :7], codes[:, 7:]])
    opener = gzip.open if name.endswith(".gz") else open
    with opener(tmp_path / name, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header == ["a, b", "n"]
    assert rows == [[VARIABLES[0].states[a], VARIABLES[1].states[n]] for a, n in codes.T]


def test_no_cell_becomes_a_formula():
    stream = io.BytesIO()
    variable = Variable("=A1", ("@SUM(1)", "-1+2", "+x", "-3"))
    write_rows(stream, [variable], [np.array([[0, 1, 2, 3]], np.uint8)])
    assert stream.getvalue().split() == [b"'=A1", b"'@SUM(1)", b"'-1+2", b"'+x", b"-3"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(BandolerError, match=r"t\.csv cannot be written"):
        write_rows(tmp_path / "nowhere" / "t.csv", VARIABLES, [])
