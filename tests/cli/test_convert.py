"""`bandoler convert` writes the file, keeps its notes off standard output, and refuses clearly."""

import pytest

from bandoler_gui.__main__ import main
from bandoler_gui.formats.catalogue import FILE_FORMATS
from bandoler_gui.formats.network_files import read_graph, read_network, write_network
from tests.formats.networks import AWKWARD, families


@pytest.fixture
def convert(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_network(AWKWARD, tmp_path / "n.json")
    return lambda *arguments: (main(["convert", *arguments]), *capsys.readouterr())


def test_a_chain_of_formats_loses_nothing(convert, tmp_path):
    names = ["n.json", "n.xdsl", "n.net.gz", "n.dne", "n.dsc", "n.xml", "n.bif"]
    for place, target in enumerate(names[1:]):
        status, output, notes = convert(names[place], target)
        assert (status, output) == (0, "")
        assert notes.startswith("Note: To suit ")
    assert families(read_network(tmp_path / "n.bif")) == families(AWKWARD)


def test_a_structure_converts_to_structures_only(convert, tmp_path):
    assert "structure only" in convert("n.json", "n.dot")[2]
    assert convert("n.dot", "n.graphml") == (0, "", "")
    assert set(read_graph(tmp_path / "n.graphml").arcs) == set(AWKWARD.arcs)
    status, _, message = convert("n.dot", "n.bif")
    assert status == 2
    assert "BIF needs states and probabilities" in message
    assert not (tmp_path / "n.bif").exists()


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("absent.bif", "out.bif", "no such file"),
        ("n.json", "out.docx", "names no network format"),
        ("n.json", "nowhere/out.bif", "no folder"),
        ("n.json", "./n.json", "one of the inputs"),
    ],
)
def test_bad_input_gets_one_message(convert, source, target, message):
    status, output, errors = convert(source, target)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_the_help_names_every_format(convert):
    assert all(known.extensions[0] in convert("--help")[1] for known in FILE_FORMATS)
