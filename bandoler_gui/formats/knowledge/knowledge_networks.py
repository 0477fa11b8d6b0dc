"""Makes statements of network files: a partial structure, or a prior network."""

from dataclasses import dataclass, field
from pathlib import Path

from bandoler_gui.formats.common.file_text import unless_unicode
from bandoler_gui.formats.network_files import read_graph, read_network
from bandoler_gui.knowledge.statements import Extent, PriorNetwork, PriorTable, Structure
from bandoler_gui.network.network import Network


@dataclass(frozen=True)
class NetworkFiles:
    """Reads the network files that statements name."""

    # Where a relative path starts.
    folder: Path = Path()
    # Gets each file that is read, so that no output replaces it.
    files_read: set[Path] = field(default_factory=set, compare=False)
    # For the files that are not Unicode.
    encoding: str | None = None

    def structure(self, path: str, extent: Extent) -> Structure:
        file = self._locate(path)
        graph = read_graph(file, encoding=unless_unicode(file, self.encoding))
        links = graph.links + graph.hidden_causes
        linked = {name for pair in (*graph.arcs, *links) for name in pair}
        lone = [name for name in graph.names if name not in linked and extent is Extent.EXACTLY]
        return Structure(extent, graph.arcs, links, tuple(lone))

    def prior(self, path: str, rows: float) -> PriorNetwork:
        file = self._locate(path)
        return prior_network(read_network(file, encoding=unless_unicode(file, self.encoding)), rows)

    def _locate(self, path: str) -> Path:
        self.files_read.add(file := self.folder / path)
        return file


def prior_network(network: Network, rows: float) -> PriorNetwork:
    """The statement that takes the network as a prior worth so many rows."""
    names = network.names
    families = zip(network.variables, network.dag.parents, network.tables, strict=True)
    tables = (
        PriorTable(
            v.name, v.states, tuple(names[p] for p in parents), tuple(table.ravel().tolist())
        )
        for v, parents, table in families
    )
    return PriorNetwork(tuple(tables), rows)
