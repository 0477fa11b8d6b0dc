"""A network file as a snapshot, to look at and export."""

from pathlib import Path

from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.network.network import Network
from bandoler_gui.network.signs import regression_sign
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Snapshot


def view_network(path: Path, settings: Settings, encoding: str | None = None) -> Snapshot:
    """The snapshot of a network file, which has no rows."""
    notes: list[str] = []
    network = read_network(path, notes, encoding)
    columns = tuple(map(Column, network.variables))
    if network.terms:
        pairs = zip(network.variables, network.terms, strict=True)
        columns = tuple(
            Column(variable, terms.cuts, scale=terms.scale) for variable, terms in pairs
        )
    return Snapshot(
        title=path.name,
        settings=settings,
        schema=Schema(columns),
        network=network,
        arcs=tuple(_arc(network, *arc) for arc in network.dag.arcs),
        total_rows=0,
        finished=True,
        notes=tuple(notes),
        has_table=False,
    )


def _arc(network: Network, parent: int, child: int) -> ArcReport:
    regression, place = network.regressions.get(child), network.dag.parents[child].index(parent)
    sign = regression_sign(regression, place) if regression else 0
    return ArcReport(network.names[parent], network.names[child], sign=sign)
