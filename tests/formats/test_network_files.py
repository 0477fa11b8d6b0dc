"""Formats are chosen by extension or content, and a failed write damages nothing."""

import errno
import os
from pathlib import Path

import pytest

from bandoler_gui.formats.catalogue import FILE_FORMATS
from bandoler_gui.formats.network_files import (
    check_writable,
    is_graph_file,
    is_network_file,
    read_graph,
    read_network,
    write_network,
)
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import write_atomically
from tests.formats.networks import PLAIN
from tests.shared_data import shared_path


def test_the_extension_tells_a_network_from_a_table():
    names = ["a.bif", "A.BIF", "a.bif.gz", "a.csv", "a.csv.gz", "bif", "-"]
    assert [is_network_file(Path(name)) for name in names] == [True] * 3 + [False] * 4


@pytest.mark.parametrize("known", FILE_FORMATS, ids=lambda known: known.title)
@pytest.mark.parametrize("extension", [".txt", ".csv", ".xml", ".json", ".model"])
def test_the_content_decides_where_the_extension_cannot(tmp_path, known, extension):
    path = tmp_path / f"a{known.extensions[0]}"
    write_network(PLAIN, path)
    path = path.rename(tmp_path / f"b{extension}")
    assert is_graph_file(path)
    assert is_network_file(path) != known.structure_only
    assert len(read_graph(path).arcs) == len(PLAIN.arcs)


def test_xmlbif_may_be_called_bif(tmp_path):
    write_network(PLAIN, tmp_path / "a.xml")
    assert read_network((tmp_path / "a.xml").rename(tmp_path / "a.bif")).arcs == PLAIN.arcs


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nOslo,Rome\nRome,Bern\nOslo,Rome\n",
        "from,to,delay\nOslo,Rome,5\n",
        "parent,child\n70.5,61.7\n68.5,66\n",
        "network,graph\n1,2\n",
        "net gross\n1 2\n",
        "[kg],[m]\n1,2\n",
        "[Data]\na,b\n1,2\n",
        "MARKOV\tBAYES\n1\t2\n",
        '{"a": [1, 2]}',
        "<rows><row/></rows>",
        "",
        "\0" * 99,
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json", "a.xml"])
def test_other_files_are_not_taken_for_networks(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert not is_network_file(tmp_path / name)
    assert not is_graph_file(tmp_path / name)


def test_no_public_table_is_taken_for_a_graph():
    tables = [path for path in shared_path("tables").rglob("*") if path.is_file()]
    assert tables
    assert not any(map(is_graph_file, tables))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes here.")
def test_a_pipe_is_not_looked_into(tmp_path):
    os.mkfifo(tmp_path / "rows.csv")
    assert not is_graph_file(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dot", "digraph { a -> b }", "a structure only"),
        ("a.neta", "\0", r"save it as \.dne"),
        ("a.txt", "a b\n1 2\n", "not a network or a graph"),
        ("a.json", "[1]", "not a BANDOLER network"),
        ("a.xml", "<rows/>", "starts with <bif>, not <rows>"),
        ("a.net", "net { }", "declares no variables"),
    ],
)
def test_another_kind_of_file_is_named(read, name, text, message):
    with pytest.raises(BandolerError, match=f"^{name}.*{message}"):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.docx", r"Use \.bif"), ("nowhere/a.bif", "no folder"), ("made.bif", "it is a folder")],
)
def test_a_hopeless_target_is_refused_in_advance(tmp_path, name, message):
    (tmp_path / "made.bif").mkdir()
    with pytest.raises(BandolerError, match=message):
        check_writable(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), (b"", "is empty"), (bytes(99), "binary"), (b"a,b\n1,2\n", "line 1")],
)
def test_what_is_not_a_network_gets_a_message(tmp_path, content, message):
    path = tmp_path / "a.bif"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BandolerError, match=rf"a\.bif.*{message}"):
        read_network(path)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.bif"
    write_atomically(path, b"older")
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BandolerError, match=r"a\.bif cannot be written: No space left"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
