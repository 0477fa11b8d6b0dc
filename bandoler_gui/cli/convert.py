"""`bandoler convert`: writes a network or a structure in another format."""

import sys
from pathlib import Path

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.network_files import (
    check_writable,
    read_network_or_graph,
    write_graph,
    write_network,
)
from bandoler_gui.network.graph import Graph


def convert_file(source: Path, target: Path) -> None:
    check_writable(target)
    notes: list[str] = []
    found = read_network_or_graph(source, notes)
    if target.exists() and source.exists() and target.samefile(source):
        raise BandolerError(
            f"{target} is the input itself, whose comments and styles would be lost."
        )
    notes += (
        write_graph(found, target) if isinstance(found, Graph) else write_network(found, target)
    )
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
