"""Graphviz's DOT, whose y runs up. Its parser also reads dagitty's similar language."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from lark import Token

from bandoler_gui.formats.common.file_errors import FormatError, parse_text
from bandoler_gui.formats.common.graph_draft import Edge, GraphDraft, edges_of, export_graph
from bandoler_gui.formats.common.identifiers import NameRules, Originals, one_line
from bandoler_gui.formats.common.positions import point_in, point_text, upside_down
from bandoler_gui.network.graph import Graph

_STYLES = {Edge.ARC: "", Edge.LINK: " [dir=none]", Edge.HIDDEN_CAUSE: " [dir=both, style=dashed]"}
_GRAMMAR = r"""
start: "strict"i? WORD name? body
body: "{" (statement | ";" | ",")* "}"
?statement: chain | defaults | setting
chain: end (OPERATOR end)* attributes
?end: node | subgraph
node: name (":" name)*
subgraph: ("subgraph"i name?)? body
defaults: (GRAPH | NODE | EDGE) attributes
setting: name "=" name
attributes: ("[" (attribute | ";" | ",")* "]")*
attribute: name ("=" name)?
name: WORD | HTML | STRING ("+" STRING)*

GRAPH: "graph"i
NODE: "node"i
EDGE: "edge"i
OPERATOR.2: /<->|<-@|@->|@-@|--@|@--|->|<-|--/
WORD: /-?[\w.]+/
STRING: /"(?:[^"\\]|\\[\s\S])*+"/
HTML: /<(?:[^<>]|<[^<>]*>)*+>/
%ignore /(\/\/|#)[^\n]*|\/\*[\s\S]*?\*\//
%ignore /\s+/
"""
# A lark tree, whose children the grammar fixes in a way that no type can say.
_Branch = Any
_DIRECTIONS = {
    "forward": Edge.ARC,
    "back": Edge.REVERSED,
    "none": Edge.LINK,
    "both": Edge.HIDDEN_CAUSE,
}


def legal_name(text: str) -> str:
    """A name that DOT and dagitty can quote. The tools disagree on what a backslash means."""
    return one_line(text).replace("\\", "/")


_NAME_RULES = NameRules("DOT", legal_name)


def parse(text: str, notes: list[str]) -> Graph:
    """The graph in a DOT text."""
    graph = parse_draft(text, "DOT").finish(_NAME_RULES, notes)
    return replace(graph, positions=upside_down(graph.positions))


def serialise(graph: Graph, notes: list[str]) -> str:
    """The graph as a DOT `digraph`, in which a link has no arrowhead and a hidden cause has two."""
    graph, originals = export_graph(graph, _NAME_RULES, notes)
    positions = upside_down(graph.positions)
    lines = []
    for name in graph.names:
        attributes = [f'pos="{point_text(positions[name], ",")}"'] if name in positions else []
        attributes += originals[name].records()
        lines.append(quote_name(name) + (f" [{', '.join(attributes)}]" if attributes else ""))
    lines += [
        f"{quote_name(a)} -> {quote_name(b)}{_STYLES[kind]}" for a, b, kind in edges_of(graph)
    ]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def parse_draft(text: str, language: str) -> GraphDraft:
    """The nodes and edges in a DOT or dagitty text. Errors name the `language`."""
    draft = GraphDraft()
    try:
        _read_body(parse_text(text, language, _GRAMMAR).children[-1], {}, draft)
    except RecursionError:
        raise FormatError(0, "the subgraphs are nested too deeply.") from None
    return draft


def quote_name(name: str) -> str:
    """The name as a quoted string of DOT or dagitty."""
    return '"' + name.replace('"', '\\"') + '"'


def _read_body(body: _Branch, edge_defaults: Mapping[str, str], draft: GraphDraft) -> list[str]:
    """Adds the statements to the draft, and returns the nodes that they name."""
    named = []
    for statement in body.children:
        if statement.data == "defaults" and statement.children[0].type == "EDGE":
            edge_defaults = {**edge_defaults, **_attributes(statement.children[1])}
        if statement.data != "chain":
            continue
        *parts, given = statement.children
        attributes = _attributes(given)
        ends = [_read_end(end, edge_defaults, draft) for end in parts[::2]]
        named += [name for end in ends for name in end]
        if len(parts) == 1 and parts[0].data == "node":
            _describe(ends[0][0], attributes, draft)
        for (tails, heads), operator in zip(pairwise(ends), parts[1::2], strict=True):
            if kind := _kind(operator, {**edge_defaults, **attributes}):
                for tail, head in product(tails, heads):
                    draft.join(tail, head, kind, operator.line)
    return list(dict.fromkeys(named))


def _read_end(end: _Branch, edge_defaults: Mapping[str, str], draft: GraphDraft) -> list[str]:
    if end.data == "subgraph":
        return _read_body(end.children[-1], edge_defaults, draft)
    # What follows a colon is only the spot at which an edge is drawn.
    name = _text(end.children[0])
    draft.node(name, end.children[0].children[0].line)
    return [name]


def _describe(name: str, attributes: Mapping[str, str], draft: GraphDraft) -> None:
    node = draft.nodes[name]
    node.position = point_in(attributes.get("pos", "")) or node.position
    if "label" in attributes:
        node.label = re.sub(r"\\[nlr]", " ", attributes["label"]).replace(r"\N", name)
    if "original_name" in attributes:
        node.originals = Originals.found_in(f'original_name="{attributes["original_name"]}"')


def _kind(operator: Token, attributes: Mapping[str, str]) -> Edge | None:
    """What the drawing would show. An invisible edge is there only to steer the layout."""
    if "invis" in attributes.get("style", ""):
        return None
    kind = _DIRECTIONS.get(attributes.get("dir", "")) or Edge.between(operator[0], operator[-1])
    if kind not in _DIRECTIONS.values():
        return kind
    # Tetrad and causal-learn draw every edge with dir=both, and say the rest in the arrows' shapes.
    ends = (
        ("arrowtail", "<", kind in (Edge.REVERSED, Edge.HIDDEN_CAUSE)),
        ("arrowhead", ">", kind in (Edge.ARC, Edge.HIDDEN_CAUSE)),
    )
    shapes = {"none": "-", "odot": "o"}
    marks = (
        shapes.get(attributes.get(key, ""), head) if drawn else "-" for key, head, drawn in ends
    )
    return Edge.between(*marks)


def _attributes(tree: _Branch) -> dict[str, str]:
    return {_text(found.children[0]): _text(found.children[-1]) for found in tree.children}


def _text(name: _Branch) -> str:
    first = name.children[0]
    if first.type == "HTML":
        return " ".join(re.sub("<[^<>]*>", " ", first[1:-1]).split())
    if first.type == "WORD":
        return str(first)
    return "".join(part[1:-1].replace("\\\n", "").replace('\\"', '"') for part in name.children)
