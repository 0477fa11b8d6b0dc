"""The table of network and graph formats, from which dialogs and help texts can be built."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bandoler_gui.formats.graphs import arc_table
from bandoler_gui.formats.graphs.dagitty import format_dagitty, parse_dagitty
from bandoler_gui.formats.graphs.dot import format_dot, parse_dot
from bandoler_gui.formats.graphs.graphml import format_graphml, parse_graphml
from bandoler_gui.formats.graphs.model_string import format_model_string, parse_model_string
from bandoler_gui.formats.graphs.tetrad_graph import format_tetrad, parse_tetrad
from bandoler_gui.formats.networks import network_json
from bandoler_gui.formats.networks.bif import format_bif, parse_bif
from bandoler_gui.formats.networks.dsc import format_dsc, parse_dsc
from bandoler_gui.formats.networks.hugin import format_net, parse_net
from bandoler_gui.formats.networks.netica import format_dne, parse_dne
from bandoler_gui.formats.networks.uai import format_uai, parse_uai
from bandoler_gui.formats.networks.xdsl import format_xdsl, parse_xdsl
from bandoler_gui.formats.networks.xmlbif import format_xmlbif, parse_xmlbif
from bandoler_gui.network.graph import Graph
from bandoler_gui.network.network import Network

Content = TypeVar("Content", Network, Graph)


@dataclass(frozen=True)
class _Format(Generic[Content]):
    title: str
    # In lower case, the usual one first. Each chooses this format on writing.
    extensions: tuple[str, ...]
    # Matches the start of a file's text.
    signature: re.Pattern[str]
    # Both add to the list of notes that they are given, and raise `FaultError`.
    parse: Callable[[str, list[str]], Content]
    format: Callable[[Content, list[str]], str]

    @property
    def structure_only(self) -> bool:
        return isinstance(self, GraphFormat)


class NetworkFormat(_Format[Network]):
    """A file format that holds states and probabilities."""


class GraphFormat(_Format[Graph]):
    """A file format that holds structure alone."""


FileFormat = NetworkFormat | GraphFormat


def _starts(pattern: str) -> re.Pattern[str]:
    """The signature of a text that starts with the pattern, after any language's comments."""
    return re.compile(rf"(?:\s|(?://|[#%])[^\n]*|/\*.*?\*/)*+(?:{pattern})", re.DOTALL)


def _root(tag: str) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:<[?!].*?)?<{tag}[\s>]", re.DOTALL | re.IGNORECASE)


_NAME = r'\s*(?:"[^"\n]*"|[\w.-]+)?\s*'

FILE_FORMATS: tuple[FileFormat, ...] = (
    NetworkFormat("BIF", (".bif",), _starts(rf"network\b{_NAME}\{{"), parse_bif, format_bif),
    NetworkFormat(
        "XMLBIF", (".xmlbif", ".bifxml", ".xml"), _root("bif"), parse_xmlbif, format_xmlbif
    ),
    NetworkFormat("GeNIe XDSL", (".xdsl",), _root("smile"), parse_xdsl, format_xdsl),
    NetworkFormat(
        "Hugin NET", (".net",), _starts(r"(?:net|class\s+\w+)\s*\{"), parse_net, format_net
    ),
    NetworkFormat(
        "DSC", (".dsc",), _starts(r'(?:belief|diagnostic|trouble) network "'), parse_dsc, format_dsc
    ),
    NetworkFormat(
        "UAI", (".uai",), _starts(r"(?:BAYES|MARKOV)\s+[0-9]+\s+[0-9]"), parse_uai, format_uai
    ),
    NetworkFormat(
        "Netica DNE", (".dne", ".dnet"), _starts(r"bnet\s+\w+\s*\{"), parse_dne, format_dne
    ),
    NetworkFormat(
        "BANDOLER JSON",
        (".json",),
        re.compile(rf'\s*\{{.*?"format"\s*:\s*"{network_json.FORMAT}"', re.DOTALL),
        network_json.parse_json,
        network_json.format_json,
    ),
    GraphFormat(
        "Graphviz DOT",
        (".dot", ".gv"),
        _starts(rf"(?i:(?:strict\s+)?(?:di)?graph)\b{_NAME}\{{"),
        parse_dot,
        format_dot,
    ),
    GraphFormat("GraphML", (".graphml",), _root("graphml"), parse_graphml, format_graphml),
    GraphFormat(
        "dagitty",
        (".dagitty", ".dag"),
        _starts(rf"(?:dag|pdag|mag|pag)\b{_NAME}\{{"),
        parse_dagitty,
        format_dagitty,
    ),
    GraphFormat(
        "bnlearn model string",
        (".modelstring",),
        re.compile(
            r'\s*(?:\[1\] ")?"?\[(?![0-9]+\]\s*\Z)[^]["\n]+\](?:\[|"?\s*\Z|\n\s*\[[^][\n]+\][\n[])'
        ),
        parse_model_string,
        format_model_string,
    ),
    GraphFormat(
        "Tetrad graph", (".tetrad", ".txt"), _starts("Graph Nodes:"), parse_tetrad, format_tetrad
    ),
    GraphFormat(
        "Arc table",
        (".csv",),
        arc_table.HEADER,
        arc_table.parse_arc_table,
        arc_table.format_arc_table,
    ),
)
