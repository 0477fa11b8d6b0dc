"""The model code of dagitty, for structure alone."""

from bandoler_gui.formats.common.graph_draft import Edge, edges_of, exported_graph
from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.formats.common.positions import whole
from bandoler_gui.formats.graphs.dot import drafted, legal_name, string
from bandoler_gui.network.graph import Graph

_NAME_RULES = NameRules("dagitty", legal_name, keeps_originals=False)
_OPERATORS = {Edge.ARC: "->", Edge.LINK: "--", Edge.HIDDEN_CAUSE: "<->"}


def parse_dagitty(text: str, notes: list[str]) -> Graph:
    return drafted(text, "dagitty code").finish(_NAME_RULES, notes)


def format_dagitty(graph: Graph, notes: list[str]) -> str:
    graph, _ = exported_graph(graph, _NAME_RULES, notes)
    places = {name: f' [pos="{whole(point, ",")}"]' for name, point in graph.positions.items()}
    lines = ["pdag {" if graph.links else "dag {"]
    lines += [string(name) + places.get(name, "") for name in graph.names]
    lines += [f"{string(a)} {_OPERATORS[kind]} {string(b)}" for a, b, kind in edges_of(graph)]
    return "\n".join([*lines, "}\n"])
