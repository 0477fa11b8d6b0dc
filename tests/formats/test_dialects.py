"""What each tool's files can say beyond plain tables, on small synthetic files."""

from itertools import product

import numpy as np
import pytest

from bandoler_gui.formats.network_files import read_network, write_network
from bandoler_gui.support.errors import BandolerError
from tests.formats.networks import AWKWARD, PLAIN, families

XDSL = """<smile id="n"><nodes>
<cpt id="a"><state id="x"/><state id="y"/><state id="z"/>
<probabilities>.2 .3 .5</probabilities></cpt>
<cpt id="b"><state id="u"/><state id="v"/><probabilities>.5 .5</probabilities></cpt>
{}</nodes></smile>"""
FAMILY = '<state id="high"/><state id="low"/><state id="none"/><parents>a b</parents>'
NOISY = f"""<noisymax id="c">{FAMILY}<strengths>2 0 1 1 0</strengths><parameters>
.6 .3 .1  .2 .3 .5  0 0 1  .1 .7 .2  0 0 1  .01 .04 .95</parameters></noisymax>"""
XMLBIF = "<BIF><NETWORK><VARIABLE {}><NAME>{}</NAME></VARIABLE></NETWORK></BIF>"
DNE = "bnet n {{ node a {{ states = (x, y); probs = (.5, .5); }};\n{} }};"
NET = 'net {{ }} node a {{ states = ("x" "y"); }}\n{}'
DSC = """trouble network "n"
properties { type cost = real, "a {price}"; }
node a { name: "A"; type: discrete[2] = { "x", "y" }; position: (10000, 9000); // type: no;
}
node b { type is discrete[3] = { "u", "v", "w" }; position = (16000, 9000); }
node c { type : discrete [ 2 ] = { "no", "yes" }; }
probability(a) { 0.5, 0.5; }
probability(b) { 0.2, 0.3, 0.5; }
probability(c | a, b) { ROWS }
partitions { node c { level 0 parent a, level 1 state 0 } }
"""


def test_noisy_max_is_the_highest_of_independent_effects(read):
    table = read("n.xdsl", XDSL.format(NOISY)).tables[2]
    of_a = [[0.2, 0.3, 0.5], [0, 0, 1], [0.6, 0.3, 0.1]]
    of_b = [[0, 0, 1], [0.1, 0.7, 0.2]]
    leak = [0.01, 0.04, 0.95]
    expected = np.zeros((3, 2, 3))
    for a, b, i, j, k in product(range(3), range(2), *[range(3)] * 3):
        expected[a, b, min(i, j, k)] += of_a[a][i] * of_b[b][j] * leak[k]
    np.testing.assert_allclose(table, expected, atol=1e-15)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "n.xdsl",
            XDSL.format(
                f'<deterministic id="c">{FAMILY}'
                "<resultingstates>none high low low high none</resultingstates></deterministic>"
            ),
        ),
        (
            "n.dne",
            DNE.format(
                "node b { numstates = 3; }; node c { chance = DETERMIN; discrete = FALSE;"
                "levels = (0, 1, 5, INFINITY); parents = (b, a);"
                "functable = ((5, 0.5), (#1, 1), (0, 1e9)); };"
            ),
        ),
    ],
)
def test_deterministic_nodes_get_sure_rows(read, name, text):
    table = read(name, text).tables[2]
    assert table.argmax(axis=-1).tolist() == [[2, 0], [1, 1], [0, 2]]
    assert (table.max(axis=-1) == 1).all()


def test_netica_classes_levels_titles_and_gaps(read):
    notes = []
    nodes = r"""define node yes_no { states = (yes, no); };
        node TITLE1 { kind = CONSTANT; title = "A \"title\"; {"; };
        node Node2 (yes_no) { parents = (a); title = "Two\nli\
            nes"; probs = ((0.25), /* ; */ (*)); };
        node size { discrete = FALSE; levels = (0, 0, 2.5, INFINITY); probs = (#2);
            statetitles = (, "small, really", ); };"""
    assert families(read("n.dne", DNE.format(nodes), notes)) == {
        "a": (("x", "y"), [], [0.5, 0.5]),
        "Two lines": (("yes", "no"), ["a"], [[0.25, 0.75], [0.5, 0.5]]),
        "size": (("0", "small, really", "2.5 to INFINITY"), [], [0, 0, 1]),
    }
    assert notes == ['Rows left undefined in "Node2" are uniform, as in Netica.']


def test_hugin_classes_intervals_and_counts(read):
    notes = []
    text = """class plant { inputs = (); % a comment; {
        discrete node age { subtype = interval; states = ("" ""); state_values = (0 5 infinity); }
        node n { label = "50% done"; subtype = number; states = ("" ""); state_values = (1 2); }
        potential (age) { }
        potential (n | age) { model_nodes = (); model_data = (if (age == 1, 1, 2));
            data = ((3 1) % first
                    (0 8)); experience = (4 8); } }"""
    assert families(read("n.net", text, notes)) == {
        "age": (("0 to <5", "5 to <infinity"), [], [0.5, 0.5]),
        "n": (("1", "2"), ["age"], [[0.75, 0.25], [0, 1]]),
    }
    assert len(notes) == 2


@pytest.mark.parametrize(
    "rows",
    [
        '(0, 0): .9, .1; (0, 1): .45, .55; (0, "w"): .9, .1; (1, 1): .09, .91; default: .18, .82;',
        "".join(f"(0, 0) : {p}, {1 - p};" for p in (0.9, 0.45, 0.9, 0.18, 0.09, 0.18)),
        "function: max; (0, 0): .9, .1; (1, 0): .18, .82; (0, 1): .45, .55; (0, 2): .9, .1;",
    ],
    ids=["default", "genie", "noisy-max"],
)
def test_every_way_of_giving_a_dsc_table_means_the_same(read, rows):
    network = read("n.dsc", DSC.replace("ROWS", rows))
    np.testing.assert_allclose(network.tables[2][..., 0], [[0.9, 0.45, 0.9], [0.18, 0.09, 0.18]])
    assert 100 < network.positions["b"][0] - network.positions["a"][0] < 400


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "n.net",
            NET.format(
                """decision d { states = ("go" "stay"); } decision late { states = ("p" "q"); }
                node b { states = ("u" "v"); } utility u { } potential (b) { data = (1 0); }
                potential (d | b) { } potential (late | a) { } potential (u | a) { data = (5 -1); }
                potential (a | d) { data = ((.9 .1) (.2 .8)); }"""
            ),
        ),
        (
            "n.dne",
            """bnet n { node b { states = (u, v); probs = (1, 0); };
            node d { kind = DECISION; states = (go, stay); parents = (b); };
            node a { states = (x, y); parents = (d); probs = ((.9, .1), (.2, .8)); };
            node late { kind = DECISION; states = (p, q); parents = (a); };
            node u { kind = UTILITY; discrete = FALSE; parents = (a); functable = (5, -1); }; };""",
        ),
    ],
)
def test_a_decision_stays_as_a_root_only_if_a_table_depends_on_it(read, name, text):
    assert families(read(name, text, notes := [])) == {
        "a": (("x", "y"), ["d"], [[0.9, 0.1], [0.2, 0.8]]),
        "b": (("u", "v"), [], [1, 0]),
        "d": (("go", "stay"), [], [0.5, 0.5]),
    }
    assert 'Left out the decision "late" and the utility "u".' in notes[0]


def test_genie_intervals_without_ids_are_named_by_their_bounds(read):
    node = '<state id=""/>' * 2 + "<intervals>0 5 9</intervals><probabilities>1 0</probabilities>"
    variable = read("n.xdsl", XDSL.format(f'<cpt id="c">{node}</cpt>')).variable("c")
    assert (variable.states, variable.find(7)) == (("0 to <5", "5 to <9"), 1)


def test_pyagrum_1_also_reverses_the_parents(read):
    node = f'<deterministic id="c">{FAMILY}<resultingstates>{"low " * 3}{"none " * 3}'
    text = XDSL.format(f"{node}</resultingstates></deterministic>").replace(
        "</smile>", '<extensions><genie app="aGrUM 1.17.2"/></extensions></smile>'
    )
    assert read("n.xdsl", text).query({"b": "u"}).marginals["c"]["low"] == 1


def test_a_disconnected_link_of_netica_is_an_even_root(read):
    nodes = """param skill { kind = DISCONNECTED; states = (good, poor); };
        node b { states = (u, v); parents = (skill); probs = (.8, .2, .3, .7); };"""
    network = read("n.dne", DNE.format(nodes), notes := [])
    assert network.query().marginals["b"]["u"] == pytest.approx(0.55)
    assert 'disconnected link as a parent with equally likely states: "skill"' in notes[0]


def test_old_xmlbif_has_entries_and_defaults(read):
    variable = "<variable><name>{}</name><value>x</value><value>y</value></variable>"
    text = f"""<?XML VERSION="1.0"?><bif><network>{variable.format("a")}{variable.format("b")}
        <probability><for>a</for><table>0.5 0.5</table></probability>
        <probability><for>b</for><given>a</given><default><table>1 0</table></default>
        <entry><value>y</value><table>0.25 0.75</table></entry></probability></network></bif>"""
    assert read("n.xml", text).tables[1].tolist() == [[1, 0], [0.25, 0.75]]


@pytest.mark.parametrize("network", [PLAIN, AWKWARD], ids=["plain", "awkward"])
def test_uai_follows_its_specification(tmp_path, network):
    """A scope ends in the child, and its last variable is the least significant digit."""
    [note] = write_network(network, tmp_path / "n.uai")
    kind, *rest = (tmp_path / "n.uai").read_text().split()
    words = iter(rest)
    sizes = [int(next(words)) for _ in range(int(next(words)))]
    scopes = [[int(next(words)) for _ in range(int(next(words)))] for _ in range(int(next(words)))]
    assert kind == "BAYES"
    assert scopes == [[*parents, child] for child, parents in network.dag.families]
    for scope in scopes:
        cells = list(product(*(range(sizes[place]) for place in scope)))
        assert int(next(words)) == len(cells)
        assert all(float(next(words)) == network.tables[scope[-1]][cell] for cell in cells)
    assert not list(words)
    assert f'"{network.names[3]}" as 3' in note
    found = read_network(tmp_path / "n.uai")
    assert found.dag == network.dag
    assert all(map(np.array_equal, found.tables, network.tables))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.xdsl", XDSL.format('<equation id="u"/>'), '"u" is continuous'),
        ("n.xdsl", XDSL.format('<noisyadder id="u"/>'), "change its type"),
        ("n.xdsl", XDSL.format('</nodes><dynamic><cpt id="a"/></dynamic><nodes>'), "a dynamic"),
        ("n.xdsl", XDSL.format(NOISY.replace("2 0 1", "2 0 0")), 'strengths of "c"'),
        ("n.xdsl", XDSL.format(NOISY.replace(".95", ".5")), 'parameters of "c"'),
        ("n.xdsl", XDSL.format("<cpt>"), "line 5: the XML is damaged"),
        ("n.net", NET.format("continuous node d { }"), '"d" is continuous'),
        ("n.net", NET.format("instance i : c (x = a) { }"), "line 2: .* object-oriented"),
        ("n.net", NET.format("potential (a) { model_data = (1); }"), "expression but no table"),
        ("n.net", NET.format("potential (a b) { }"), "for one node"),
        ("n.net", NET.format("potential (a) { data = (0 0); }"), "sum to 0"),
        ("n.net", NET.format("potential (a) { x = 1 data = (1 0); }"), "not valid NET"),
        ("n.net", NET.format(""), '"a" has no probabilities'),
        ("n.dne", DNE.format("node d { discrete = FALSE; };"), '"d" is continuous'),
        ("n.dne", DNE.format("node d { delays = ((1)); };"), "a dynamic network"),
        ("n.dne", DNE.format('node d { numstates = 2; equation = "d"; };'), "Equation to Table"),
        ("n.dne", DNE.format("node d { numstates = 999999999; };"), "1 to 255 are allowed"),
        ("n.dne", DNE.format("node d { numstates = 2; probs = (1.5); };"), "negative"),
        ("n.dsc", DSC.replace("ROWS", "function: plus;"), "only max is read"),
        ("n.dsc", DSC.replace("ROWS", "function: max;"), "lacks a row"),
        ("n.dsc", DSC.replace("ROWS", "(2, 0): 1, 0;"), 'line 9: "a" has no state "2"'),
        ("n.uai", "MARKOV 1 2", "a Markov network"),
        ("n.uai", "BAYES 1 999999999", "1 to 255 are allowed"),
        ("n.uai", "BAYES 1 2 1 1 0\n2 .5", "line 2: the file ends"),
        ("n.uai", "BAYES 1 2 1 1 0 2 .5 .5\n7", 'line 2: "7" follows the last table'),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_reason(read, name, text, message):
    with pytest.raises(BandolerError, match=f"^{name}.*{message}"):
        read(name, text)


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e "text">]', '[<!ENTITY e SYSTEM "beside.txt">]', 'SYSTEM "beside.txt"'],
)
def test_xml_entities_are_never_expanded(read, tmp_path, doctype):
    (tmp_path / "beside.txt").write_text('<!ENTITY e "text">')
    with pytest.raises(BandolerError, match='entity "e"'):
        read("n.xml", f"<!DOCTYPE BIF {doctype}>{XMLBIF.format('', '&e;')}")
