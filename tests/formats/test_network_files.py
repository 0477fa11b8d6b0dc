"""Formats are chosen by extension, and a failed write damages nothing."""

import errno
import os
from pathlib import Path

import pytest

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.atomic import write_atomically
from bandoler_gui.formats.network_files import check_writable, is_network_file, read_network


def test_the_extension_tells_a_network_from_a_table():
    names = ["a.bif", "A.BIF", "a.bif.gz", "a.csv", "a.csv.gz", "bif", "-"]
    assert [is_network_file(Path(name)) for name in names] == [True] * 3 + [False] * 4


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
