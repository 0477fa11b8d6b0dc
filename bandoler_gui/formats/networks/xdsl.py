"""GeNIe's XDSL: chance, deterministic and noisy-MAX nodes, in submodels or not."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import ExportedVariable, export_variables
from bandoler_gui.formats.common.file_errors import (
    FormatError,
    check_state_count,
    node_kind,
    unsupported,
)
from bandoler_gui.formats.common.identifiers import NameRules, Originals, letter_first
from bandoler_gui.formats.common.positions import on_canvas
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.common.xml_tree import (
    add,
    format_xml,
    kept_text,
    legal_text,
    line_of,
    parse_xml,
    text_of,
    with_kept,
)
from bandoler_gui.formats.networks.xdsl_drawing import LANGUAGE, Drawing, draw, read_drawing
from bandoler_gui.formats.networks.xdsl_noisy_max import (
    add_noisy_max,
    as_genie_has_them,
    read_noisy_max,
    usual_strengths,
)
from bandoler_gui.network.annotations import Annotation, Sheet
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.variable import Variable, interval_labels
from bandoler_gui.support.phrases import listed

_KINDS = {"mau": "utility", "equation": "continuous"}
# These versions make the first parent change fastest, where GeNIe has the last.
_REVERSING_APP = re.compile(r"aGrUM ([012]\.|3\.[0-3]\.)")
_NAME_RULES = NameRules(
    LANGUAGE,
    letter_first,
    letter_first,
    ignores_case=True,
    pads=True,
    text=legal_text,
    holds=("label", "comment", "colour", "submodel"),
)
# The id of the <property> that holds a node's records.
_RECORDS = "bandoler"
_BOUNDS = ("intervals", "pointvalues")
_READ = ("state", "parents", "probabilities", "resultingstates", "strengths", "parameters")
_SAMPLES = "10000"


def parse(text: str, notes: list[str]) -> Network:
    """The network in an XDSL document."""
    root = parse_xml(text, "smile", "XDSL")
    nodes = root.findall("nodes/*")
    genie = next(root.iterfind("extensions/genie"), Element("genie"))
    drawing = read_drawing(genie)
    declarations = [_declaration(node, drawing) for node in nodes]
    if (temporal := root.find("dynamic/*")) is not None:
        subject = f'"{temporal.get("id")}" has temporal arcs'
        raise unsupported(line_of(temporal), subject, "a dynamic network")
    step = 1
    if _REVERSING_APP.match(genie.get("app", "")):
        step = -1
        notes.append("pyAgrum wrote this file, so its tables were read in that tool's own order.")
    sizes = {found.name: len(found.states) for found in declarations if found.kind != "utility"}
    definitions = []
    for place, (node, found) in enumerate(zip(nodes, declarations, strict=True)):
        parents = tuple(text_of(node, "parents").split()[::step])
        definition = Definition(found.line, found.name, parents, partial(_fill, node))
        # Unknown or repeated parents are refused when the network is assembled.
        if node.tag == "noisymax" and len(sizes.keys() & set(parents)) == len(parents):
            check_state_count(found.line, found.name, len(found.states))
            child = Variable(found.name, found.states)
            noisy = read_noisy_max(node, child, {parent: sizes[parent] for parent in parents})
            definition = replace(definition, fill=noisy)
            declarations[place] = _with_strengths(found, node, noisy)
        definitions.append(definition)
    name = genie.get("name") or root.get("id", "")
    network = assemble(name, declarations, definitions, _NAME_RULES, notes)
    return replace(network, sheet=_sheet(root, genie, drawing, notes))


def _declaration(node: Element, drawing: Drawing) -> Declaration:
    line, name = line_of(node), node.get("id", "")
    kind = node_kind(line, name, _KINDS.get(node.tag, node.tag))
    if kind == "chance" and node.tag not in ("cpt", "deterministic", "noisymax"):
        advice = "In GeNIe, change its type to a general chance node."
        raise FormatError(line, f'"{name}" is a <{node.tag}> node, which is not read. {advice}')
    own = drawing.annotations.get(name, Annotation())
    records = node.findall(f"property[@id='{_RECORDS}']")
    originals = Originals.found_in("".join(record.text or "" for record in records))
    # Earlier releases kept their records in the comment.
    if not records and Originals.is_all_of(own.comment):
        originals, own = Originals.found_in(own.comment), replace(own, comment="")
    states, bounds = node.findall("state"), text_of(node, "intervals").split()
    unnamed = interval_labels(bounds) or text_of(node, "pointvalues").split()
    names = [state.get("id") or "".join(unnamed[n : n + 1]) for n, state in enumerate(states)]
    rest = [e for e in node if e.tag not in (*_READ, *_BOUNDS) and e not in records]
    is_marked = any(kept_text(state, [], but=("id",)) for state in states)
    about_states = [*states * is_marked, *(e for e in node if e.tag in _BOUNDS)]
    details = (
        (Depends.ON_NOTHING, "node", kept_text(node, rest, but=("id",))),
        (Depends.ON_NOTHING, "deterministic", "yes" * (node.tag == "deterministic")),
        (Depends.ON_STATES, "states", kept_text(None, about_states)),
    )
    own = replace(own, details=own.details + details_of(LANGUAGE, details * (kind == "chance")))
    position = drawing.positions.get(name)
    return Declaration(line, name, tuple(names), position, own, originals, None, kind, bounds[1:-1])


def _with_strengths(found: Declaration, node: Element, noisy: NoisyMax) -> Declaration:
    strengths = " ".join(text_of(node, "strengths").split())
    own = (Depends.ON_FAMILY, "strengths", strengths * (strengths != usual_strengths(noisy)))
    details = found.annotation.details + details_of(LANGUAGE, [own])
    return replace(found, annotation=replace(found.annotation, details=details))


def _fill(node: Element, table: TableDraft) -> None:
    if node.tag == "deterministic":
        table.set_outcomes(text_of(node, "resultingstates").split(), table.line)
    else:
        table.set_rows(text_of(node, "probabilities").split(), table.line)


def _sheet(root: Element, genie: Element, drawing: Drawing, notes: list[str]) -> Sheet:
    kept = [part for part in root if part.tag in ("properties", "cases") and len(part)]
    others = [
        part for part in root if part.tag not in ("nodes", "extensions", "properties", "cases")
    ]
    others += [part for part in root.iterfind("extensions/*") if part is not genie]
    if dropped := [f"<{part.tag}>" for part in others if len(part)]:
        notes.append(f"Did not read the file's {listed(dropped)}, and will not write it back.")
    is_ours = root.get("numsamples") == _SAMPLES
    rest = [e for e in genie if e.tag not in ("comment", "node", "submodel", "textbox")]
    name, own = root.get("id", ""), ("version", "id", *["numsamples"] * is_ours)
    details = (
        ("id", name * (name != letter_first(genie.get("name") or name))),
        ("smile", kept_text(root, kept, but=own)),
        ("genie", kept_text(genie, rest, but=("version", "app", "name"))),
    )
    return Sheet(
        genie.findtext("comment", ""),
        tuple(drawing.submodels),
        tuple(drawing.text_boxes),
        details_of(LANGUAGE, [(Depends.ON_NOTHING, *each) for each in details]),
    )


def serialise(network: Network, notes: list[str]) -> str:
    """The network as XDSL, with parents before their children."""
    network, noisy = as_genie_has_them(network, notes)
    network = replace(network, positions=on_canvas(network, LANGUAGE))
    variables = export_variables(network, _NAME_RULES, notes, parents_first=True, noisy=noisy)
    details, _ = fitting(network.sheet.details, LANGUAGE)
    name = letter_first(details.get("id", network.name))
    root = Element("smile", version="1.0", id=name, numsamples=_SAMPLES)
    genie = Element("genie", version="1.0", app="BANDOLER", name=legal_text(network.name))
    kept, drawn = with_kept(root, details.get("smile")), with_kept(genie, details.get("genie"))
    if _drop_stale([*kept, drawn], variables):
        notes.append(
            "Left out the file's cases and comments on arcs that no longer fit the network."
        )
    root.extend([part for part in kept if part.tag == "properties"])
    add(root, "nodes").extend([_node(variable) for variable in variables])
    root.extend([part for part in kept if part.tag != "properties"])
    add(root, "extensions").append(genie)
    if network.sheet.comment:
        add(genie, "comment", legal_text(network.sheet.comment))
    genie.extend([part for part in drawn if part.tag != "arccomment"])
    draw(genie, variables, network.sheet)
    genie.extend(drawn.findall("arccomment"))
    return format_xml(root)


def _node(variable: ExportedVariable) -> Element:
    details, table = variable.details, variable.table
    is_sure = "deterministic" in details and bool(((table == 0) | (table == 1)).all())
    tag = "noisymax" if variable.noisy else "deterministic" if is_sure else "cpt"
    node = Element(tag, id=variable.name)
    rest, about = with_kept(node, details.get("node")), with_kept(node, details.get("states"))
    marks = (e.attrib for e in about if e.tag == "state")
    for state in variable.states:
        add(node, "state", id=state).attrib.update(next(marks, {}), id=state)
    node.extend([e for e in about if e.tag != "state"])
    if variable.parents:
        add(node, "parents", " ".join(parent.name for parent in variable.parents))
    if variable.noisy:
        add_noisy_max(node, variable.noisy, details.get("strengths"))
    elif is_sure:
        add(node, "resultingstates", " ".join(variable.states[s] for s in table.argmax(-1).flat))
    else:
        add(node, "probabilities", " ".join(variable.rows(" ")))
    node.extend(list(rest))
    if records := "; ".join(variable.originals.records()):
        add(node, "property", records, id=_RECORDS)
    return node


def _drop_stale(holders: Sequence[Element], variables: Sequence[ExportedVariable]) -> bool:
    """Removes each part that names a node, state or arc which is gone. GeNIe would refuse it."""
    by_name = {variable.name: variable for variable in variables}
    stale = [(holder, part) for holder in holders for part in holder if any(_gone(part, by_name))]
    for holder, part in stale:
        holder.remove(part)
    return bool(stale)


def _gone(part: Element, variables: Mapping[str, ExportedVariable]) -> Iterator[bool]:
    """For each node that the part names, whether it, or its state or arc, is gone."""
    for element in part.iter():
        if name := element.get("node") or element.get("child"):
            own = variables.get(name)
            yield (
                own is None
                or element.get("state") not in (None, *own.states)
                or element.get("parent") not in (None, *(parent.name for parent in own.parents))
            )
