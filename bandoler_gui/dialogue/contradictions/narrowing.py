"""Splits a statement into what it says of one pair of variables, and all the rest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

from bandoler_gui.dialogue.prompts import NamedArc
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Extent, Knowledge, Relation, Selection, Statement

_Kind = TypeVar("_Kind", bound=Statement)
_Item = TypeVar("_Item")
_Names = tuple[str, ...]


@dataclass(frozen=True)
class Split:
    """A statement in two parts, which together allow just the networks that it does."""

    # Empty if it says nothing of the pair. `rest` is then the statement itself.
    of_pair: Knowledge
    rest: Knowledge


def split_at_pair(statement: Statement, pair: NamedArc, scope: Scope) -> Split:
    """What a statement says of two variables, whichever way round, and what it says of others.

    Each part keeps the statement's note and stage, and is a fact only if the statement is.
    """
    match statement:
        case said.Require() | said.Forbid() | said.Believe():
            split = _split_block(statement, pair, scope)
        case said.NoCauses() | said.NoEffects() | said.OnlyParents():
            split = _split_family_ban(statement, pair, scope)
        case said.Order():
            split = _split_order(statement, pair, scope)
        case said.Structure():
            split = _split_structure(statement, pair)
        case _:
            split = Split((), ())
    return split if split.of_pair else Split((), (statement,))


def with_pair_redrawn(
    structure: said.Structure, pair: NamedArc, *, is_linked: bool
) -> said.Structure:
    """An exact structure with the pair linked, either way round, or else apart."""
    arcs, links = (_other_pairs(pairs, pair) for pairs in (structure.arcs, structure.links))
    first, second = sorted(pair, key=structure.variables.index)
    return _drawn(structure, structure.variables, arcs, links + ((first, second),) * is_linked)


def without_table(prior: said.PriorNetwork, variable: str) -> Knowledge:
    """A prior network without a variable's table, or those of its effects, which need it."""
    lost = {variable}
    while more := {table.variable for table in prior.tables if lost & set(table.parents)} - lost:
        lost |= more
    kept = tuple(table for table in prior.tables if table.variable not in lost)
    return (replace(prior, tables=kept),) if kept else ()


def held_like(statement: _Kind, model: Statement) -> _Kind:
    """The statement, with the firmness, note and stage of another."""
    return replace(
        statement, fact=model.fact, note=model.note, since=model.since, until=model.until
    )


def _split_block(
    statement: said.Require | said.Forbid | said.Believe, pair: NamedArc, scope: Scope
) -> Split:
    """For a statement about each of some variables with each of some others."""
    first, second = statement.first, statement.second
    arcs = _arcs_within(pair, _names(first, scope), _names(second, scope))
    if not arcs:
        return Split((), ())
    tails, heads = zip(*arcs, strict=True)
    blocks = ((_without(first, tails, scope), second), (tails, _without(second, heads, scope)))
    rest = tuple(replace(statement, first=a, second=b) for a, b in blocks if scope.pairs(a, b))
    if isinstance(statement, said.Forbid) and statement.relation is Relation.ARC:
        return Split((_ban_on(arcs, statement),), rest)
    if statement.relation is Relation.LINK:
        tails, heads = arcs[0][:1], arcs[0][1:]
    return Split((replace(statement, first=tails, second=heads),), rest)


def _split_family_ban(
    statement: said.NoCauses | said.NoEffects | said.OnlyParents, pair: NamedArc, scope: Scope
) -> Split:
    """For a statement that bans all, or all but some, of some variables' causes or effects."""
    rest: list[Statement] = []
    if isinstance(statement, said.NoEffects):
        arcs = _arcs_within(pair, _names(statement.variables, scope), scope.names)
        tails = tuple(tail for tail, _ in arcs)
        if others := _without(statement.variables, tails, scope):
            rest.append(replace(statement, variables=others))
        if heads := tuple(name for name in scope.names if name not in pair):
            rest.append(held_like(said.Forbid(tails, heads), statement))
    else:
        parents: Selection = ()
        if isinstance(statement, said.OnlyParents):
            parents, children = statement.parents, statement.children
        else:
            children = statement.variables
        banned = set(pair).difference(_names(parents, scope))
        arcs = _arcs_within(pair, banned, _names(children, scope))
        heads = tuple(head for _, head in arcs)
        if others := _without(children, heads, scope):
            kept = said.OnlyParents(parents, others) if parents else said.NoCauses(others)
            rest.append(held_like(kept, statement))
        allowed = (*said.terms_of(parents), *(name for name in pair if name in dict(arcs)))
        children = tuple(name for name in pair if name in heads)
        rest.append(held_like(said.OnlyParents(allowed, children), statement))
    return Split((_ban_on(arcs, statement),) if arcs else (), tuple(rest))


def _split_order(order: said.Order, pair: NamedArc, scope: Scope) -> Split:
    tiers = [tuple(scope.names[variable] for variable in tier) for tier in scope.tiers(order)]
    if order.apart or order.next_only:
        splits = [split_at_pair(part, pair, scope) for part in _unmarked(order, tiers, scope)]
        return Split(_joined(s.of_pair for s in splits), _joined(s.rest for s in splits))
    ends = [(place, name) for place, tier in enumerate(tiers) for name in tier if name in pair]
    if len({place for place, _ in ends}) < 2:
        return Split((), ())
    (low, early), (high, late) = ends
    # One of the two leaves the order, and gets a short order of its own. Orders chain, so the
    # tiers between the two must be kept from it by a ban.
    between = _joined(tiers[low + 1 : high])
    relation = Relation.ARC if order.arcs_only else Relation.PATH
    if len(tiers[low]) > len(tiers[high]):
        leaver, stayer, ban = early, late, said.Forbid(between, early, relation)
        before, after = tiers[:low], tiers[high:]
    else:
        leaver, stayer, ban = late, early, said.Forbid(late, between, relation)
        before, after = tiers[: low + 1], tiers[high + 1 :]
    rest = (
        *_order_of(tiers, order, without=leaver),
        *_order_of((_joined(before), (leaver,), _joined(after)), order, without=stayer),
        *(held_like(ban, order),) * bool(between),
    )
    return Split(_order_of(((early,), (late,)), order), rest)


def _unmarked(order: said.Order, tiers: list[_Names], scope: Scope) -> Knowledge:
    """The same as a plain order, and a ban for each tier that is "apart" or "next only"."""
    blocks = [(tiers[place], tiers[place]) for place in sorted(order.apart)]
    blocks += [(tiers[place], _joined(tiers[place + 2 :])) for place in sorted(order.next_only)]
    bans = (held_like(said.Forbid(*block), order) for block in blocks if scope.pairs(*block))
    return (*_order_of(tiers, order), *bans)


def _order_of(tiers: Iterable[_Names], model: said.Order, without: str | None = None) -> Knowledge:
    """A plain order of the model's kind, if there are two tiers to put in it."""
    filled = tuple(filter(None, (tuple(n for n in tier if n != without) for tier in tiers)))
    plain = replace(model, tiers=filled, apart=frozenset(), next_only=frozenset())
    return (plain,) if len(filled) > 1 else ()


def _split_structure(structure: said.Structure, pair: NamedArc) -> Split:
    drawn = ((structure.arcs, Relation.ARC), (structure.links, Relation.LINK))
    of_pair: list[Statement] = [
        said.Require(*each, relation)
        for pairs, relation in drawn
        for each in pairs
        if set(each) == set(pair)
    ]
    arcs, links = (_other_pairs(pairs, pair) for pairs, _ in drawn)
    rest: list[Statement] = []
    if structure.extent is Extent.EXACTLY and set(pair) <= set(structure.variables):
        of_pair = of_pair or [said.Forbid(*pair, Relation.LINK)]
        # An exact structure speaks of all its pairs, so one of the two must leave it.
        leaver = min(pair, key=lambda name: sum(name in each for each in (*arcs, *links)))
        if len(members := [name for name in structure.variables if name != leaver]) > 1:
            kept = (tuple(each for each in pairs if leaver not in each) for pairs in (arcs, links))
            rest.append(_drawn(structure, members, *kept))
        arcs, links = (tuple(each for each in pairs if leaver in each) for pairs in (arcs, links))
        near = {*pair, *chain(*arcs, *links)}
        if apart := tuple(name for name in members if name not in near):
            rest.append(said.Forbid(leaver, apart, Relation.LINK))
    if arcs or links:
        rest.append(said.Structure(Extent.AT_LEAST, arcs, links))
    return Split(*(tuple(held_like(s, structure) for s in part) for part in (of_pair, rest)))


def _drawn(
    structure: said.Structure,
    members: Iterable[str],
    arcs: tuple[NamedArc, ...],
    links: tuple[NamedArc, ...],
) -> said.Structure:
    linked = set(chain(*arcs, *links))
    lone = tuple(name for name in members if name not in linked)
    return replace(structure, arcs=arcs, links=links, lone=lone)


def _other_pairs(pairs: Iterable[NamedArc], pair: NamedArc) -> tuple[NamedArc, ...]:
    return tuple(each for each in pairs if set(each) != set(pair))


def _arcs_within(pair: NamedArc, tails: Collection[str], heads: Collection[str]) -> list[NamedArc]:
    """The pair's one or two arcs that run from one of the tails to one of the heads."""
    return [(tail, head) for tail, head in (pair, pair[::-1]) if tail in tails and head in heads]


def _ban_on(arcs: list[NamedArc], model: Statement) -> Statement:
    """A ban on one or both arcs of a pair. Unlike a ban on their link, it spares a hidden cause."""
    ban = said.Forbid(*arcs[0]) if len(arcs) == 1 else said.Order((arcs[0],), frozenset([0]))
    return held_like(ban, model)


def _names(selection: Selection, scope: Scope) -> _Names:
    return tuple(scope.names[variable] for variable in scope.numbers(selection))


def _without(selection: Selection, names: Collection[str], scope: Scope) -> tuple[said.Term, ...]:
    """The selection less some names. Only a group or wildcard that held one is spelled out."""
    kept: list[said.Term] = []
    for term in said.terms_of(selection):
        members = _names(term, scope)
        others = [name for name in members if name not in names]
        kept += [term] if len(others) == len(members) else others
    return tuple(kept)


def _joined(parts: Iterable[tuple[_Item, ...]]) -> tuple[_Item, ...]:
    return tuple(chain.from_iterable(parts))
