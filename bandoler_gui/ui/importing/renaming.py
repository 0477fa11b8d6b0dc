"""What follows when the import options give an open study's columns new names."""

from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.network.edits import RenameVariable

# The fields of statements whose texts are no column's name, though they may be spelled like one.
_OTHER_TEXTS = (
    "note", "parts", "name", "group", "states", "sign", "values", "chances", "operators",
)  # fmt: skip


def as_renames(
    old: ImportOptions, new: ImportOptions, variables: Collection[str]
) -> tuple[RenameVariable, ...]:
    """The edits that turn one set of options into the other, if renaming variables is enough."""
    names = {key: new.new_name(key) for key in (*old.columns, *new.columns)}
    renames, renamed = [], old
    for key, name in names.items():
        renamed = renamed.with_column(key, name=new.column(key).name)
        if name != old.new_name(key):
            renames.append(RenameVariable(old.new_name(key), name))
    is_plain = all(each.name in variables and each.new not in variables for each in renames)
    return tuple(renames) if is_plain and renamed == new else ()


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
