"""bnlearn's model string, such as [A][B|A][C|A:B], for structure alone."""

import re

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.graph_draft import Edge, GraphDraft, export_graph
from bandoler_gui.formats.common.identifiers import NameRules, identifier, one_line
from bandoler_gui.network.graph import Graph
from bandoler_gui.support.errors import did_you_mean
from bandoler_gui.support.phrases import listed, quoted

# A family, or what may stand between two: R prints a string in quotes and wraps a long one.
_PIECE = re.compile(r'\[([^][|]+)(?:\|([^][|]+))?\]|[\s"]+|(.)')
_R_PROMPT = re.compile(r'\[1\] (?=")')


def _legal_name(text: str) -> str:
    return identifier(text) if re.search(r'[][|:"\\]', text) else one_line(text)


_NAME_RULES = NameRules("a model string", _legal_name, keeps_originals=False)


def parse(text: str, notes: list[str]) -> Graph:
    """The DAG in a model string, which may be as R printed it."""
    text = _R_PROMPT.sub("", text, count=1)
    draft = GraphDraft()
    families = []
    line = 1
    for piece in _PIECE.finditer(text):
        child, parents, stray = piece.groups("")
        if stray:
            raise FormatError(line, f"{quoted(text[piece.start() :])} is not [name|parent:parent].")
        if child:
            child, *names = map(" ".join, map(str.split, (child, *parents.split(":"))))
            if child in draft.nodes:
                raise FormatError(line, f'"{child}" is declared twice.')
            draft.node(child, line)
            families += [(name, child, line) for name in names if parents]
        line += piece[0].count("\n")
    for parent, child, line in families:
        if parent not in draft.nodes:
            hint = did_you_mean(parent, draft.nodes)
            raise FormatError(line, f'there is no variable "{parent}".{hint}')
        draft.join(parent, child, Edge.ARC, line)
    return draft.finish(_NAME_RULES, notes)


def serialise(graph: Graph, notes: list[str]) -> str:
    """The DAG as a model string. Links and hidden causes are refused."""
    others = [f'"{a}" -- "{b}"' for a, b in graph.links]
    if others := others + [f'"{a}" <-> "{b}"' for a, b in graph.hidden_causes]:
        advice = "Use DOT, dagitty or Tetrad's format."
        raise FormatError(0, f"a model string holds only arcs, not {listed(others)}. {advice}")
    graph, _ = export_graph(graph, _NAME_RULES, notes)
    parents: dict[str, list[str]] = {name: [] for name in graph.names}
    for parent, child in graph.arcs:
        parents[child].append(parent)
    families = (f"{name}|{':'.join(found)}" if found else name for name, found in parents.items())
    return "".join(f"[{family}]" for family in families) + "\n"
