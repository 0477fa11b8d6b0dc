"""Graphviz's DOT, for structure alone. Its y runs up."""

from dataclasses import replace

from bandoler_gui.formats.common.graph_draft import Edge, edges_of, exported_graph
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import upside_down, whole
from bandoler_gui.formats.graphs.dot_syntax import drafted, legal_name, string
from bandoler_gui.network.graph import Graph

_SPELLING = NameRules("DOT", legal_name)
_STYLES = {Edge.ARC: "", Edge.LINK: " [dir=none]", Edge.HIDDEN_CAUSE: " [dir=both, style=dashed]"}


def parse_dot(text: str, notes: list[str]) -> Graph:
    graph = drafted(text, "DOT").finish(_SPELLING, notes)
    return replace(graph, positions=upside_down(graph.positions))


def format_dot(graph: Graph, notes: list[str]) -> str:
    graph, originals = exported_graph(graph, _SPELLING, notes)
    positions = upside_down(graph.positions)
    lines = []
    for name in graph.names:
        attributes = [f'pos="{whole(positions[name], ",")}"'] if name in positions else []
        attributes += originals[name].records()
        lines.append(string(name) + (f" [{', '.join(attributes)}]" if attributes else ""))
    lines += [f"{string(a)} -> {string(b)}{_STYLES[kind]}" for a, b, kind in edges_of(graph)]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
