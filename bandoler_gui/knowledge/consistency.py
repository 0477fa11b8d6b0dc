"""Refuses statements that make no sense, or that no network can obey together."""

from collections.abc import Sequence
from math import prod

from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS
from bandoler_gui.data.schema import Schema
from bandoler_gui.errors import BandolerError, did_you_mean
from bandoler_gui.knowledge.compiler import compile_knowledge
from bandoler_gui.knowledge.language import format_statement
from bandoler_gui.knowledge.statements import Ignore, Knowledge, Order, Statement


class ClashError(BandolerError):
    """Statements that cannot all hold. Without any one of them, the rest could."""

    def __init__(self, statements: Knowledge, reason: str) -> None:
        super().__init__(statements, reason)
        self.statements = statements
        self.reason = reason

    def __str__(self) -> str:
        lines = "".join(f"\n  {format_statement(statement)}" for statement in self.statements)
        return f"These statements clash, because {self.reason}:{lines}"


def check_statement(statement: Statement, schema: Schema) -> None:
    """Refuse a statement that is at fault on its own."""
    text = format_statement(statement)
    names = set(schema.names)
    set_aside = {column.name: column.reason for column in schema.set_aside}
    seen: set[str] = set()
    for name in statement.names:
        if name in seen:
            raise BandolerError(f'“{text}” names "{name}" twice.')
        seen.add(name)
        if name in set_aside:
            if not isinstance(statement, Ignore):
                reason = set_aside[name].rstrip(".")
                raise BandolerError(f'“{text}” names "{name}", which was left out: {reason}.')
        elif name not in names:
            suggestion = did_you_mean(name, [*schema.names, *set_aside])
            raise BandolerError(f'“{text}” names "{name}", which is not a column.{suggestion}')
    if isinstance(statement, Order) and not (len(statement.tiers) > 1 and all(statement.tiers)):
        raise BandolerError("An order needs at least two tiers, each with a variable.")
    if not statement.names:
        raise BandolerError("Say which columns to ignore.")


def check_knowledge(knowledge: Sequence[Statement], schema: Schema) -> None:
    """Refuse faulty statements, or name a minimal set that clashes."""
    for statement in knowledge:
        check_statement(statement, schema)
    if _obstacle(knowledge, schema) is None:
        return
    # Drop ever smaller runs of statements that the clash does not need.
    clash = list(knowledge)
    run = len(clash)
    while run > 1:
        run = (run + 1) // 2
        start = 0
        while start < len(clash):
            rest = clash[:start] + clash[start + run :]
            if _obstacle(rest, schema) is None:
                start += run
            else:
                clash = rest
    raise ClashError(tuple(clash), str(_obstacle(clash, schema)))


def _obstacle(knowledge: Sequence[Statement], schema: Schema) -> str | None:
    """Why no network obeys the statements, or None if one does."""
    names = schema.names
    space = compile_knowledge(knowledge, names).space
    if len(space.isolated) == len(names):
        return "they leave no column to learn from"
    for pair in [*space.required, *space.linked]:
        for variable in pair:
            if variable in space.isolated:
                return f"{names[variable]} cannot be both left out and linked"
    for parent, child in space.required:
        if (parent, child) in space.forbidden:
            return f"a link between {names[parent]} and {names[child]} is required and forbidden"
    circular = space.precedes.diagonal()
    if circular.any():
        return f"{names[int(circular.argmax())]} would have to come before itself"
    sizes = [len(variable.states) for variable in schema.variables]
    for child, parents in space.sparsest(space.starting_order).families:
        cells = prod(sizes[member] for member in (*parents, child))
        if cells > MAX_REQUIRED_CELLS:
            return (
                f"the table of {names[child]} would need {cells:,} probabilities, "
                f"and the limit is {MAX_REQUIRED_CELLS:,}"
            )
    return None
