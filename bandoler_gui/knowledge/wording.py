"""Statements in plain words."""

from collections.abc import Sequence

from bandoler_gui.knowledge.statements import Forbid, Ignore, Order, Relation, Require, Statement


def describe(statement: Statement) -> str:
    """A sentence, without its full stop, that says what the statement says."""
    match statement:
        case Require(first, second, Relation.ARC):
            return f"{first} is a direct cause of {second}"
        case Require(first, second):
            return f"{first} and {second} are directly linked"
        case Forbid(first, second, Relation.ARC):
            return f"{first} is not a direct cause of {second}"
        case Forbid(first, second):
            return f"{first} and {second} are not directly linked"
        case Order(tiers):
            verb = "comes" if len(tiers[0]) == 1 else "come"
            return f"{listed(tiers[0])} {verb} before " + ", then ".join(map(listed, tiers[1:]))
        case Ignore(names):
            return f"{listed(names)} {'is' if len(names) == 1 else 'are'} left out"


def listed(items: Sequence[str]) -> str:
    """The items as in "A, B and C"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
