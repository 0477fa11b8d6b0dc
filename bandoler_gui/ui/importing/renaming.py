"""Lets statements follow their columns when the import gives those new names."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.knowledge.statements import Knowledge


def following_renames(knowledge: Knowledge, old: ImportOptions, new: ImportOptions) -> Knowledge:
    names = {old.new_name(key): new.new_name(key) for key in (*old.columns, *new.columns)}
    return tuple(_renamed(statement, names) for statement in knowledge)


def _renamed(value: Any, names: Mapping[str, str]) -> Any:  # noqa: ANN401 - any part of a statement.
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, tuple):
        return tuple(_renamed(item, names) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        parts = {part.name: _renamed(getattr(value, part.name), names) for part in fields(value)}
        return replace(value, **parts)
    return value
