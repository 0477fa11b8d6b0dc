"""Our own form of a network keeps its versions, and checks whatever it is given."""

import json
from pathlib import Path

import pytest

from bandoler_gui.formats.network_files import read_network, write_network
from bandoler_gui.support.errors import BandolerError
from tests.formats.networks import AWKWARD, families

VERSION_1 = Path(__file__).parent / "fixtures" / "network-v1.json"


def test_version_1_opens_and_is_what_we_write(tmp_path):
    network = read_network(VERSION_1)
    assert families(network) == {
        "Wet lawn": (("no", "yes"), ["Rain (mm)"], [[0.9, 0.1], [0.4, 0.6], [0, 1]]),
        "Rain (mm)": (("0", "<5", ">=5"), [], [0.5, 0.3, 0.2]),
    }
    assert network.positions == {"Wet lawn": (120.5, 200)}
    assert write_network(network, tmp_path / "n.json") == ()
    assert (tmp_path / "n.json").read_text() == VERSION_1.read_text()


def test_version_2_opens_and_is_what_we_write(tmp_path):
    network = read_network(saved := VERSION_1.with_name("network-v2.json"))
    assert network.forms == {"dose": "table", "level": "linear", "ill": "logistic"}
    low, high = (network.query({"dose": dose}).marginals["ill"]["yes"] for dose in (2, 8))
    assert low < 0.3 < 0.7 < high
    assert (
        'regression of "level" and "ill" as tables'
        in write_network(network, tmp_path / "n.bif")[-1]
    )
    write_network(network, tmp_path / "n.json")
    assert (tmp_path / "n.json").read_text() == saved.read_text()


def test_nothing_is_lost(tmp_path):
    write_network(AWKWARD, tmp_path / "n.json")
    found = read_network(tmp_path / "n.json")
    assert (found.name, found.variables) == (AWKWARD.name, AWKWARD.variables)
    assert (families(found), found.positions) == (families(AWKWARD), AWKWARD.positions)


def test_a_newer_version_is_refused(read):
    with pytest.raises(BandolerError, match=r"^n\.json: .*version 3 .* Update BANDOLER"):
        read("n.json", VERSION_1.read_text().replace('"version": 1', '"version": 3'))


@pytest.mark.parametrize("wrong", [None, True, 1.5, [[None]], {"a": 1}, "\ud800", [10**400]])
@pytest.mark.parametrize(
    "key", ["format", "version", "variables", "name", "states", "parents", "probabilities"]
)
def test_a_value_of_the_wrong_kind_is_refused(read, key, wrong):
    data = json.loads(VERSION_1.read_text())
    (data["variables"][0] if key in data["variables"][0] else data)[key] = wrong
    with pytest.raises(BandolerError, match=rf"^n\.json: .*\b{key}\b"):
        read("n.json", json.dumps(data))


def test_an_error_names_the_place(read):
    data = json.loads(VERSION_1.read_text())
    data["variables"][1]["probabilities"][0][2] = "0.2"
    with pytest.raises(BandolerError, match=r"variables\[1\]\.probabilities\[0\]\[2\] is "):
        read("n.json", json.dumps(data))


def test_deep_nesting_is_refused(read):
    with pytest.raises(BandolerError, match="nested too deeply"):
        read("n.json", "[" * 200_000)
