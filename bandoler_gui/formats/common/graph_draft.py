"""A graph as a file fills it in, and a graph respelled for a file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from bandoler_gui.formats.common.assembly import check_acyclic
from bandoler_gui.formats.common.export import export_names
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.identifiers import NameRules, Originals, one_line, restore_names
from bandoler_gui.formats.common.positions import in_pixels
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.graph import Graph, Pair, distinct_pairs
from bandoler_gui.support.arrays import Point
from bandoler_gui.support.phrases import counted, listed

# A few lines of `{a b c} -> {d e f}` could otherwise ask for any amount of memory.
_MAX_EDGES = 1_000_000


class Edge(Enum):
    """The kind of an edge, as seen from its first end."""

    ARC = "arc"
    REVERSED = "reversed"
    LINK = "link"
    HIDDEN_CAUSE = "hidden cause"
    # An edge of a partial ancestral graph with a circle at either end.
    UNDECIDED = "undecided"

    @staticmethod
    def between(first_end: str, second_end: str) -> "Edge":
        """The kind for the marks at the two ends: < or > for a head, - for none, else a circle."""
        plain = {"->": Edge.ARC, "<-": Edge.REVERSED, "--": Edge.LINK, "<>": Edge.HIDDEN_CAUSE}
        return plain.get(first_end + second_end, Edge.UNDECIDED)


@dataclass
class DraftNode:
    """What a file says of a node, apart from its name."""

    position: Point | None = None
    label: str = ""
    originals: Originals = field(default_factory=Originals)


class GraphDraft:
    """A graph under construction, to which a reader adds nodes and edges."""

    def __init__(self) -> None:
        self.nodes: dict[str, DraftNode] = {}
        # The line of each edge.
        self._edges: dict[Edge, dict[Pair, int]] = {kind: {} for kind in Edge}
        self._joined = 0

    def node(self, name: str, line: int) -> DraftNode:
        """The node of that name, which is added if it is new."""
        if not name.strip():
            raise FormatError(line, "a variable has no name.")
        return self.nodes.setdefault(name, DraftNode())

    def join(self, first: str, second: str, kind: Edge, line: int) -> None:
        """Adds an edge, and any end of it that is new."""
        if first == second:
            raise FormatError(line, f'"{first}" is joined to itself.')
        self._joined += 1
        if self._joined > _MAX_EDGES:
            raise FormatError(line, f"the graph has more than {_MAX_EDGES:,} edges.")
        self.node(first, line)
        self.node(second, line)
        if kind is Edge.REVERSED:
            first, second, kind = second, first, Edge.ARC
        self._edges[kind].setdefault((first, second), line)

    def finish(self, rules: NameRules, notes: list[str]) -> Graph:
        """The checked graph. As in bnlearn, two opposed arcs are a link; no other cycle may be."""
        given = self._edges[Edge.ARC]
        arcs = {arc: line for arc, line in given.items() if arc[::-1] not in given}
        opposed = [arc for arc in given if arc not in arcs]
        links = [*self._edges[Edge.LINK], *opposed, *self._edges[Edge.UNDECIDED]]
        if undecided := len(self._edges[Edge.UNDECIDED]):
            notes.append(
                f"Read {counted(undecided, 'edge')} with a circle as linked either way, although "
                "a circle also allows a hidden cause."
            )
        places = {name: place for place, name in enumerate(self.nodes)}
        dag = Dag.from_arcs(len(places), ((places[a], places[b]) for a, b in arcs))
        lines = {child: line for (_, child), line in arcs.items()}
        check_acyclic(dag, list(places), [lines.get(name, 0) for name in places])

        found = [(name, node.label, node.originals) for name, node in self.nodes.items()]
        names = dict(zip(self.nodes, restore_names(found, rules), strict=True))
        labelled = (old for old, node in self.nodes.items() if node.label.strip())
        if lost := [
            f'"{old}"'
            for old in labelled
            if one_line(self.nodes[old].label) not in (old, one_line(names[old]))
        ]:
            notes.append(f"A structure keeps no labels, so those of {listed(lost)} were not read.")
        positions = {names[old]: node.position for old, node in self.nodes.items() if node.position}
        links = [link for link in links if link not in arcs and link[::-1] not in arcs]
        hidden_causes = distinct_pairs(self._edges[Edge.HIDDEN_CAUSE])
        graph = Graph(tuple(names), tuple(arcs), distinct_pairs(links), hidden_causes)
        return _with_names(graph, names, in_pixels(positions))


def export_graph(
    graph: Graph, rules: NameRules, notes: list[str]
) -> tuple[Graph, dict[str, Originals]]:
    """The graph under legal names, and the record for each of those."""
    names = dict(zip(graph.names, export_names(graph.names, rules, notes), strict=True))
    positions = {new: graph.positions[old] for old, new in names.items() if old in graph.positions}
    originals = {new: Originals((old,) if old != new else ()) for old, new in names.items()}
    return _with_names(graph, names, positions), originals


def edges_of(graph: Graph, *, both_ways: bool = False) -> Iterator[tuple[str, str, Edge]]:
    """Each edge with its kind. `both_ways` gives all but arcs twice, so none passes for an arc."""
    yield from ((*arc, Edge.ARC) for arc in graph.arcs)
    for kind, pairs in ((Edge.LINK, graph.links), (Edge.HIDDEN_CAUSE, graph.hidden_causes)):
        for first, second in pairs:
            yield first, second, kind
            if both_ways:
                yield second, first, kind


def _with_names(graph: Graph, names: dict[str, str], positions: dict[str, Point]) -> Graph:
    arcs, links, hidden_causes = (
        tuple((names[first], names[second]) for first, second in pairs)
        for pairs in (graph.arcs, graph.links, graph.hidden_causes)
    )
    return Graph(tuple(names.values()), arcs, links, hidden_causes, positions)
