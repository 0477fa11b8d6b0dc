"""The choices made in reading a table. Whatever is left unset is guessed."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

from bandoler_gui.data.encoded import json_checks
from bandoler_gui.network.variable import MAX_STATES
from bandoler_gui.support.errors import BandolerError

Role = Literal["states", "bins", "aside"]
Binning = Literal["count", "width", "hartemink"]
Gaps = Literal["fill", "state", "drop"]

DEFAULT_BINS = 4
MAX_BINS = 100
# A blank cell is a gap whatever the markers are.
DEFAULT_MISSING = ("?", "NA")
VERSION = 1


@dataclass(frozen=True)
class ColumnOptions:
    name: str | None = None
    role: Role | None = None
    # From a state as it would be called to its new name. States that get one name merge.
    renames: Mapping[str, str] = field(default_factory=dict, hash=False)
    # These states come first, by their new names, even if no row holds them.
    order: tuple[str, ...] = ()
    # Whether states that differ only in case, spacing or a final full stop are one state.
    merge_spellings: bool | None = None
    binning: Binning | None = None
    bins: int | None = None
    # Bins by hand. They overrule `binning` and `bins`.
    cuts: tuple[float, ...] | None = None
    gaps: Gaps | None = None
    # The column's own missing markers, in place of the table's. An empty tuple opts out.
    missing: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        _check_shared(self)
        _check_choice(self.role, Role, "The role")
        _check_kind(self.merge_spellings, bool, "The choice to merge spellings")
        if self.name is not None:
            _set(self, "name", " ".join(json_checks.a_name(self.name, "A column's name").split()))
        renames = json_checks.a_mapping(self.renames, "The renames")
        _set(self, "renames", {old: _state(new) for old, new in renames.items()})
        order = json_checks.texts(self.order, "The ordered states")
        _set(self, "order", tuple(dict.fromkeys(map(_state, order))))
        if len(self.order) > MAX_STATES:
            raise BandolerError(f"A column can have {MAX_STATES} states, not {len(self.order):,}.")
        if self.cuts is not None:
            _set(self, "cuts", json_checks.ascending_cuts(self.cuts))
            if len(self.cuts) >= MAX_BINS:
                raise BandolerError(f"A column can have {MAX_BINS} bins, not {len(self.cuts) + 1}.")


@dataclass(frozen=True)
class ImportOptions:
    sheet: str | None = None
    encoding: str | None = None
    # One character. A space stands for any run of spaces and tabs.
    separator: str | None = None
    decimal_comma: bool | None = None
    header: bool | None = None
    # How many lines lie above the table, blank ones included.
    title_rows: int | None = None
    # Read a row of units under the header, and a last row of totals, as data.
    all_rows: bool = False
    # These four hold for each column that does not say otherwise.
    missing: tuple[str, ...] | None = None
    binning: Binning | None = None
    bins: int | None = None
    gaps: Gaps | None = None
    # By the name that a column has before it is renamed.
    columns: Mapping[str, ColumnOptions] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        _check_shared(self)
        _check_kind(self.sheet, str, "The sheet")
        _check_kind(self.decimal_comma, bool, "The choice of a decimal comma")
        _check_kind(self.header, bool, "The choice of a header")
        json_checks.of_kind(self.all_rows, bool, "The choice to keep all rows")
        _check_kind(self.title_rows, int, "The number of title rows")
        if (self.title_rows or 0) < 0:
            raise json_checks.refusal("The number of title rows", "0 or more", self.title_rows)
        if self.encoding is not None:
            _check_encoding(json_checks.a_name(self.encoding, "The encoding"))
        if self.separator is not None:
            _check_separator(json_checks.of_kind(self.separator, str, "The separator"))
        columns = json_checks.a_mapping(self.columns, "The columns")
        for name, column in columns.items():
            json_checks.of_kind(column, ColumnOptions, f'The options of "{name}"')
        _set(self, "columns", {name: c for name, c in columns.items() if c != _UNSET})

    def column(self, name: str) -> ColumnOptions:
        """What is chosen for this column alone."""
        return self.columns.get(name, _UNSET)

    def with_column(self, name: str, /, **changes: Any) -> Self:  # noqa: ANN401
        """These options with some fields of one column's changed."""
        try:
            column = replace(self.column(name), **changes)
        except BandolerError as error:
            raise BandolerError(f'Column "{name}": {error}') from None
        return replace(self, columns={**self.columns, name: column})

    def new_name(self, name: str) -> str:
        return self.column(name).name or name

    def old_name(self, name: str) -> str:
        return self._old_names.get(name, name)

    @cached_property
    def _old_names(self) -> dict[str, str]:
        return {column.name: old for old, column in self.columns.items() if column.name}


def options_to_json(options: ImportOptions) -> dict[str, Any]:
    """Plain values for `json.dumps`, without what is unset."""
    plain = {"version": VERSION, **_chosen(options, ImportOptions())}
    if options.columns:
        plain["columns"] = {name: _chosen(c, _UNSET) for name, c in options.columns.items()}
    return plain


def options_from_json(plain: object) -> ImportOptions:
    """The reverse of `options_to_json`. Raises `BandolerError` for anything else."""
    found = json_checks.versioned(plain, _keys(ImportOptions), "The import options", VERSION)
    columns = {}
    for name, column in json_checks.a_mapping(found.pop("columns", {}), "The columns").items():
        chosen = json_checks.record(column, _keys(ColumnOptions), f'Column "{name}"')
        columns[name] = ImportOptions().with_column(name, **chosen).column(name)
    return ImportOptions(**found, columns=columns)


def _keys(kind: type[ColumnOptions | ImportOptions]) -> list[str]:
    return [each.name for each in fields(kind)]


def _chosen(options: ColumnOptions | ImportOptions, unset: object) -> dict[str, Any]:
    values = {key: getattr(options, key) for key in _keys(type(options))}
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in values.items()
        if value != getattr(unset, key)
    }


def _set(options: object, key: str, value: object) -> None:
    object.__setattr__(options, key, value)


def _state(name: object) -> str:
    return json_checks.a_name(name, "A state's name")


def _check_shared(options: ColumnOptions | ImportOptions) -> None:
    _check_choice(options.binning, Binning, "The binning")
    _check_choice(options.gaps, Gaps, "The choice for gaps")
    _check_kind(options.bins, int, "The number of bins")
    if options.bins is not None and not 2 <= options.bins <= MAX_BINS:
        raise json_checks.refusal("The number of bins", f"from 2 to {MAX_BINS}", options.bins)
    if options.missing is not None:
        markers = (
            text.strip() for text in json_checks.texts(options.missing, "The missing markers")
        )
        _set(options, "missing", tuple(dict.fromkeys(filter(None, markers))))


def _check_kind(value: object, kind: type, what: str) -> None:
    if value is not None:
        json_checks.of_kind(value, kind, what)


def _check_choice(value: object, choices: object, what: str) -> None:
    *others, last = known = get_args(choices)
    if value is not None and value not in known:
        raise json_checks.refusal(what, f"{', '.join(others)} or {last}", value)


def _check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise BandolerError(
            f'There is no encoding "{encoding}". Some are utf-8, utf-16, cp1252 and shift_jis.'
        ) from None


def _check_separator(separator: str) -> None:
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise json_checks.refusal(
            "The separator", "one ASCII character other than a quote", separator
        )


_UNSET = ColumnOptions()
GUESS = ImportOptions()
