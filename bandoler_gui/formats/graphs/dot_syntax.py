"""Reads the statements of Graphviz's DOT language, and of dagitty's, which is modelled on it."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise, product
from typing import Any

from lark import Lark, Token

from bandoler_gui.formats.common.file_errors import FormatError, parsed
from bandoler_gui.formats.common.graph_draft import Edge, GraphDraft
from bandoler_gui.formats.common.identifiers import plain
from bandoler_gui.formats.common.original_names import Originals
from bandoler_gui.formats.common.positions import point_in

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


def drafted(text: str, language: str) -> GraphDraft:
    draft = GraphDraft()
    try:
        _read_body(parsed(_parser(), text, language).children[-1], {}, draft)
    except RecursionError:
        raise FormatError(0, "the subgraphs are nested too deeply.") from None
    return draft


def legal_name(text: str) -> str:
    # The tools disagree on what a backslash means.
    return plain(text).replace("\\", "/")


def string(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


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
