"""BANDOLER's own versioned form of a network, as JSON. It loses nothing."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bandoler_gui.formats.common.assembly import Declaration, Definition, assemble
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.formats.common.positions import point_in
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.network import Network

FORMAT = "bandoler-network"
VERSION = 1


@dataclass(kw_only=True)
class _Variable:
    name: str
    states: list[str]
    parents: list[str] = field(default_factory=list)
    position: list[float] = field(default_factory=list)
    probabilities: list[list[float]]


@dataclass
class _Document:
    variables: list[_Variable]
    name: str = ""


def parse(text: str, notes: list[str]) -> Network:
    """The network in a JSON text, of this version or an earlier one."""
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(error.lineno, f"the JSON is damaged: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise FormatError(0, "the JSON is nested too deeply, or has too long a number.") from None
    _check_version(data)
    document = _document(data)
    declarations, definitions = [], []
    for entry in document.variables:
        position = point_in(str(entry.position))
        declarations.append(Declaration(0, entry.name, tuple(entry.states), position))
        definitions.append(Definition(0, entry.name, tuple(entry.parents), partial(_fill, entry)))
    return assemble(document.name, declarations, definitions, NameRules("JSON"))


def serialise(network: Network, notes: list[str]) -> str:
    """The network as JSON, with a variable to a line so that files compare well."""
    dump = partial(json.dumps, ensure_ascii=False)
    header = {"format": FORMAT, "version": VERSION, "name": network.name}
    head = "".join(f"  {dump(key)}: {dump(value)},\n" for key, value in header.items())
    entries = (_entry(network, place) for place in range(len(network.variables)))
    variables = ",\n".join(f"    {dump(entry)}" for entry in entries)
    return f'{{\n{head}  "variables": [\n{variables}\n  ]\n}}\n'


def _entry(network: Network, place: int) -> dict[str, Any]:
    variable = network.variables[place]
    entry = _Variable(
        name=variable.name,
        states=list(variable.states),
        parents=[network.names[parent] for parent in network.dag.parents[place]],
        position=list(map(float, network.positions.get(variable.name, ()))),
        probabilities=network.tables[place].reshape(-1, len(variable.states)).tolist(),
    )
    return {key: value for key, value in vars(entry).items() if value or key != "position"}


def _check_version(data: object) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise FormatError(0, f'this is not a BANDOLER network, whose "format" is "{FORMAT}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(0, '"version" must be a whole number from 1 up.')
    if version > VERSION:
        cause = f"the network is in version {version} of the format, and this release reads up to"
        raise FormatError(0, f"{cause} version {VERSION}. Update BANDOLER to open it.")


def _fill(entry: _Variable, table: TableDraft) -> None:
    if any(len(row) != table.states for row in entry.probabilities):
        what = f'the "probabilities" of "{entry.name}"'
        raise FormatError(0, f"each row of {what} must have {table.states} numbers.")
    table.set_rows([repr(number) for row in entry.probabilities for number in row], 0)


def _document(data: object) -> _Document:
    """The data by their types, refusing what cattrs would coerce, such as a text to a list."""
    # Imported late, so that the window opens sooner.
    from cattrs import BaseValidationError, Converter, transform_error
    from cattrs.cols import is_mutable_sequence, list_structure_factory

    converter = Converter()
    # `encode` refuses half of a surrogate pair, which JSON can spell and no file could hold.
    converter.register_structure_hook(str, lambda text, _: text.encode().decode())
    converter.register_structure_hook(float, lambda number, _: float(_only(number, int, float)))
    converter.register_structure_hook_func(
        is_mutable_sequence,
        lambda items, kind: list_structure_factory(kind, converter)(_only(items, list), kind),
    )
    try:
        return converter.structure(data, _Document)
    except BaseValidationError as error:
        place = transform_error(error, "", lambda *_: "")[0].rpartition("@ .")[2]
        raise FormatError(0, f"{place} is missing or of the wrong kind.") from None


def _only(value: Any, *kinds: type) -> Any:  # noqa: ANN401
    if type(value) not in kinds:
        raise TypeError(value)
    return value
