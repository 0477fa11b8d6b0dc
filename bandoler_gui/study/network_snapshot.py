"""A network file as a snapshot, to look at and export."""

from pathlib import Path

from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Snapshot


def view_network(path: Path, settings: Settings, encoding: str | None = None) -> Snapshot:
    """The snapshot of a network file, which has no rows."""
    notes: list[str] = []
    network = read_network(path, notes, encoding)
    return Snapshot(
        title=path.name,
        settings=settings,
        schema=Schema(tuple(map(Column, network.variables))),
        network=network,
        arcs=tuple(ArcReport(parent, child) for parent, child in network.arcs),
        total_rows=0,
        finished=True,
        notes=tuple(notes),
        has_table=False,
    )
