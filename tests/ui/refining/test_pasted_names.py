"""Naming all the columns of a table with one paste."""

import pytest

from bandoler_gui import BandolerError, ImportOptions
from bandoler_gui.ui.importing.pasted_names import with_pasted_names

KEYS = ("column_1", "column_2", "column_3")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("age\tchest pain\tsex, at birth\r\n", ["age", "chest pain", "sex, at birth"]),
        ("age\r\nchest pain\r\nsex\r\n\r\n", ["age", "chest pain", "sex"]),
        ('age, "pain, chest", sex', ["age", "pain, chest", "sex"]),
        ("age;weight, kg;sex", ["age", "weight, kg", "sex"]),
        (" age  cp sex ", ["age", "cp", "sex"]),
        ("\tcp\tsex", ["column_1", "cp", "sex"]),
    ],
)
def test_a_row_or_a_column_of_names(text, names):
    options = with_pasted_names(ImportOptions(), KEYS, text)
    assert [options.new_name(key) for key in KEYS] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [(" \n", "no names"), ("age, chest pain", "3 columns.*2 names"), ("a,b,a", 'called "a"')],
)
def test_names_that_do_not_fit_are_refused(text, message):
    with pytest.raises(BandolerError, match=message):
        with_pasted_names(ImportOptions(), KEYS, text)
