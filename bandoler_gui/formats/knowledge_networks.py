"""Makes statements of network files: a partial structure, or a prior network."""

from dataclasses import dataclass
from pathlib import Path

from bandoler_gui.formats.network_files import read_graph, read_network
from bandoler_gui.knowledge.statements import Extent, PriorNetwork, PriorTable, Structure
from bandoler_gui.network.network import Network


@dataclass(frozen=True)
class NetworkFiles:
    # Where a relative path starts.
    folder: Path = Path()

    def structure(self, path: str, extent: Extent) -> Structure:
        graph = read_graph(self.folder / path)
        links = graph.links + graph.hidden_causes
        linked = {name for pair in (*graph.arcs, *links) for name in pair}
        lone = [name for name in graph.names if name not in linked and extent is Extent.EXACTLY]
        return Structure(extent, graph.arcs, links, tuple(lone))

    def prior(self, path: str, rows: float) -> PriorNetwork:
        return prior_network(read_network(self.folder / path), rows)


def prior_network(network: Network, rows: float) -> PriorNetwork:
    names = network.names
    families = zip(network.variables, network.dag.parents, network.tables, strict=True)
    tables = (
        PriorTable(
            v.name, v.states, tuple(names[p] for p in parents), tuple(table.ravel().tolist())
        )
        for v, parents, table in families
    )
    return PriorNetwork(tuple(tables), rows)
