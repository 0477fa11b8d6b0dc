"""BANDOLER's own versioned form of a network, as JSON. It loses nothing."""

import json
from functools import partial
from typing import Any

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.name_rules import NameRules
from bandoler_gui.formats.common.positions import point_in
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.network import Network

FORMAT = "bandoler-network"
VERSION = 1


def parse_json(text: str, notes: list[str]) -> Network:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(error.lineno, f"the JSON is damaged: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise FormatError(0, "the JSON is nested too deeply, or has too long a number.") from None
    return _network(data)


def format_json(network: Network, notes: list[str]) -> str:
    """A variable to a line, so that files compare well."""
    dump = partial(json.dumps, ensure_ascii=False)
    header = {"format": FORMAT, "version": VERSION, "name": network.name}
    head = "".join(f"  {dump(key)}: {dump(value)},\n" for key, value in header.items())
    entries = (_entry(network, place) for place in range(len(network.variables)))
    variables = ",\n".join(f"    {dump(entry)}" for entry in entries)
    return f'{{\n{head}  "variables": [\n{variables}\n  ]\n}}\n'


def _entry(network: Network, place: int) -> dict[str, Any]:
    variable = network.variables[place]
    entry: dict[str, Any] = {
        "name": variable.name,
        "states": list(variable.states),
        "parents": [network.names[parent] for parent in network.dag.parents[place]],
    }
    if variable.name in network.positions:
        entry["position"] = list(map(float, network.positions[variable.name]))
    entry["probabilities"] = network.tables[place].reshape(-1, len(variable.states)).tolist()
    return entry


def _network(data: object) -> Network:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise FormatError(0, f'this is not a BANDOLER network, whose "format" is "{FORMAT}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(0, '"version" must be a whole number from 1 up.')
    if version > VERSION:
        cause = f"the network is in version {version} of the format, and this release reads up to"
        raise FormatError(0, f"{cause} version {VERSION}. Update BANDOLER to open it.")
    declarations, definitions = [], []
    for number, entry in enumerate(_list(data.get("variables"), dict, '"variables"'), start=1):
        name = _text(entry.get("name"), f'the "name" of variable {number}')
        states = _texts(entry.get("states"), f'the "states" of "{name}"')
        parents = _texts(entry.get("parents", []), f'the "parents" of "{name}"')
        position = _numbers(entry.get("position", []), f'the "position" of "{name}"')
        declarations.append(Declaration(0, name, states, point_in(" ".join(position))))
        definitions.append(Definition(0, name, parents, partial(_fill, entry.get("probabilities"))))
    name = _text(data.get("name", ""), '"name"')
    return assemble(name, declarations, definitions, NameRules("JSON"))


def _fill(rows: object, table: TableDraft) -> None:
    what = f'the "probabilities" of "{table.child.name}"'
    words = [_numbers(row, f"each row of {what}") for row in _list(rows, list, what)]
    if any(len(row) != table.states for row in words):
        raise FormatError(0, f"each row of {what} must have {table.states} numbers.")
    table.set_rows([word for row in words for word in row], 0)


def _list(value: object, kind: type, what: str) -> list[Any]:
    if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
        items = {"dict": "objects", "list": "lists", "str": "texts"}[kind.__name__]
        raise FormatError(0, f"{what} must be a list of {items}.")
    return value


def _text(value: object, what: str) -> str:
    # JSON can spell half of a surrogate pair, which no file could then hold.
    if not isinstance(value, str) or any("\ud800" <= letter <= "\udfff" for letter in value):
        raise FormatError(0, f"{what} must be text.")
    return value


def _texts(value: object, what: str) -> tuple[str, ...]:
    return tuple(_text(item, what) for item in _list(value, str, what))


def _numbers(value: object, what: str) -> list[str]:
    """As words, which is how every format hands over its numbers to be checked."""
    if not isinstance(value, list) or any(type(item) not in (int, float) for item in value):
        raise FormatError(0, f"{what} must be a list of numbers.")
    return list(map(repr, value))
