"""Reads networks and graphs that a test gives as text."""

import pytest

from bandoler_gui.formats.network_files import read_graph, read_network


def _reader(function, folder):
    def read(name, text, notes=None):
        (folder / name).write_text(text, encoding="utf-8")
        return function(folder / name, notes)

    return read


@pytest.fixture
def read(tmp_path):
    """Reads a text as the network file of that name."""
    return _reader(read_network, tmp_path)


@pytest.fixture
def read_structure(tmp_path):
    return _reader(read_graph, tmp_path)
