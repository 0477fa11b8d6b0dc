"""XMLBIF: reads version 0.3 and the older dialect of JavaBayes, and writes 0.3."""

import re
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from bandoler_gui.formats.common import xml_tree
from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import export_variables
from bandoler_gui.formats.common.file_errors import FormatError, node_kind
from bandoler_gui.formats.common.identifiers import NameRules, Originals, one_line
from bandoler_gui.formats.common.positions import is_position, position_property
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.common.xml_tree import add, legal_text, line_of, text_of, texts_of
from bandoler_gui.network.annotations import Annotation, Details, Sheet
from bandoler_gui.network.network import Network

_NAME_RULES = NameRules("XMLBIF", one_line, one_line, pads=True)
# Weka puts a bin in two layers of quotes: '\'(5-7]\''.
_WEKA_BIN = re.compile(r"'\\'(.+)\\''")


def parse(text: str, notes: list[str]) -> Network:
    """The first network in an XMLBIF document."""
    networks = xml_tree.parse_xml(text, "bif", "XMLBIF").findall("network")
    if not networks:
        raise FormatError(0, "there is no <NETWORK>.")
    if len(networks) > 1:
        notes.append(f"The file holds {len(networks)} networks. Read the first.")
    network = networks[0]
    declarations = [_declaration(variable) for variable in network.iterfind("variable")]
    definitions = [
        Definition(line_of(e), text_of(e, "for"), texts_of(e, "given"), partial(_fill, e))
        for e in network
        if e.tag in ("definition", "probability")
    ]
    if network.find("definition/property") is not None:
        notes.append("Did not read the properties in definitions.")
    found = assemble(text_of(network, "name"), declarations, definitions, _NAME_RULES, notes)
    return replace(found, sheet=Sheet(details=_others(network, Depends.ON_NOTHING)))


def serialise(network: Network, notes: list[str]) -> str:
    """The network as XMLBIF 0.3."""
    root = Element("BIF", VERSION="0.3")
    body = add(root, "NETWORK")
    add(body, "NAME", one_line(network.name))
    for text in fitting(network.sheet.details, "XMLBIF")[0].values():
        add(body, "PROPERTY", legal_text(text))
    variables = export_variables(network, _NAME_RULES, notes)
    for variable in variables:
        element = add(body, "VARIABLE", TYPE="nature")
        add(element, "NAME", variable.name)
        for state in variable.states:
            add(element, "OUTCOME", state)
        for text in (*variable.properties(), *variable.details.values()):
            add(element, "PROPERTY", legal_text(text))
    for variable in variables:
        element = add(body, "DEFINITION")
        add(element, "FOR", variable.name)
        for parent in variable.parents:
            add(element, "GIVEN", parent.name)
        add(element, "TABLE", " ".join(variable.rows(" ")))
    return xml_tree.format_xml(root)


def _declaration(variable: Element) -> Declaration:
    line, name = line_of(variable), text_of(variable, "name")
    kind = node_kind(line, name, (variable.get("type") or text_of(variable, "type")).lower())
    states = texts_of(variable, "outcome") or texts_of(variable, "value")
    properties = "\n".join(texts_of(variable, "property"))
    states = tuple(found[1] if (found := _WEKA_BIN.fullmatch(s)) else s for s in states)
    position, originals = position_property(properties), Originals.found_in(properties)
    # pyAgrum spells the variable's name and states out in a property.
    own = Annotation(details=_others(variable, Depends.ON_FAMILY))
    return Declaration(line, name, states, position, own, originals, kind=kind)


def _others(element: Element, depends: Depends) -> Details:
    """The properties that are not read, to be written back."""
    own = [
        t for t in texts_of(element, "property") if not (is_position(t) or Originals.is_all_of(t))
    ]
    return details_of("XMLBIF", [(depends, f"property {n}", text) for n, text in enumerate(own)])


def _fill(definition: Element, table: TableDraft) -> None:
    def words(element: Element) -> list[str]:
        return (text_of(element, "table") or text_of(element, ".")).replace(",", " ").split()

    # The older dialect lists a table in the order of BIF.
    set_all = table.set_columns if definition.tag == "probability" else table.set_rows
    for whole_table in definition.iterfind("table"):
        set_all(words(whole_table), line_of(whole_table))
    for entry in definition.iterfind("entry"):
        line = line_of(entry)
        table.set_row(table.row_of(texts_of(entry, "value"), line), words(entry), line)
    for default in definition.iterfind("default"):
        table.set_default(words(default), line_of(default))
