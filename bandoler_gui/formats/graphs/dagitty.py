"""The model code of dagitty, for structure alone."""

from bandoler_gui.formats.common.graph_draft import Edge, edges_of, export_graph
from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.formats.common.positions import point_text
from bandoler_gui.formats.graphs.dot import legal_name, parse_draft, quote_name
from bandoler_gui.network.graph import Graph

_OPERATORS = {Edge.ARC: "->", Edge.LINK: "--", Edge.HIDDEN_CAUSE: "<->"}


def _legal_name(text: str) -> str:
    # dagitty takes these for keywords, even in quotes.
    return f"{text}_" if text in ("graph", "node") else legal_name(text)


_NAME_RULES = NameRules("dagitty", _legal_name, keeps_originals=False)


def parse(text: str, notes: list[str]) -> Graph:
    """The graph in dagitty's model code."""
    return parse_draft(text, "dagitty code").finish(_NAME_RULES, notes)


def serialise(graph: Graph, notes: list[str]) -> str:
    """The graph as dagitty's model code: a `dag`, or a `pdag` if it has links."""
    graph, _ = export_graph(graph, _NAME_RULES, notes)
    places = {name: f' [pos="{point_text(point, ",")}"]' for name, point in graph.positions.items()}
    lines = ["pdag {" if graph.links else "dag {"]
    lines += [quote_name(name) + places.get(name, "") for name in graph.names]
    lines += [
        f"{quote_name(a)} {_OPERATORS[kind]} {quote_name(b)}" for a, b, kind in edges_of(graph)
    ]
    return "\n".join([*lines, "}\n"])
