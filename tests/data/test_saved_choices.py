"""Options and schemas survive being saved, and guesses can be made explicit and reused."""

import copy
import json
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bandoler_gui.data.encoded.schema import Column, Schema, SetAside
from bandoler_gui.data.encoded.schema_json import schema_from_json, schema_to_json
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import (
    ColumnOptions,
    ImportOptions,
    options_from_json,
    options_to_json,
)
from bandoler_gui.data.reading import read_table
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from tests.data.decoded import csv_of

FIXTURES = Path(__file__).parent / "fixtures"
OPTIONS = json.loads((FIXTURES / "import-options-1.json").read_text())
SCHEMA = json.loads((FIXTURES / "schema-1.json").read_text())


def test_options_of_version_1_are_read_and_written():
    options = options_from_json(OPTIONS)
    assert (options.sheet, options.title_rows, options.missing) == ("Visits", 2, ("?", "-999"))
    assert options.column("age") == ColumnOptions("Age", "bins", cuts=(18, 65), gaps="drop")
    assert options.column("country").missing == ()
    assert json.loads(json.dumps(options_to_json(options))) == OPTIONS
    assert pickle.loads(pickle.dumps(options)) == options
    assert options_to_json(ImportOptions()) == {"version": 1}


def test_a_schema_of_version_1_is_read_and_written_as_version_2():
    schema = schema_from_json(SCHEMA)
    assert schema == Schema(
        (
            Column(Variable("Age", ("<18", ">=18", "(missing)")), (18.0,), 2),
            Column(Variable("sex", ("male", "female")), filled=True),
        ),
        (SetAside("id", "every row has a different value"),),
        ("id", "Age", "sex"),
    )
    assert schema_to_json(schema) == SCHEMA | {"version": 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "needs a newer BANDOLER"),
        ({"seperator": ";"}, 'Did you mean "separator"'),
        ({"separator": ";;"}, "one ASCII character"),
        ({"encoding": "rot13"}, 'no encoding "rot13"'),
        ({"bins": 1}, "from 2 to 100"),
        ({"title_rows": True}, "a whole number"),
        ({"missing": "NA"}, "must be a list"),
        ({"columns": {"x": {"cuts": [float("nan")]}}}, r"columns\['x'\].cuts\[0\] must be a fin"),
        ({"columns": {"x": {"role": "skip"}}}, "states, bins or aside"),
        ({"columns": {"x @ y": {"bins": 1}}}, r"columns\['x @ y'\] cannot be used. The number of"),
        ({"columns": {"x": "aside"}}, r"columns\['x'\] must be a mapping"),
        ({"header": 1}, "header must be true or false, not 1"),
    ],
)
def test_bad_options_are_refused_by_name(change, message):
    with pytest.raises(BandolerError, match=message):
        options_from_json(OPTIONS | change)


def test_options_from_a_script_are_checked_too():
    with pytest.raises(BandolerError, match="The option \"missing\" must be a list, not 'NA'"):
        ImportOptions(missing="NA")
    assert ColumnOptions(cuts=[2, 1, 2.0]).cuts == (1.0, 2.0)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@pytest.mark.parametrize(
    ("plain", "parse"), [(OPTIONS, options_from_json), (SCHEMA, schema_from_json)]
)
def test_mangled_json_gives_a_value_or_a_message(plain, parse):
    draw, outcomes = random.Random(0), Counter()
    for _ in range(600):
        mangled = copy.deepcopy(plain)
        holder, key = draw.choice(list(places_in(mangled)))
        holder[key] = draw.choice([None, True, -1, 7, 10**400, 0.5, "", "x", "\0", [], [[]], {}])
        try:
            outcomes[type(parse(mangled))] += 1
        except BandolerError:
            outcomes[BandolerError] += 1
    assert len(outcomes) == 2


def test_options_load_neither_the_parser_nor_the_compiler():
    modules = "bandoler_gui.data.options, bandoler_gui.data.encoded.schema_json, "
    modules += "bandoler_gui.study.settings"
    check = f"import sys, {modules}; sys.exit(bool({{'pyarrow', 'numba'}} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", check]) == 0


@pytest.mark.parametrize("stream", [False, True])
def test_explicit_choices_give_another_table_the_same_variables(files, stream):
    draw = np.random.default_rng(0)
    first, second = files(
        *(
            "Survey\n\n"
            + csv_of(
                id=range(rows),
                x=draw.normal(mean, 1, rows).round(2),
                colour=draw.choice(colours, rows),
            ).replace(",", ";")
            for rows, mean, colours in ((200, 0, ["red", "green", "blue"]), (8, 5, ["red"]))
        )
    )
    asked = ImportOptions().with_column("colour", name="hue", renames={"red": "warm"})
    feed = open_feed(
        [first], shuffle_seed=None, row_budget_bytes=1 << 20, stream=stream, options=asked
    )
    choices = options_from_json(options_to_json(feed.choices))
    assert (choices.separator, choices.header, choices.title_rows) == (";", True, 2)
    assert choices.column("x").cuts == feed.schema.columns[0].cuts
    assert read_table([second], choices).schema.columns == feed.schema.columns


def test_a_layout_that_the_files_do_not_share_stays_a_guess(read):
    choices = read("a,b\nx,1\ny,2\n", "a;b\nx;2\ny;1\n").choices
    assert (choices.separator, choices.header) == (None, True)
