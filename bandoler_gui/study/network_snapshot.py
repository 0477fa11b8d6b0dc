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
    return Snapshot(
        title=path.name,
        settings=settings,
        schema=Schema(columns_of(network)),
        network=network,
        arcs=arcs_of(network),
        total_rows=0,
        finished=True,
        notes=tuple(notes),
        has_table=False,
    )


def columns_of(network: Network) -> tuple[Column, ...]:
    """The columns that a table of the network's variables would have."""
    if not network.terms:
        return tuple(Column(variable, variable.cuts) for variable in network.variables)
    pairs = zip(network.variables, network.terms, strict=True)
    return tuple(Column(each, terms.cuts or each.cuts, scale=terms.scale) for each, terms in pairs)


def arcs_of(network: Network) -> tuple[ArcReport, ...]:
    """What can be said of a network's arcs without any rows."""
    return tuple(_arc(network, *arc) for arc in network.dag.arcs)


def _arc(network: Network, parent: int, child: int) -> ArcReport:
    regression, place = network.regressions.get(child), network.dag.parents[child].index(parent)
    sign = regression_sign(regression, place) if regression else 0
    return ArcReport(network.names[parent], network.names[child], sign=sign)
