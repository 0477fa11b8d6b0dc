"""BANDOLER's own versioned form of a network, as JSON. It loses nothing."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, get_args

from bandoler_gui.formats.common.assembly import assemble, check_acyclic
from bandoler_gui.formats.common.declarations import Declaration, Definition, fill_evenly
from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.formats.common.positions import coordinates, point_in
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.networks.regression_json import (
    RegressionEntry,
    ScaleEntry,
    checked_regression,
    checked_terms,
    regression_entry,
    scale_entry,
)
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.annotations import COLOUR, Annotation, Sheet
from bandoler_gui.network.lazy_tables import tables_from
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.support.phrases import quoted

FORMAT = "bandoler-network"
# Version 2 adds regressions, noisy-MAX, cuts and annotations. A network with none is written as 1.
VERSION = 2
_KEYS_OF_VERSION_1 = {"name", "states", "parents", "position", "probabilities"}


@dataclass(kw_only=True)
class _Variable:
    name: str
    states: list[str]
    parents: list[str] = field(default_factory=list)
    position: list[float] = field(default_factory=list)
    # Given where the states do not spell them out.
    cuts: list[float] = field(default_factory=list)
    annotation: Annotation | None = None
    noisy_max: NoisyMax | None = None
    # A large family has none. Those of a noisy-MAX are only for other programs to read.
    probabilities: list[list[float]] | None = None
    scale: ScaleEntry | None = None
    regression: RegressionEntry | None = None


@dataclass
class _Document:
    variables: list[_Variable]
    name: str = ""
    sheet: Sheet = field(default_factory=Sheet)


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
    for place, entry in enumerate(document.variables):
        position = point_in(str(entry.position))
        states, fill = tuple(entry.states), entry.noisy_max or partial(_fill, entry)
        cuts = entry.cuts or (entry.scale.cuts if entry.scale else ())
        declarations.append(Declaration(0, entry.name, states, position, cuts=cuts))
        if entry.cuts and not declarations[-1].checked_cuts(len(states)):
            raise FormatError(0, f'the "cuts" of "{entry.name}" must rise, and fit its states.')
        if entry.noisy_max and entry.regression:
            raise FormatError(0, f'"{entry.name}" cannot be both a noisy-MAX and a regression.')
        is_given = entry.probabilities is not None or entry.noisy_max is not None
        if not is_given and entry.regression is None:
            raise FormatError(0, f"variables[{place}].probabilities is missing.")
        definitions.append(Definition(0, entry.name, tuple(entry.parents) * is_given, fill))
    network = assemble(document.name, declarations, definitions, NameRules("JSON"), notes)
    _check_annotations(document)
    annotations = {entry.name: entry.annotation for entry in document.variables if entry.annotation}
    network = replace(network, annotations=annotations, sheet=document.sheet)
    has_regressions = any(entry.regression for entry in document.variables)
    return _with_regressions(network, document.variables) if has_regressions else network


def serialise(network: Network, notes: list[str]) -> str:
    """The network as JSON, with a variable to a line so that files compare well."""
    dump = partial(json.dumps, ensure_ascii=False, default=_fields)
    entries = [_entry(network, place) for place in range(len(network.variables))]
    sheet = {"sheet": network.sheet} if network.sheet != Sheet() else {}
    is_new = sheet or any(entry.keys() - _KEYS_OF_VERSION_1 for entry in entries)
    header = {"format": FORMAT, "version": VERSION if is_new else 1, "name": network.name, **sheet}
    head = "".join(f"  {dump(key)}: {dump(value)},\n" for key, value in header.items())
    variables = ",\n".join(f"    {dump(entry)}" for entry in entries)
    return f'{{\n{head}  "variables": [\n{variables}\n  ]\n}}\n'


def _fields(value: object) -> dict[str, Any]:
    """A dataclass as JSON. An annotation has only the fields that were given."""
    is_sparse = isinstance(value, Annotation | Sheet)
    return {key: own for key, own in vars(value).items() if own or not is_sparse}


def _check_annotations(document: _Document) -> None:
    drawn = document.sheet.boxes
    for each in drawn:
        if len(coordinates(str((*(each.position or (0, 0)), getattr(each, "offset", 0))))) < 3:
            raise FormatError(0, 'a position in the "sheet" is too far out.')
    for entry in document.variables:
        if entry.annotation and len(entry.annotation.state_labels) not in (0, len(entry.states)):
            raise FormatError(0, f'"{entry.name}" needs one of "state_labels" for each state.')
    for own in (*(each.annotation for each in drawn), *(e.annotation for e in document.variables)):
        if own and own.colour and not COLOUR.fullmatch(own.colour):
            raise FormatError(0, f'a "colour" must be like #ffcc00, not {quoted(own.colour)}.')


def _entry(network: Network, place: int) -> dict[str, Any]:
    variable = network.variables[place]
    entry = _Variable(
        name=variable.name,
        states=list(variable.states),
        parents=[network.names[parent] for parent in network.dag.parents[place]],
        position=list(map(float, network.positions.get(variable.name, ()))),
        cuts=list(variable.unspelled_cuts)
        * (not network.regressions or not network.terms[place].cuts),
        annotation=network.annotations.get(variable.name),
        scale=scale_entry(network.terms[place]) if network.regressions else None,
    )
    if variable.name in network.noisy:
        entry.noisy_max = network.noisy[variable.name].on(entry.parents)
    if place not in network.large:
        entry.probabilities = network.tables[place].reshape(-1, len(variable.states)).tolist()
    if place in network.regressions:
        entry.regression = regression_entry(network.regressions[place], entry.parents)
    return {key: value for key, value in vars(entry).items() if value or key == "parents"}


def _with_regressions(network: Network, entries: list[_Variable]) -> Network:
    """The whole network, from one in which a regression with no table has no parents either."""
    terms = {e.name: checked_terms(e.name, len(e.states), e.scale) for e in entries}
    tables = [network.entry(place) for place in range(len(entries))]
    regressions = {}
    for place, entry in enumerate(entries):
        if entry.regression is None:
            continue
        parents = {name: terms[name] for name in entry.parents if name in terms}
        if len(parents) < len(entry.parents):
            raise FormatError(0, f'the parents of "{entry.name}" must be variables, each once.')
        own = checked_regression(entry.name, terms[entry.name], parents, entry.regression)
        regressions[place] = own
        if entry.probabilities is None:
            tables[place] = own
    places = {name: place for place, name in enumerate(terms)}
    dag = Dag(tuple(tuple(places[name] for name in entry.parents) for entry in entries))
    check_acyclic(dag, network.names, [0] * len(entries))
    return replace(
        network,
        dag=dag,
        tables=tables_from(network.names, tables),
        terms=tuple(terms.values()),
        regressions=regressions,
    )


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
    if (rows := entry.probabilities) is None:
        # A regression takes the place of this.
        fill_evenly(table)
        return
    if any(len(row) != table.states for row in rows):
        what = f'the "probabilities" of "{entry.name}"'
        raise FormatError(0, f"each row of {what} must have {table.states} numbers.")
    table.set_rows([repr(number) for row in rows for number in row], 0)


def _document(data: object) -> _Document:
    """The data by their types, refusing what cattrs would coerce, such as a text to a list."""
    # Imported late, so that the window opens sooner.
    from cattrs import BaseValidationError, Converter, transform_error
    from cattrs.cols import is_mutable_sequence, list_structure_factory

    converter = Converter()
    # `encode` refuses half of a surrogate pair, which JSON can spell and no file could hold.
    converter.register_structure_hook(str, lambda text, _: text.encode().decode())
    converter.register_structure_hook(float, lambda number, _: float(_only(number, int, float)))
    converter.register_structure_hook(int, lambda number, _: _only(number, int))
    converter.register_structure_hook_func(
        lambda kind: getattr(kind, "__origin__", None) is tuple,
        lambda items, kind: _structure_tuple(converter.structure, _only(items, list), kind),
    )
    converter.register_structure_hook_func(
        is_mutable_sequence,
        lambda items, kind: list_structure_factory(kind, converter)(_only(items, list), kind),
    )
    try:
        return converter.structure(data, _Document)
    except BaseValidationError as error:
        place = transform_error(error, "", lambda *_: "")[0].rpartition("@ .")[2]
        raise FormatError(0, f"{place} is missing or of the wrong kind.") from None


def _structure_tuple(structure: Callable[[Any, Any], Any], items: list[Any], kind: Any) -> Any:  # noqa: ANN401
    kinds = get_args(kind)
    kinds = kinds[:1] * len(items) if kinds[-1] is ... else kinds
    return tuple(structure(item, own) for item, own in zip(items, kinds, strict=True))


def _only(value: Any, *kinds: type) -> Any:  # noqa: ANN401
    if type(value) not in kinds:
        raise TypeError(value)
    return value
