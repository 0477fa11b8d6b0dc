"""Writes a network in Hugin's NET language, which SamIam, bnlearn, pyAgrum and pgmpy read."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bandoler_gui.formats.common.export import Exported, exported
from bandoler_gui.formats.common.identifiers import identifier, plain
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import on_canvas, upside_down, whole
from bandoler_gui.network.network import Network

# pgmpy takes any word that ends in "node" for the start of one.
_KEYWORD = re.compile(
    r"\w*node|boolean|class|continuous|data|decision|discrete|experience|false|function|instance"
    r"|interval|label|net|number|position|potential|states|temporal|true|utility"
)
# bnlearn and pgmpy search the text for these, inside strings too.
_LOOKS_LIKE_SYNTAX = re.compile(r"node(?=\s)|(?:states|potential|data)(?=\s*[=(])")
_NO_QUOTES_OR_BRACES = str.maketrans('"\\{}', "'/()")


def _legal_name(text: str) -> str:
    name = identifier(text)
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


def _legal_state(text: str) -> str:
    # Hugin takes any string, but bnlearn and pgmpy split at spaces, commas and brackets.
    return text if re.fullmatch(r"[A-Za-z0-9_<>=.+-]+", text) else identifier(text)


NET_SPELLING = NameRules("NET", _legal_name, _legal_state, pads=True)


def format_net(network: Network, notes: list[str]) -> str:
    network = replace(network, positions=upside_down(on_canvas(network)))
    variables = exported(network, NET_SPELLING, notes)
    lines = ["net", "{", "  node_size = (120 40);", f'  name = "{_label(network.name)}";', "}"]
    for block in (_node, _potential):
        for variable in variables:
            lines += ["", *block(variable)]
    return "\n".join(lines) + "\n"


def _label(text: str) -> str:
    text = plain(text).translate(_NO_QUOTES_OR_BRACES).replace("/*", "/ *")
    return _LOOKS_LIKE_SYNTAX.sub(lambda found: found[0].capitalize(), text)


def _node(variable: Exported) -> Iterator[str]:
    states = " ".join(f'"{state}"' for state in variable.states)
    yield from (f"node {variable.name}", "{", f'  label = "{_label(variable.original.name)}";')
    if variable.position:
        yield f"  position = ({whole(variable.position, ' ')});"
    yield f"  states = ({states});"
    yield from (f"  {record};" for record in variable.originals.records(safe="<>+:"))
    yield "}"


def _potential(variable: Exported) -> Iterator[str]:
    parents = " ".join(parent.name for parent in variable.parents)
    yield f"potential ( {variable.name}{f' | {parents}' if parents else ''} )"
    yield from ("{", f"  data = {variable.nested_rows(' ', ' ' * 9)};", "}")
