"""Rewrites a statement so that it no longer speaks of one pair."""

from collections.abc import Iterator
from dataclasses import replace

from bandoler_gui.dialogue.contradictions.claims import Claim, ClaimKind
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Extent, Knowledge, Relation, Statement


def narrow_statement(statement: Statement, claim: Claim, scope: Scope) -> Knowledge:
    """As much of the statement as can stand without the claim. It may be nothing."""
    first, second = (scope.names[variable] for variable in claim.pair)

    def names(selection: said.Selection, without: str = "") -> tuple[str, ...]:
        return tuple(n for v in scope.numbers(selection) if (n := scope.names[v]) != without)

    match statement:
        case said.Require() | said.Forbid() | said.Believe():
            tails, heads = names(statement.first), names(statement.second)
            rest = [
                replace(statement, first=a, second=b)
                for a, b in _blocks(tails, heads, claim, scope)
            ]
            if claim.kind is ClaimKind.ARC and not isinstance(statement, said.Forbid):
                rest.append(replace(statement, first=first, second=second, relation=Relation.LINK))
            return tuple(rest)
        case said.NoCauses(variables) | said.NoEffects(variables):
            blames_head = isinstance(statement, said.NoCauses) and claim.kind is not ClaimKind.APART
            others = names(variables, second if blames_head else first)
            return (replace(statement, variables=others),) if others else ()
        case said.OnlyParents(parents):
            cause = first if second in names(statement.children) else second
            return (replace(statement, parents=(*said.terms_of(parents), cause)),)
        case said.Order():
            return _order_without(statement, claim.first, scope)
        case said.Structure():
            return _structure_without(statement, claim.kind, first, second)
        case said.PriorNetwork(tables):
            # A table cannot stand without those of its parents.
            lost = {second}
            while more := {t.variable for t in tables if lost & set(t.parents)} - lost:
                lost |= more
            kept = tuple(table for table in tables if table.variable not in lost)
            return (replace(statement, tables=kept),) if kept else ()
    return ()


def _blocks(
    tails: tuple[str, ...], heads: tuple[str, ...], claim: Claim, scope: Scope
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Blocks of pairs that cover all those of `tails` with `heads`, but for the claim's."""
    first, second = (scope.names[variable] for variable in claim.pair)
    other_end = {first: second, second: first}
    blocks = [(tuple(tail for tail in tails if tail not in other_end), heads)]
    for tail in (tail for tail in tails if tail in other_end):
        blocks.append(((tail,), tuple(head for head in heads if head not in other_end)))
    return (block for block in blocks if all(block) and len({*block[0], *block[1]}) > 1)


def _order_without(order: said.Order, variable: int, scope: Scope) -> Knowledge:
    tiers = [[scope.names[v] for v in tier if v != variable] for tier in scope.tiers(order)]
    kept = [index for index, tier in enumerate(tiers) if tier]
    apart, next_only = (
        frozenset(new for new, old in enumerate(kept) if old in marked)
        for marked in (order.apart, order.next_only)
    )
    members = tuple(tuple(tiers[index]) for index in kept)
    return (replace(order, tiers=members, apart=apart, next_only=next_only),) * (len(kept) > 1)


def _structure_without(
    structure: said.Structure, kind: ClaimKind, first: str, second: str
) -> Knowledge:
    arcs, links = (
        tuple(pair for pair in pairs if set(pair) != {first, second})
        for pairs in (structure.arcs, structure.links)
    )
    # Wherever the data do not deny the link, it stands, with its direction open.
    links += () if kind is ClaimKind.LINKED else ((first, second),)
    linked = {name for pair in (*arcs, *links) for name in pair}
    is_exact = structure.extent is Extent.EXACTLY
    lone = tuple(name for name in structure.variables if name not in linked and is_exact)
    return (replace(structure, arcs=arcs, links=links, lone=lone),) if linked or lone else ()
