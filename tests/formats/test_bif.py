"""Every dialect of BIF reads alike, and its faults are named."""

import re

import pytest

from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.formats.common.identifiers import identifier
from bandoler_gui.formats.networks import bif
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError

SMALL = """network n { }
variable a { type discrete [ 2 ] { x, y }; }
variable b { type discrete [ 3 ] { u, v, w }; }
probability ( a ) { table 0.25, 0.75; }
probability ( b | a ) {
  (x) 0.1, 0.2, 0.7;
  (y) 0.5, 0.3, 0.2;
}
"""
ROWS = "(x) 0.1, 0.2, 0.7;\n  (y) 0.5, 0.3, 0.2;"


def test_legal_names_are_left_alone(read):
    notes = []
    text = bif.serialise(read("n.bif", SMALL.replace("x", "1").replace("(y)", "(y )")), notes)
    assert "{ 1, y }" in text
    assert "property" not in text
    assert notes == []


def test_originals_may_be_listed_as_several_strings(read):
    recorded = '{ lt_5, ge_5 }; property original_states = "<5", ">%3D5";'
    text = SMALL.replace("{ x, y };", recorded).replace("(x)", "(lt_5)").replace("(y)", "(ge_5)")
    assert read("n.bif", text).variables[0] == Variable("a", ("<5", ">=5"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (">=7.5", "ge_7_5"),
        ("-3 to <2", "minus_3_to_lt_2"),
        ("12+", "_12_plus"),
        ("Große Straße", "Grosse_Strasse"),
        ("São-Paulo", "Sao_Paulo"),
        (GAP_STATE, "missing"),
        ("?", "unnamed"),
    ],
)
def test_identifiers_stay_readable(text, expected):
    assert identifier(text) == expected


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        "table 0.1 0.5 0.2 0.3 0.7 0.2;",
        "default 0.5 0.3 0.2; (x) 0.1 0.2 0.7;",
        '("y") .5, 3e-1, /* v */ 0.2; property note = "a;b"; // w\n (x) 0.1 0.2 0.7;',
    ],
)
def test_every_way_of_giving_a_table_means_the_same(read, rows):
    network = read("n.bif", SMALL.replace(ROWS, rows))
    assert network.arcs == (("a", "b"),)
    assert network.tables[1].tolist() == [[0.1, 0.2, 0.7], [0.5, 0.3, 0.2]]


def test_rounded_rows_are_scaled_to_one(read):
    network = read("n.bif", SMALL.replace("0.1, 0.2, 0.7", "0.33, 0.33, 0.33"))
    assert network.tables[1][0] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "0.1, 0.2",
            "-0.1, 0.4",
            'line 6: the probabilities of "b" given a = x include a negative',
        ),
        ("0.3, 0.2", "0.3, 0.4", 'line 7: the probabilities of "b" given a = y sum to 1.2'),
        ("(y) 0.5, 0.3, 0.2;", "", 'line 5: the probabilities of "b" given a = y are missing'),
        ("(y)", "(x)", 'line 7: a row of "b" is given twice'),
        ("(y)", "(z)", 'line 7: "a" has no state "z"'),
        ("(y)", "(y, y)", 'line 7: a row of "b" must name 1 parent states'),
        ("0.25, ", "", 'line 4: "a" needs 2 probabilities here, not 1'),
        ("0.25", "0.2.5", 'line 4: "0.2.5" in "a" is not a number'),
        ("| a", "| c", 'line 5: there is no variable "c"'),
        ("( a )", "( a | b )", "the arcs form a cycle: a -> b -> a"),
        ("[ 3 ]", "[ 4 ]", 'line 3: "b" declares 4 states but lists 3'),
        ("u, v", "u, u", 'line 3: "b" lists a state twice'),
        ("variable b", "variable a", 'line 3: "a" is declared twice'),
        ("probability ( a ) { table 0.25, 0.75; }", "", 'line 2: "a" has no probabilities'),
        ("0.2;\n}", "0.2;", "line 7: the file ends in the middle of a block"),
        ("variable b", "varible b", 'line 3: "varible b'),
    ],
)
def test_a_fault_is_refused_by_name_and_line(read, old, new, message):
    with pytest.raises(BandolerError, match=rf"^n\.bif, .*{re.escape(message)}"):
        read("n.bif", SMALL.replace(old, new))


def test_an_oversized_table_is_refused_before_it_is_made(read):
    names = [f"v{place}" for place in range(30)]
    text = "".join(f"variable {name} {{ type discrete [3] {{ a, b, c }}; }}\n" for name in names)
    with pytest.raises(BandolerError, match='line 31: the table of "v0" is too large'):
        read("n.bif", f"{text}probability ( {' '.join(names)} ) {{ default 1 0 0; }}")
