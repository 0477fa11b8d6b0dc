"""The table of network and graph formats, from which dialogs and help texts can be built."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bandoler_gui.formats.graphs import arc_table, dagitty, dot, graphml, model_string, tetrad_graph
from bandoler_gui.formats.networks import bif, dsc, hugin, netica, network_json, uai, xdsl, xmlbif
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
    # Both add to the list of notes that they are given, and raise `FormatError`.
    parse: Callable[[str, list[str]], Content]
    format: Callable[[Content, list[str]], str]

    @property
    def structure_only(self) -> bool:
        return isinstance(self, GraphFormat)


class NetworkFormat(_Format[Network]):
    """A file format that holds states and probabilities."""


@dataclass(frozen=True)
class GraphFormat(_Format[Graph]):
    """A file format that holds structure alone."""

    has_hidden_causes: bool = True


FileFormat = NetworkFormat | GraphFormat


def _starts(pattern: str) -> re.Pattern[str]:
    """The signature of a text that starts with the pattern, after any language's comments."""
    return re.compile(rf"(?:\s|(?://|[#%])[^\n]*|/\*.*?\*/)*+(?:{pattern})", re.DOTALL)


def _root(tag: str) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:<[?!].*?)?<{tag}[\s>]", re.DOTALL | re.IGNORECASE)


_NAME = r'\s*(?:"[^"\n]*"|[\w.-]+)?\s*'

FILE_FORMATS: tuple[FileFormat, ...] = (
    NetworkFormat("BIF", (".bif",), _starts(rf"network\b{_NAME}\{{"), bif.parse, bif.serialise),
    NetworkFormat(
        "XMLBIF", (".xmlbif", ".bifxml", ".xml"), _root("bif"), xmlbif.parse, xmlbif.serialise
    ),
    NetworkFormat("GeNIe XDSL", (".xdsl",), _root("smile"), xdsl.parse, xdsl.serialise),
    NetworkFormat(
        "Hugin NET", (".net",), _starts(r"(?:net|class\s+\w+)\s*\{"), hugin.parse, hugin.serialise
    ),
    NetworkFormat(
        "DSC",
        (".dsc",),
        _starts(r'(?:belief|diagnostic|trouble) network "'),
        dsc.parse,
        dsc.serialise,
    ),
    NetworkFormat(
        "UAI", (".uai",), _starts(r"(?:BAYES|MARKOV)\s+[0-9]+\s+[0-9]"), uai.parse, uai.serialise
    ),
    NetworkFormat(
        "Netica DNE", (".dne", ".dnet"), _starts(r"bnet\s+\w+\s*\{"), netica.parse, netica.serialise
    ),
    NetworkFormat(
        "BANDOLER JSON",
        (".json",),
        re.compile(rf'\s*\{{.*?"format"\s*:\s*"{network_json.FORMAT}"', re.DOTALL),
        network_json.parse,
        network_json.serialise,
    ),
    GraphFormat(
        "Graphviz DOT",
        (".dot", ".gv"),
        _starts(rf"(?i:(?:strict\s+)?(?:di)?graph)\b{_NAME}\{{"),
        dot.parse,
        dot.serialise,
    ),
    GraphFormat("GraphML", (".graphml",), _root("graphml"), graphml.parse, graphml.serialise),
    GraphFormat(
        "dagitty",
        (".dagitty", ".dag"),
        _starts(rf"(?:dag|pdag|mag|pag)\b{_NAME}\{{"),
        dagitty.parse,
        dagitty.serialise,
    ),
    GraphFormat(
        "bnlearn model string",
        (".modelstring",),
        re.compile(
            r'\s*(?:\[1\] ")?"?\[(?![0-9]+\]\s*\Z)[^]["\n]+\](?:\[|"?\s*\Z|\n\s*\[[^][\n]+\][\n[])'
        ),
        model_string.parse,
        model_string.serialise,
        has_hidden_causes=False,
    ),
    GraphFormat(
        "Tetrad graph",
        (".tetrad", ".txt"),
        _starts("Graph Nodes:"),
        tetrad_graph.parse,
        tetrad_graph.serialise,
    ),
    GraphFormat("Arc table", (".csv",), arc_table.HEADER, arc_table.parse, arc_table.serialise),
)
