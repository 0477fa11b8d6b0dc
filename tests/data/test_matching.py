"""Matching a table's columns and values to a model's variables and states."""

import pickle
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd
import pytest

from bandoler_gui import BandolerError, Network, read_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.matching.guessing import guess_matching
from bandoler_gui.data.matching.matching import Match
from bandoler_gui.data.matching.names import pair_columns
from bandoler_gui.data.matching.reading import matched_table
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.writing import write_rows
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.variable import Variable
from tests.shared_data import shared_path


def model_of(**states):
    variables = tuple(Variable(name, tuple(each)) for name, each in states.items())
    tables = [np.full(len(v.states), 1 / len(v.states)) for v in variables]
    return Network(variables, Dag(((),) * len(variables)), tables)


def decoded(block, schema, name):
    place = schema.names.index(name)
    states = schema.variables[place].states
    gaps = [False] * len(block) if block.missing is None else block.missing[place]
    return [
        None if gap else states[code] for code, gap in zip(block.codes[place], gaps, strict=True)
    ]


def read(states, cells, name="x"):
    """The state that each cell is read as, or None if the variable stays unmatched."""
    frame = pd.DataFrame({name: [str(cell) for cell in cells]})
    matching = guess_matching(model_of(**{name: states}), frame)
    if matching.latent:
        assert f'"{name}" is unmatched' in matching.notes[0]
        return None
    table = matched_table(frame, matching)
    assert table.schema.variables[0].states == tuple(states)
    return decoded(table.block, table.schema, name)


@pytest.mark.parametrize(
    ("variable", "label", "column"),
    [
        ("upper_pain", "", "Upper Pain"),
        ("HeartRate", "", "heart.rate"),
        ("vh_amn", "History of viral hepatitis", "history of viral hepatitis"),
        ("edema", "", "Oedema"),
        ("age", "", "Age (years)"),
        ("Tumour_size", "", "tumor size"),
        ("cholesterol", "", "cholestrol"),
        ("gallstones", "", "gallstone"),
        ("Größe", "", "GRÖSSE"),
    ],
)
def test_a_column_is_found_by_another_spelling(variable, label, column):
    assert pair_columns({variable: label}, ["id", column]).columns == {variable: column}


@pytest.mark.parametrize(
    ("variable", "column"),
    [
        ("alt", "ast"),
        ("hbsag", "hbeag"),
        ("hyperthyroid", "hypothyroid"),
        ("symptomatic", "asymptomatic"),
        ("abduction", "adduction"),
        ("creatine", "creatinine"),
        ("hepatitis B", "hepatitis C"),
        ("hepatitis", "hepatitisb"),
        ("CD4+", "CD4-"),
        ("BP↑", "BP↓"),
        ("कम", "काम"),
        ("x1_1", "x11"),
        ("stage II", "stage III"),
        ("pressure", "pressure (systolic)"),
        ("measure1", "measure2"),
    ],
)
def test_a_name_that_may_mean_something_else_is_not_taken(variable, column):
    assert not pair_columns({variable: ""}, [column]).columns


def test_two_columns_that_fit_alike_leave_the_variable_latent():
    frame = pd.DataFrame({"SEX": ["m", "f"], "Sex": ["f", "m"]})
    matching = guess_matching(model_of(sex=["m", "f"]), frame)
    assert matching.latent == ("sex",)
    assert '"SEX" or "Sex"' in matching.notes[0]


@pytest.mark.parametrize(
    ("states", "cells", "expected"),
    [
        (["present", "absent"], ["No", "YES", "maybe"], ["absent", "present", None]),
        (["False", "True"], [1, 0, "1.0"], ["True", "False", "True"]),
        (["0", "1"], ["true", "false"], ["1", "0"]),
        (["female", "male"], ["M", "F"], ["male", "female"]),
        (["Not increased", "Increased"], ["not_increased"], ["Not increased"]),
        (["AA", "Aa", "aa"], ["aa", "Aa", "aA"], ["aa", "Aa", None]),
        (["State0", "State1"], [1, 0], ["State1", "State0"]),
        (["-1", "1"], ["1.0", "-1"], ["1", "-1"]),
        (["NA", "EU"], ["EU", "NA", "?"], ["EU", "NA", None]),
        (["age31_50", "age0_30"], ["0-30", "31 to 50"], ["age0_30", "age31_50"]),
    ],
)
def test_values_are_matched_to_states(states, cells, expected):
    assert read(states, cells) == expected


@pytest.mark.parametrize(
    ("states", "numbers", "places"),
    [
        (
            ["a88_20", "a19_7", "a6_2", "a1_0"],
            [0, 1.5, 2, 19, 20, 88, 89],
            [3, 3, 2, 1, 0, 0, None],
        ),
        (["age65_100", "age51_65", "age0_50"], [50, 51, 65, -999], [2, 1, 0, None]),
        (["<18", "18 to <65", ">=65"], [17.9, 18, 65, "18 to <65"], [0, 1, 2, 1]),
        (["<18", "18 to <65", ">=65"], [17.9, 18, 65, "old"], [0, 1, 2, None]),
        (["(-5, -2]", "(-2, 3]"], [-5, -2, -1.9, 3], [None, 0, 1, 1]),
        (["'\\'(-inf-0.8]\\''", "'\\'(0.8-inf)\\''"], [0.8, 0.81], [0, 1]),
        (["s1_below_5", "s2_5_10", "s3_10_up"], [4.9, 5, 10], [0, 1, 2]),
        (["0 to 10", "10 to INFINITY"], [0, 10, 1e6], [0, 1, 1]),
        (["<0", "0<=X<200", ">=200", "no account"], [-1, 0, 200, "No account"], [0, 1, 2, 3]),
        (["0-3_days", "4-10_days"], [3, 4, 10], [0, 1, 1]),
        (["0", "1", "2+"], [0, 1, 7], [0, 1, 2]),
        (["0-10", "20-30"], [5, 15, 25], [0, None, 1]),
    ],
)
def test_numbers_fall_in_the_ranges_that_states_spell(states, numbers, places):
    assert read(states, numbers) == [None if at is None else states[at] for at in places]


@pytest.mark.parametrize(
    ("states", "cells"),
    [
        (["present", "absent"], [1, 2]),
        (["female", "male"], [0, 1]),
        (["yes", "no"], [1, 1]),
        (["yes", "no"], ["M", "F"]),
        (["yes", "no"], ["N", "T"]),
        (["N", "T"], ["yes", "no"]),
        (["active", "persistent", "absent"], ["yes", "no"]),
        (["0", "1", "2"], [1, 2, 3]),
        (["State0", "State1", "State2"], [1, 2]),
        (["Healthy", "Not healthy"], ["yes", "no"]),
        (["low", "normal", "high"], [3.1, 4.5, 9.2, 7.7, 5.0]),
        (["age51_99", "age31_50", "age0_30"], [1, 2, 3]),
        (["a200_110", "a109_70", "a69_0"], [0.9, 1.1, 2.4]),
        (["0-10", "11-20"], [150, 170, 5]),
        (["SNode_92_1", "SNode_91_2"], [30, 50]),
        (["s1_below_5", "s2_5_7_5", "s3_7_5_10", "s4_10_up"], [1, 6, 8, 20]),
    ],
)
def test_what_is_ambiguous_stays_unmatched_with_a_note(states, cells):
    assert read(states, cells) is None


def test_yes_is_the_state_that_the_column_is_named_for():
    assert read(["NonSmoker", "Smoker"], ["yes", "no"], "Smoking") == ["Smoker", "NonSmoker"]


def test_every_oddity_is_allowed_and_noted():
    model = model_of(rare=["present", "absent"], grade=["a", "b", "c"], unmeasured=["x", "y"])
    frame = pd.DataFrame({"id": [1, 2, 3], "rare": ["no"] * 3, "grade": ["a", "b", "unsure"]})
    matching = guess_matching(model, frame)
    table = matched_table(frame, matching)
    assert table.schema.variables == model.variables[:2]
    assert set(matching.notes) <= set(table.notes)
    notes = " ".join(matching.notes)
    assert all(f'"{word}"' in notes for word in ("unmeasured", "id", "rare", "c", "unsure"))
    later = pd.DataFrame({"rare": ["yes"], "grade": ["c"]})
    more = matched_table(later, matching, table.schema)
    assert more.block.codes.tolist() == [[0], [2]]
    assert pickle.loads(pickle.dumps(matching)) == matching


def test_the_user_overrules_the_guess():
    model = model_of(a=["yes", "no"], b=["yes", "no"])
    frame = pd.DataFrame({"a": [1, 2], "b": ["yes", "no"]})
    matching = guess_matching(
        model, frame, columns={"a": "b", "b": None}, values={"b": {1: "no", 2: "yes"}}
    )
    table = matched_table(frame, matching)
    assert matching.latent == ("a",)
    assert decoded(table.block, table.schema, "b") == ["no", "yes"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"columns": {"smokr": "smoking"}}, 'no column "smokr".*smoker'),
        ({"columns": {"smoker": "smokng"}}, 'no variable "smokng".*smoking'),
        ({"columns": {"smoker": "smoking", "id": "smoking"}}, "cannot both"),
        ({"columns": {"smoker": "smoking"}, "values": {"smoking": {"y": "ye"}}}, 'no state "ye"'),
        ({}, "No column of the frame is matched"),
    ],
)
def test_a_bad_choice_is_refused_by_name(choices, message):
    frame = pd.DataFrame({"smoker": ["y", "n"], "id": [1, 2]})
    with pytest.raises(BandolerError, match=message):
        matched_table(frame, guess_matching(model_of(smoking=["yes", "no"]), frame, **choices))


@pytest.mark.parametrize(("cuts", "bins"), [((2, 1), "aba"), ((nan,), "ab"), ((1,), "a")])
def test_cuts_must_rise_and_fit_their_bins(cuts, bins):
    with pytest.raises(BandolerError, match="cut"):
        Match("x", ("a", "b"), "x", cuts=cuts, bins=tuple(bins))


def test_plain_bins_keep_their_numbers():
    frame = pd.DataFrame({"x": [1.5, 12.0, 99.0]})
    table = matched_table(frame, guess_matching(model_of(x=["0 to 10", "10 to 20"]), frame))
    assert table.schema.columns[0].cuts == (10,)
    np.testing.assert_equal(table.block.measurements[0], [1.5, 12, nan])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("file", ["xdsl/genie-hepar2.xdsl", "xmlbif/weka-iris.xml"])
def test_a_model_reads_its_own_sample_back(tmp_path, file, stream):
    model = read_network(shared_path("formats", file))
    codes, path = sample(model, 60, 1), tmp_path / "rows.csv"
    write_rows(path, model.variables[::-1], [codes[::-1]])
    matching = guess_matching(model, path)
    feed = open_feed(
        [path], shuffle_seed=None, row_budget_bytes=1 << 24, stream=stream, matching=matching
    )
    block = feed.take(100)
    assert feed.schema.variables == model.variables
    assert block.missing is None
    np.testing.assert_equal(block.codes, codes)
    table = Table.from_codes(model.variables, codes)
    np.testing.assert_equal(matched_table(table, guess_matching(model, table)).block.codes, codes)


def test_labels_find_columns_and_states():
    annotation = Annotation(label="Liver enzyme", state_labels=("< 7.5", "≥ 7.5"))
    model = replace(model_of(alt=["s1", "s2"]), annotations={"alt": annotation})
    frame = pd.DataFrame({"liver_enzyme": [7.5, 3.0]})
    table = matched_table(frame, guess_matching(model, frame))
    assert decoded(table.block, table.schema, "alt") == ["s2", "s1"]
