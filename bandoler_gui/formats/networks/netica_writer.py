"""Writes a network in Netica's text format, DNE."""

from collections.abc import Iterator
from dataclasses import replace

from bandoler_gui.formats.common.export import Exported, exported
from bandoler_gui.formats.common.identifiers import lettered, plain
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import on_canvas, whole
from bandoler_gui.network.network import Network

_LONGEST_NAME = 30


def _legal(text: str) -> str:
    name = lettered(text)
    # The end is kept, since that is where similar names differ and where clashes are numbered.
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}_{name[-8:]}"


DNE_SPELLING = NameRules("DNE", _legal, _legal)


def format_dne(network: Network, notes: list[str]) -> str:
    network = replace(network, positions=on_canvas(network))
    lines = [
        "// ~->[DNET-1]->~",
        "",
        f"bnet {_legal(network.name)} {{",
        f"title = {_string(network.name)};",
        "",
        "visual V1 {\n\tdefdispform = BELIEFBARS;\n\tnodelabeling = TITLE;\n\t};",
    ]
    for variable in exported(network, DNE_SPELLING, notes, parents_first=True):
        lines += [
            "",
            f"node {variable.name} {{",
            *(f"\t{line}" for line in _node(variable)),
            "\t};",
        ]
    return "\n".join([*lines, "};\n"])


def _string(text: str) -> str:
    return '"' + plain(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _node(variable: Exported) -> Iterator[str]:
    yield from ("kind = NATURE;", "discrete = TRUE;", "chance = CHANCE;")
    yield f"states = ({', '.join(variable.states)});"
    if variable.originals.states:
        yield f"statetitles = ({', '.join(map(_string, variable.original.states))});"
    yield f"parents = ({', '.join(parent.name for parent in variable.parents)});"
    yield "probs ="
    yield "\t" + variable.nested_rows(", ", "\t\t") + ";"
    if variable.originals.name:
        yield f"title = {_string(variable.original.name)};"
    if records := [f"\t{record};" for record in variable.originals.records()]:
        yield from ("user U1 {", *records, "\t};")
    if variable.position:
        yield from ("visual V1 {", f"\tcenter = ({whole(variable.position)});", "\t};")
