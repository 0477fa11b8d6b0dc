"""GraphML, for structure alone, as networkx, igraph, Gephi and yEd use it."""

from xml.etree.ElementTree import Element

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.graph_draft import Edge, GraphDraft, edges_of, export_graph
from bandoler_gui.formats.common.identifiers import NameRules, Originals, one_line
from bandoler_gui.formats.common.positions import coordinates, point_in
from bandoler_gui.formats.common.xml_tree import add, format_xml, line_of, parse_xml, text_of
from bandoler_gui.network.graph import Graph

_NAME_RULES = NameRules("GraphML", one_line)
_KEYS = (
    ("node", "name", "string"),
    ("node", "originals", "string"),
    ("node", "x", "double"),
    ("node", "y", "double"),
    ("edge", "kind", "string"),
)
_KINDS = {kind.value: kind for kind in (Edge.LINK, Edge.HIDDEN_CAUSE)}


def parse(text: str, notes: list[str]) -> Graph:
    """The graph in a GraphML document, with any groups flattened."""
    root = parse_xml(text, "graphml", "GraphML")
    keys = {key.get("id"): key.get("attr.name", "").lower() for key in root.iterfind("key")}

    def data_of(element: Element) -> dict[str, str]:
        return {keys.get(d.get("key"), ""): text_of(d, ".") for d in element.iterfind("data")}

    if (hyperedge := root.find(".//hyperedge")) is not None:
        raise FormatError(line_of(hyperedge), "a hyperedge has no meaning in a Bayesian network.")
    draft = GraphDraft()
    for element in root.iter("node"):
        # A node that holds a graph is only a frame around a group.
        if element.find("graph") is None:
            _add_node(draft, element, data_of(element))
    for graph in root.iter("graph"):
        by_default = "false" if graph.get("edgedefault") == "undirected" else "true"
        for edge in graph.iterfind("edge"):
            ends = edge.get("source", ""), edge.get("target", "")
            for end in ends:
                if end not in draft.nodes:
                    raise FormatError(line_of(edge), f'there is no variable "{end}".')
            kind = Edge.ARC if edge.get("directed", by_default) in ("true", "1") else Edge.LINK
            draft.join(*ends, _KINDS.get(data_of(edge).get("kind", ""), kind), line_of(edge))
    return draft.finish(_NAME_RULES, notes)


def serialise(graph: Graph, notes: list[str]) -> str:
    """The graph as a GraphML document."""
    graph, originals = export_graph(graph, _NAME_RULES, notes)
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, key, kind in _KEYS:
        add(root, "key", None, **{"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    body = add(root, "graph", edgedefault="directed")
    for name in graph.names:
        node = add(body, "node", id=name)
        add(node, "data", name, key="name")
        for record in originals[name].records():
            add(node, "data", record, key="originals")
        for axis, value in zip("xy", graph.positions.get(name, ()), strict=False):
            add(node, "data", f"{value:g}", key=axis)
    # networkx refuses a graph that mixes directed and undirected edges.
    for first, second, edge in edges_of(graph, both_ways=True):
        add(add(body, "edge", source=first, target=second), "data", edge.value, key="kind")
    return format_xml(root)


def _add_node(draft: GraphDraft, element: Element, data: dict[str, str]) -> None:
    node = draft.node(element.get("id", ""), line_of(element))
    node.label = data.get("name") or data.get("label") or text_of(element, "data//nodelabel")
    node.originals = Originals.found_in(data.get("originals", ""))
    node.position = point_in(f"{data.get('x')} {data.get('y')}")
    # yEd gives the top left corner and the size.
    for shape in element.iterfind("data//geometry"):
        box = coordinates(" ".join(shape.get(key, "") for key in ("x", "y", "width", "height")))
        if len(box) == 4:
            node.position = (box[0] + box[2] / 2, box[1] + box[3] / 2)
