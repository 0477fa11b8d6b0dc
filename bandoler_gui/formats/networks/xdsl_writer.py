"""Writes a network as GeNIe's XDSL."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from bandoler_gui.formats.common.export import Exported, exported
from bandoler_gui.formats.common.identifiers import lettered, plain
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import on_canvas, whole
from bandoler_gui.formats.common.xml_tree import add, format_xml
from bandoler_gui.network.network import Network

XDSL_SPELLING = NameRules("XDSL", lettered, lettered, ignores_case=True, pads=True)
_HALF_BOX = (60, 24)


def format_xdsl(network: Network, notes: list[str]) -> str:
    network = replace(network, positions=on_canvas(network))
    root = Element("smile", version="1.0", id=lettered(network.name), numsamples="10000")
    nodes = add(root, "nodes")
    drawing = add(
        add(root, "extensions"), "genie", version="1.0", app="BANDOLER", name=plain(network.name)
    )
    variables = exported(network, XDSL_SPELLING, notes, parents_first=True)
    # pyAgrum names variables by their labels, so these must be unique too.
    labels = NameRules("XDSL", plain).names([variable.original.name for variable in variables])
    for variable, label in zip(variables, labels, strict=True):
        node = add(nodes, "cpt", id=variable.name)
        for state in variable.states:
            add(node, "state", id=state)
        if variable.parents:
            add(node, "parents", " ".join(parent.name for parent in variable.parents))
        add(node, "probabilities", " ".join(variable.rows(" ")))
        _draw(add(drawing, "node", id=variable.name), variable, label)
    return format_xml(root)


def _draw(node: Element, variable: Exported, label: str) -> None:
    add(node, "name", label)
    add(node, "interior", color="e5f6f7")
    add(node, "outline", color="000080")
    add(node, "font", color="000000", name="Arial", size="8")
    x, y = variable.position or _HALF_BOX
    corners = ((x + side * _HALF_BOX[0], y + side * _HALF_BOX[1]) for side in (-1, 1))
    add(node, "position", " ".join(whole(corner, " ") for corner in corners))
    if records := "; ".join(variable.originals.records()):
        add(node, "comment", records)
