"""The command line can overrule each guess about a table, and save the choices."""

import json

import pytest

ROWS = [
    f"{row}:{row * 7 % 40},5:{'mfFx'[row % 4]}:{['NA', 'US', '-'][row % 3]}" for row in range(60)
]
LAYOUT = ["--title-rows", "2", "--separator", ":", "--decimal-comma", "--encoding", "cp1251"]
NAMES = ["--names", "id,age,sex,land"]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "visits.txt"
    path.write_bytes("\n".join(["Визиты", "1:2:3:4", *ROWS]).encode("cp1251"))
    return path


def test_flags_shape_the_table_that_is_learned(bandoler, table):
    flags = "--cuts age=10,20.5 --merge sex=f,x->other --order sex=other,m --no-missing land"
    flags += " --missing land=- --gaps land=drop"
    status, out, _ = bandoler("learn", table, "--json", *LAYOUT, *NAMES, *flags.split())
    assert (status, json.loads(out)["rows"]) == (0, 40)
    assert json.loads(out)["variables"] == {
        "age": ["<10", "10 to <20.5", ">=20.5"],
        "sex": ["other", "m"],
        "land": ["NA", "US"],
    }


def test_saved_choices_are_reused_and_flags_overrule_them(bandoler, table, tmp_path):
    saved, few = tmp_path / "choices.json", tmp_path / "few.txt"
    flags = [*LAYOUT, *NAMES, "--exact", "sex", "--rename", "column_4=country", "--bins", "2"]
    status, out, err = bandoler("columns", table, *flags, "--save-import", saved)
    assert (status, err.splitlines()[-1]) == (0, "Rows: 60. Columns: 4.")
    assert out.splitlines() == [
        "id       set aside: every row has a different value",
        "age      bins: <20, >=20",
        "sex      states: F, f, m, x",
        "country  states: -, US; gaps are filled",
    ]
    few.write_text("\n".join(["", "", *ROWS[:3]]))
    assert bandoler("columns", few, "--import", saved)[1].splitlines()[1:] == out.splitlines()[1:]
    out = bandoler(
        "columns", table, "--import", saved, "--bins", "3", "--role", "id=bins", "--json"
    )[1]
    assert [len(column["states"]) for column in json.loads(out)["schema"]["columns"][:2]] == [3, 3]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bins many", '--bins takes a whole number, not "many"'),
        ("--gaps sex=keep", "must be fill, state or drop"),
        ("--cuts 1,2", "--cuts takes COLUMN=..."),
        ("--merge sex=a,b", "--merge takes COLUMN=A,B->NAME"),
        ("--role agee=aside", 'no column "agee". Did you mean "age"?'),
        ("--import nowhere.json", "nowhere.json cannot be read"),
        (f"--import {__file__}", "line 1: not JSON"),
    ],
)
def test_a_bad_flag_gets_one_message(bandoler, table, flags, message):
    status, out, err = bandoler("columns", table, *LAYOUT, *NAMES, *flags.split(maxsplit=1))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_scale_is_saved_with_its_order(bandoler, table, tmp_path):
    saved = tmp_path / "choices.json"
    flags = ["--scale", "sex=x,m,f", "--save-import", saved]
    assert bandoler("columns", table, *LAYOUT, *NAMES, *flags)[0] == 0
    (sex,) = (c for c in json.loads(saved.read_text())["columns"].values() if c["name"] == "sex")
    assert (sex["order"], sex["ordered"]) == (["x", "m", "f"], True)
