"""Turns what a gesture means into one undoable command."""

from dataclasses import replace

from bandoler_gui.knowledge.scope import terms_in
from bandoler_gui.knowledge.statements import (
    Forbid,
    Ignore,
    Knowledge,
    Relation,
    Require,
    Selection,
    Statement,
)
from bandoler_gui.study.commands import Edit


def about_pair(
    knowledge: Knowledge, first: Selection, second: Selection
) -> tuple[Require | Forbid, ...]:
    return tuple(
        each
        for each in knowledge
        if isinstance(each, Require | Forbid) and {each.first, each.second} == {first, second}
    )


def restate(knowledge: Knowledge, statement: Require | Forbid) -> Edit:
    """Say this in place of whatever about the same pair it contradicts or repeats."""
    earlier = about_pair(knowledge, statement.first, statement.second)
    return Edit((statement,), tuple(each for each in earlier if not _complement(each, statement)))


def include(knowledge: Knowledge, name: str) -> Edit:
    """Take one column out of the statements that ignore it."""
    ignoring = tuple(
        each for each in knowledge if isinstance(each, Ignore) and name in terms_in(each)
    )
    rest = (
        replace(each, variables=tuple(other for other in terms_in(each) if other != name))
        for each in ignoring
    )
    return Edit(tuple(each for each in rest if each.variables), ignoring)


def mark_as_facts(statements: Knowledge, fact: bool) -> Edit:
    changing = tuple(each for each in statements if each.fact != fact)
    return Edit(tuple(_with_standing(each, fact) for each in changing), changing)


def _with_standing(statement: Statement, fact: bool) -> Statement:
    return replace(statement, fact=fact)


def _complement(one: Require | Forbid, other: Require | Forbid) -> bool:
    """Whether both can hold, and each says something of its own."""
    if one.relation is other.relation is Relation.ARC:
        both_required = isinstance(one, Require) and isinstance(other, Require)
        return one.first != other.first and not both_required
    kinds = {(type(each), each.relation) for each in (one, other)}
    return kinds == {(Require, Relation.LINK), (Forbid, Relation.ARC)}
