"""Changes an order as a gesture on the tiers board asks, and keeps all else that it says."""

from dataclasses import replace

from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Members, Order, Term
from bandoler_gui.ui.state.edits import names_of


def move_variable(order: Order, name: str, place: int | None, scope: Scope) -> Order:
    """The order with a variable moved to another place.

    Tier n has place 2n + 1; the even places between are new tiers. None is outside them all. A
    group or wildcard is spelled out only if it would otherwise hold the variable back.
    """
    taken = scope.tiers(order)

    def without(term: Term, tier: int) -> list[Term]:
        # A name overrules a wildcard, but not a group.
        holds_back = place is None or isinstance(term, str | Members)
        if not holds_back or name not in (names := names_of(term, scope)):
            return [term]
        return [other for other in names if other != name and scope.number(other) in taken[tier]]

    places: list[list[Term]] = [[]]
    for number, tier in enumerate(order.tiers):
        places += [[kept for term in tier for kept in without(term, number)], []]
    if place is not None:
        places[place].append(name)
    filled = [each for each, terms in enumerate(places) if terms]
    apart, next_only = (
        frozenset(filled.index(2 * tier + 1) for tier in marked if 2 * tier + 1 in filled)
        for marked in (order.apart, order.next_only)
    )
    tiers = tuple(tuple(dict.fromkeys(places[each])) for each in filled)
    return replace(order, tiers=tiers, apart=apart, next_only=next_only)


def terms_spelled_out(before: Order, after: Order) -> list[Term]:
    """The groups and wildcards that a move has replaced by their members' names."""
    left = {term for tier in after.tiers for term in tier}
    return [t for tier in before.tiers for t in tier if not isinstance(t, str) and t not in left]


def is_constraining(order: Order) -> bool:
    """Whether an order forbids any arc, which a single plain tier does not."""
    return len(order.tiers) > 1 or bool(order.apart)
