"""BIF files hold the same networks for us, pyAgrum and pgmpy."""

import random
import re

import numpy as np
import pyagrum
import pytest
from pgmpy.readwrite import BIFReader

from bandoler_gui.data.schema import GAP_STATE
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.bif_reader import parse_bif
from bandoler_gui.formats.bif_writer import format_bif
from bandoler_gui.formats.identifiers import identifier
from bandoler_gui.formats.network_files import read_network, write_network
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from tests.shared_data import shared_path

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


@pytest.fixture(scope="module")
def awkward():
    """Parents of unequal sizes and out of order, under names that BIF does not allow."""
    variables = (
        Variable("Edat (anys)", ("<5", "5 to <7.5", ">=7.5", GAP_STATE)),
        Variable("table", ("1", "-2", "1.5")),
        Variable("constant", ("only one",)),
        Variable("2nd élève", ("a b", "a_b", 'x";}//=%41\n', "default", "1e5x")),
        Variable("年齢", ("是", "否")),
        Variable("stable1", ("+", "-")),
        Variable("Stable1", ("unused",)),
    )
    dag = Dag(((), (0,), (1,), (2, 1, 0), (), (3, 0), ()))
    draw = np.random.default_rng(0)
    sizes = [len(variable.states) for variable in variables]
    tables = []
    for child, parents in dag.families:
        weights = draw.random([sizes[place] for place in (*parents, child)]) ** 9
        tables.append(weights / weights.sum(axis=-1, keepdims=True))
    return Network(variables, dag, tuple(tables), "my variable probability")


def assert_same(found, network):
    assert (found.name, found.variables, found.dag) == (
        network.name,
        network.variables,
        network.dag,
    )
    assert all(map(np.array_equal, found.tables, network.tables))


def assert_table(values, axes, family, expected, tolerance):
    """Compares another tool's table with ours, leaving out the padding states."""
    assert sorted(axes) == sorted(family)
    values = values.transpose([axes.index(name) for name in family])
    np.testing.assert_allclose(values[tuple(map(slice, expected.shape))], expected, atol=tolerance)


def assert_pyagrum_finds(network, path):
    model = pyagrum.loadBN(str(path))
    names = [model.variable(place).name() for place in range(model.size())]
    assert len(names) == len(network.variables)
    for child, parents in network.dag.families:
        table = model.cpt(child)
        family = [names[place] for place in (*parents, child)]
        assert_table(table.toarray(), table.names[::-1], family, network.tables[child], 1e-6)


def assert_pgmpy_finds(network, path, tolerance):
    reader = BIFReader(str(path))
    model, names = reader.get_model(), reader.variable_names
    assert model.check_model()
    assert len(names) == len(network.variables)
    for child, parents in network.dag.families:
        table = model.get_cpds(names[child])
        family = [names[place] for place in (*parents, child)]
        assert_table(table.values, table.variables, family, network.tables[child], tolerance)


def test_other_tools_find_our_arcs_and_probabilities(awkward, tmp_path):
    path = tmp_path / "n.bif"
    write_network(awkward, path)
    assert_pyagrum_finds(awkward, path)
    assert_pgmpy_finds(awkward, path, 1e-15)


@pytest.mark.parametrize("name", ["n.bif", "N.BIF.gz"])
def test_our_reader_restores_everything(awkward, tmp_path, name):
    names, states, padding = write_network(awkward, tmp_path / name)
    assert_same(read_network(tmp_path / name), awkward)
    assert '"Edat (anys)" as Edat_anys' in names
    assert '"<5" as lt_5' in states
    assert '"constant"' in padding


def test_legal_names_are_left_alone():
    text, notes = format_bif(parse_bif(SMALL.replace("x", "1").replace("(y)", "(y )"), "n.bif"))
    assert "{ 1, y }" in text
    assert "property" not in text
    assert notes == ()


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
def test_every_way_of_giving_a_table_means_the_same(rows):
    network = parse_bif(SMALL.replace(ROWS, rows), "n.bif")
    assert network.arcs == (("a", "b"),)
    assert network.tables[1].tolist() == [[0.1, 0.2, 0.7], [0.5, 0.3, 0.2]]


def test_rounded_rows_are_scaled_to_one():
    network = parse_bif(SMALL.replace("0.1, 0.2, 0.7", "0.33, 0.33, 0.33"), "n.bif")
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
        ("probability ( a ) { table 0.25, 0.75; }", "", 'line 2: "a" has no probability block'),
        ("0.2;\n}", "0.2;", "line 7: the file ends in the middle of a block"),
        ("variable b", "varible b", 'line 3: "varible b'),
    ],
)
def test_a_fault_is_refused_by_name_and_line(old, new, message):
    with pytest.raises(BandolerError, match=rf"^n\.bif, .*{re.escape(message)}"):
        parse_bif(SMALL.replace(old, new), "n.bif")


def test_an_oversized_table_is_refused_before_it_is_made():
    names = [f"v{place}" for place in range(30)]
    text = "".join(f"variable {name} {{ type discrete [3] {{ a, b, c }}; }}\n" for name in names)
    with pytest.raises(BandolerError, match='line 31: the table of "v0" is too large'):
        parse_bif(f"{text}probability ( {' '.join(names)} ) {{ default 1 0 0; }}", "n.bif")


def test_a_mangled_file_gives_a_network_or_a_message(awkward):
    draw = random.Random(0)
    refused = 0
    for text in [format_bif(awkward)[0]] * 40 + [SMALL] * 400:
        start = draw.randrange(len(text))
        mangled = text[:start] + draw.choice('"(){};,|-e1 /') + text[start + draw.randint(0, 5) :]
        try:
            network = parse_bif(mangled, "n.bif")
        except BandolerError:
            refused += 1
        else:
            assert all(np.allclose(table.sum(axis=-1), 1) for table in network.tables)
    assert 0 < refused < 440


@pytest.mark.parametrize(
    ("name", "variables", "arcs"),
    [
        ("andes.bif", 223, 338),
        ("child.bif", 20, 25),
        ("hailfinder.bif", 56, 66),
        ("hepar2.bif", 70, 123),
        ("insurance.bif", 27, 52),
        ("munin.bif.gz", 1041, 1397),
        ("pigs.bif", 441, 592),
        ("win95pts.bif", 76, 112),
    ],
)
def test_public_networks_open_and_pyagrum_loads_our_copy(tmp_path, name, variables, arcs):
    network = read_network(shared_path("networks", name))
    assert (len(network.variables), len(network.arcs)) == (variables, arcs)
    write_network(network, tmp_path / "copy.bif")
    assert_pyagrum_finds(network, tmp_path / "copy.bif")


@pytest.mark.parametrize(
    "name",
    [
        "networks/alarm.bif",
        "networks/child.bif",
        "formats/bif/javabayes-asia.bif",
        "formats/bif/javabayes-dog-problem.bif",
    ],
)
def test_we_read_what_pgmpy_reads(name):
    assert_pgmpy_finds(read_network(shared_path(name)), shared_path(name), 1e-6)


def test_we_read_what_pyagrum_reads():
    path = shared_path("formats", "bif", "agrum-asia-default.bif")
    assert_pyagrum_finds(read_network(path), path)
