"""What follows when the import options give an open study's columns new names."""

from collections.abc import Collection

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.knowledge.following import renamed
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.network.edits import RenameVariable


def as_renames(
    old: ImportOptions, new: ImportOptions, variables: Collection[str]
) -> tuple[RenameVariable, ...]:
    """The edits that turn one set of options into the other, if renaming variables is enough."""
    names = {key: new.new_name(key) for key in (*old.columns, *new.columns)}
    renames, options = [], old
    for key, name in names.items():
        options = options.with_column(key, name=new.column(key).name)
        if name != old.new_name(key):
            renames.append(RenameVariable(old.new_name(key), name))
    is_plain = all(each.name in variables and each.new not in variables for each in renames)
    return tuple(renames) if is_plain and options == new else ()


def rename_variables(knowledge: Knowledge, old: ImportOptions, new: ImportOptions) -> Knowledge:
    """The statements, with each column's name under `old` changed to its name under `new`."""
    names = {old.new_name(key): new.new_name(key) for key in (*old.columns, *new.columns)}
    return tuple(renamed(statement, names) for statement in knowledge)
