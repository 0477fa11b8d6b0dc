"""Tetrad's graph text, for structure alone, which causal-learn also writes."""

import re

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.graph_draft import Edge, GraphDraft, edges_of, export_graph
from bandoler_gui.formats.common.identifiers import NameRules, identifier
from bandoler_gui.network.graph import Graph
from bandoler_gui.support.errors import did_you_mean
from bandoler_gui.support.phrases import quoted

# Properties and bootstrap frequencies may follow the second name.
_EDGE = re.compile(r"(?:[0-9]+\.\s+)?(.+?)\s([-<o])-([->o])\s(.+)")
_OPERATORS = {Edge.ARC: "-->", Edge.LINK: "---", Edge.HIDDEN_CAUSE: "<->"}


def _legal_name(text: str) -> str:
    """A name for Tetrad's graphs and knowledge, in both of which a full stop stands for a space."""
    name = re.sub(r"\s", ".", text)
    return name if re.fullmatch(r"\w[\w.-]*", name) and name != "o-o" else identifier(text)


NAME_RULES = NameRules("Tetrad", _legal_name, keeps_originals=False)
# Tetrad matches names exactly, and its table reader respells none.
ADVICE_ON_NAMES = "Give the table's columns the same names, or Tetrad will not match them."


def parse(text: str, notes: list[str]) -> Graph:
    """The graph in Tetrad's text."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), start=1)]
    texts = [line for _, line in lines]
    if "Graph Nodes:" not in texts or "Graph Edges:" not in texts:
        raise FormatError(0, 'a Tetrad graph has the lines "Graph Nodes:" and "Graph Edges:".')
    nodes, edges = texts.index("Graph Nodes:"), texts.index("Graph Edges:")
    draft = GraphDraft()
    for number, line in lines[nodes + 1 : edges]:
        for name in re.split(";" if ";" in line else ",", line):
            if name.strip():
                draft.node(_bare(name), number)
    for number, line in lines[edges + 1 :]:
        if edge := _EDGE.fullmatch(line):
            first, second = (_known(edge[group], draft, number) for group in (1, 4))
            draft.join(first, second, Edge.between(edge[2], edge[3]), number)
        elif ":" in line and not line[0].isdigit():
            # The heading of another section, such as "Graph Attributes:".
            break
        elif line:
            raise FormatError(number, f'{quoted(line)} is not an edge such as "1. A --> B".')
    return draft.finish(NAME_RULES, notes)


def serialise(graph: Graph, notes: list[str]) -> str:
    """The graph as Tetrad's text."""
    graph, originals = export_graph(graph, NAME_RULES, notes)
    if any(own.name for own in originals.values()):
        notes[-1] += f" {ADVICE_ON_NAMES}"
    lines = ["Graph Nodes:", ";".join(graph.names), "", "Graph Edges:"]
    for number, (first, second, kind) in enumerate(edges_of(graph), start=1):
        lines.append(f"{number}. {first} {_OPERATORS[kind]} {second}")
    return "\n".join(lines) + "\n"


def _bare(name: str) -> str:
    """Tetrad puts a latent variable in round brackets, and a selection variable in square ones."""
    name = name.strip()
    return name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name


def _known(text: str, draft: GraphDraft, line: int) -> str:
    """The longest run of words at the start of the text that names a variable."""
    for end in reversed([word.end() for word in re.finditer(r"\S+", text)]):
        if (name := _bare(text[:end])) in draft.nodes:
            return name
    raise FormatError(
        line, f"there is no variable {quoted(text)}.{did_you_mean(text, draft.nodes)}"
    )
