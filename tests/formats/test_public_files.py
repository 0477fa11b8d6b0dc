"""Files from each tool open, and those of one network agree."""

import csv
import re

import numpy as np
import pytest

from bandoler_gui.formats.network_files import is_graph_file, read_graph, read_network
from bandoler_gui.support.errors import BandolerError
from tests.formats.networks import assert_table
from tests.shared_data import shared_path

REFUSED = {
    "formats/uai/merlin-simple5.uai": "line 1: .* a Markov network",
}
INFLUENCE_DIAGRAM = "formats/xdsl/genie-deterministic-influence-diagram.xdsl"
with shared_path("SOURCES.tsv").open(encoding="utf-8") as sources:
    SIZES = {
        row["path"]: tuple(map(int, size.groups()))
        for row in csv.DictReader(sources, delimiter="\t")
        if (size := re.match(r"(\d+) nodes, (\d+) (?:arcs|edges)", row["measured"] or ""))
    }


@pytest.mark.parametrize("name", sorted(SIZES.keys() - {*REFUSED, INFLUENCE_DIAGRAM}))
def test_a_public_file_opens_with_its_published_size(name):
    assert is_graph_file(shared_path(name))
    graph = read_graph(shared_path(name))
    assert (len(graph.names), len(graph.arcs)) == SIZES[name]


def test_an_influence_diagram_opens_as_its_chance_nodes():
    network = read_network(shared_path(INFLUENCE_DIAGRAM), notes := [])
    assert len(network.names) == 8
    assert network.query(do={"Player": "James"}).marginals["Injury"]["Yes"] == pytest.approx(2 / 7)
    assert re.search('influence diagram.* the utility "value".* deciding "Player"', notes[0])


@pytest.mark.parametrize("name", REFUSED)
def test_other_kinds_of_model_are_refused(name):
    with pytest.raises(BandolerError, match=REFUSED[name]):
        read_network(shared_path(name))


@pytest.mark.parametrize(
    ("name", "dyspnoea"),
    [
        ("dne/netica-asia.dne", "Dyspnea"),
        ("dsc/asia.dsc", "dysp"),
        ("net/amidst-asia.net", "D"),
        ("net/bnlearn-asia.net", "dysp"),
        ("uai/agrum-asia.uai", "var_6"),
        ("uai/merlin-ChestClinic.uai", "var_7"),
        ("xmlbif/javabayes-asia.xml", "Dyspnea"),
        ("xmlbif/javabayes-asia-old-dialect.xml", "Dyspnea"),
    ],
)
def test_every_asia_gives_the_same_chance_of_dyspnoea(name, dyspnoea):
    network = read_network(shared_path("formats", name))
    factors = [
        part
        for child, parents in network.dag.families
        for part in (network.tables[child], [*parents, child])
    ]
    # Some copies swap the table's middle rows, which moves the third place.
    assert np.einsum(*factors, [network.index(dyspnoea)])[0] == pytest.approx(0.438, abs=0.003)


@pytest.mark.parametrize(
    ("name", "copy"), [("alarm.bif", "dsc/alarm.dsc"), ("hepar2.bif", "xdsl/genie-hepar2.xdsl")]
)
def test_copies_of_a_network_have_the_same_tables(name, copy):
    bif = read_network(shared_path("networks", name))
    other = read_network(shared_path("formats", copy))
    assert other.variables == bif.variables
    for child, parents in bif.dag.families:
        axes = (*other.dag.parents[child], child)
        assert_table(other.tables[child], axes, (*parents, child), bif.tables[child])


def test_labels_stand_in_for_placeholders_only():
    def names(file):
        return read_network(shared_path("formats", "xdsl", file)).names

    assert {"HISTORY", "CVP"} <= set(names("genie-alarm.xdsl"))
    assert names("genie-hepar2.xdsl")[0] == "alcoholism"


@pytest.mark.parametrize(
    "name",
    [
        "bif/javabayes-asia.bif",
        "dne/netica-asia.dne",
        "net/amidst-asia.net",
        "net/samiam-cancer.net",
        "xmlbif/aispace-fire-alarm.xml",
    ],
)
def test_drawings_keep_causes_above_effects(name):
    graph = read_graph(shared_path("formats", name))
    drawn = [arc for arc in graph.arcs if set(arc) <= graph.positions.keys()]
    assert len(drawn) >= 5
    assert all(graph.positions[a][1] < graph.positions[b][1] for a, b in drawn)


def test_hugin_counts_become_probabilities():
    notes = []
    network = read_network(shared_path("formats", "net", "hugin-small.net"), notes)
    assert network.tables[network.index("C2")][1, 0].tolist() == [7 / 12, 5 / 12]
    assert "Scaled the weights" in notes[0]


def test_genie_noisy_or_and_submodels():
    network = read_network(shared_path("formats", "xdsl", "genie-noisymax-submodels.xdsl"))
    # Two causes of strength 0.8, and the leak.
    chance = network.tables[network.index("company_size_small")][1, 0, 1, 0, 0, 0]
    assert chance == pytest.approx(1 - 0.2 * 0.2 * 0.670244140625)
    assert len(set(network.positions.values())) == 45


def test_weka_bins_lose_their_quotes():
    network = read_network(shared_path("formats", "xmlbif", "weka-iris.xml"))
    assert network.variables[0].states[0] == "(-inf-5.55]"
