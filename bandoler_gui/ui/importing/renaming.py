"""Lets statements follow their columns when the import gives those new names."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.knowledge.statements import Knowledge

# The fields of statements whose texts are no column's name, though they may be spelled like one.
_OTHER_TEXTS = (
    "note", "parts", "name", "group", "states", "sign", "values", "chances", "operators",
)  # fmt: skip


def rename_variables(knowledge: Knowledge, old: ImportOptions, new: ImportOptions) -> Knowledge:
    """The statements, with each column's name under `old` changed to its name under `new`."""
    names = {old.new_name(key): new.new_name(key) for key in (*old.columns, *new.columns)}
    return tuple(_rename(statement, names) for statement in knowledge)


def _rename(value: Any, names: Mapping[str, str]) -> Any:  # noqa: ANN401 - any part of a statement.
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, tuple):
        return tuple(_rename(item, names) for item in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    parts = {p.name: getattr(value, p.name) for p in fields(value) if p.name not in _OTHER_TEXTS}
    renamed = {key: _rename(part, names) for key, part in parts.items()}
    if "given" in parts:
        renamed["given"] = tuple((names.get(name, name), state) for name, state in parts["given"])
    return replace(value, **renamed)
