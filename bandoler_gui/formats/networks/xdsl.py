"""GeNIe's XDSL: chance, deterministic and noisy-MAX nodes, in submodels or not."""

import re
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

import numpy as np

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import FormatError, check_kind, unsupported
from bandoler_gui.formats.common.identifiers import NameRules, Originals, letter_first, one_line
from bandoler_gui.formats.common.positions import coordinates, on_canvas, point_text
from bandoler_gui.formats.common.table_draft import TableDraft, noisy_max
from bandoler_gui.formats.common.xml_tree import add, format_xml, line_of, parse_xml, text_of
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.network import Network
from bandoler_gui.support.arrays import Point
from bandoler_gui.support.phrases import listed

_KINDS = {"mau": "utility", "equation": "continuous"}
_BETWEEN_SHEETS = 120
# These versions make the first parent change fastest, where GeNIe has the last.
_REVERSING_APP = re.compile(r"aGrUM (2\.|3\.[0-3]\.)")
_HALF_BOX = (60, 24)
_NAME_RULES = NameRules("XDSL", letter_first, letter_first, ignores_case=True, pads=True)


def parse(text: str, notes: list[str]) -> Network:
    """The network in an XDSL document, with any noisy-MAX definitions expanded."""
    root = parse_xml(text, "smile", "XDSL")
    nodes = root.findall("nodes/*")
    for node in nodes:
        _check_tag(node)
    if (temporal := root.find("dynamic/*")) is not None:
        subject = f'"{temporal.get("id")}" has temporal arcs'
        raise unsupported(line_of(temporal), subject, "a dynamic network")
    drawing = next(root.iterfind("extensions/genie"), Element("genie"))
    drawn = {node.get("id"): node for node in drawing.iter("node")}
    positions = _positions(drawing)
    step = 1
    if _REVERSING_APP.match(drawing.get("app", "")):
        step = -1
        notes.append("pyAgrum wrote this file, so its tables were read in that tool's own order.")
    declarations, definitions = [], []
    for node in nodes:
        line, name = line_of(node), node.get("id", "")
        states = tuple(state.get("id", "") for state in node.iterfind("state"))
        shown = drawn.get(name, node)
        originals = Originals.found_in(text_of(shown, "comment"))
        declarations.append(
            Declaration(line, name, states, positions.get(name), text_of(shown, "name"), originals)
        )
        parents = tuple(text_of(node, "parents").split()[::step])
        definitions.append(Definition(line, name, parents, partial(_fill, node)))
    if noisy := [f'"{node.get("id")}"' for node in nodes if node.tag == "noisymax"]:
        notes.append(f"Expanded the noisy-MAX definitions of {listed(noisy)} into full tables.")
    name = drawing.get("name") or root.get("id", "")
    return assemble(name, declarations, definitions, _NAME_RULES)


def _check_tag(node: Element) -> None:
    line, name = line_of(node), node.get("id", "")
    check_kind(line, name, _KINDS.get(node.tag, node.tag))
    if node.tag not in ("cpt", "deterministic", "noisymax"):
        advice = "In GeNIe, change its type to a general chance node."
        raise FormatError(line, f'"{name}" is a <{node.tag}> node, which is not read. {advice}')


def _positions(drawing: Element) -> dict[str, Point]:
    """The nodes' centres. Each submodel has a sheet of its own, which goes below the others."""
    positions: dict[str, Point] = {}
    for sheet in (drawing, *drawing.iter("submodel")):
        boxes = {
            n.get("id", ""): coordinates(text_of(n, "position")) for n in sheet.iterfind("node")
        }
        centres = {n: ((b[0] + b[2]) / 2, (b[1] + b[3]) / 2) for n, b in boxes.items() if b[3:]}
        down = 0.0
        if positions and centres:
            bottom = max(y for _, y in positions.values())
            down = bottom + _BETWEEN_SHEETS - min(y for _, y in centres.values())
        positions |= {name: (x, y + down) for name, (x, y) in centres.items()}
    return positions


def _fill(node: Element, table: TableDraft) -> None:
    if node.tag == "cpt":
        table.set_rows(text_of(node, "probabilities").split(), table.line)
    elif node.tag == "deterministic":
        table.set_outcomes(text_of(node, "resultingstates").split(), table.line)
    else:
        _fill_noisy_max(node, table)


def _fill_noisy_max(node: Element, table: TableDraft) -> None:
    """<parameters> has a row for each parent state, in the order of <strengths>, then the leak."""
    name, line = table.child.name, table.line
    words = text_of(node, "parameters").split()
    rows = table.numbers(words, (sum(table.sizes) + 1) * table.states, line)
    rows = rows.reshape(-1, table.states)
    if (rows < 0).any() or (np.abs(rows.sum(axis=1) - 1) > SUM_TOLERANCE).any():
        raise FormatError(line, f'the noisy-MAX parameters of "{name}" are not probabilities.')
    # GeNIe lists the child's highest state first.
    at_most = np.cumsum(rows[:, ::-1], axis=1) / rows.sum(axis=1, keepdims=True)
    strengths = text_of(node, "strengths").split()
    causes = []
    for start, end in pairwise(accumulate(table.sizes, initial=0)):
        order = strengths[start:end]
        states = [str(state) for state in range(end - start)]
        if sorted(order) != sorted(states):
            raise FormatError(line, f'the strengths of "{name}" must rank each parent state once.')
        causes.append(at_most[[start + order.index(state) for state in states]])
    table.set((), noisy_max(at_most[-1], causes)[..., ::-1], line)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as XDSL, with parents before their children."""
    network = replace(network, positions=on_canvas(network))
    root = Element("smile", version="1.0", id=letter_first(network.name), numsamples="10000")
    nodes = add(root, "nodes")
    drawing = add(
        add(root, "extensions"), "genie", version="1.0", app="BANDOLER", name=one_line(network.name)
    )
    variables = export_variables(network, _NAME_RULES, notes, parents_first=True)
    # pyAgrum names variables by their labels, so these must be unique too.
    labels = NameRules("XDSL", one_line).names([variable.original.name for variable in variables])
    for variable, label in zip(variables, labels, strict=True):
        node = add(nodes, "cpt", id=variable.name)
        for state in variable.states:
            add(node, "state", id=state)
        if variable.parents:
            add(node, "parents", " ".join(parent.name for parent in variable.parents))
        add(node, "probabilities", " ".join(variable.rows(" ")))
        _draw(add(drawing, "node", id=variable.name), variable, label)
    return format_xml(root)


def _draw(node: Element, variable: ExportedVariable, label: str) -> None:
    add(node, "name", label)
    add(node, "interior", color="e5f6f7")
    add(node, "outline", color="000080")
    add(node, "font", color="000000", name="Arial", size="8")
    x, y = variable.position or _HALF_BOX
    corners = ((x + side * _HALF_BOX[0], y + side * _HALF_BOX[1]) for side in (-1, 1))
    add(node, "position", " ".join(point_text(corner, " ") for corner in corners))
    if records := "; ".join(variable.originals.records()):
        add(node, "comment", records)
