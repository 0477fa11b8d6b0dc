"""Whether a network obeys hard statements, worked out from their definitions alone."""

from collections import Counter
from functools import lru_cache, partial
from itertools import combinations, permutations, product

import networkx as nx

from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.statements import Extent, Relation


def obeys(arcs, knowledge, names):
    """The only wildcard that it knows is the bare one."""
    arcs = frozenset(arcs)
    hidden = {frozenset((s.first, s.second)) for s in knowledge if isinstance(s, said.HiddenCause)}
    hidden -= {frozenset(arc) for s in knowledge for arc in _required_arcs(s, names)}
    causes = frozenset(arc for arc in arcs if frozenset(arc) not in hidden)
    if _paths(arcs) is None:
        return False
    paths = _paths(causes)
    joined = {
        Relation.ARC: causes,
        Relation.LINK: arcs | {arc[::-1] for arc in arcs},
        Relation.PATH: paths,
    }
    earlier = set()
    for s in knowledge:
        if isinstance(s, said.Order) and not s.arcs_only:
            for early, late in combinations(_tiers(s, names), 2):
                earlier.update(product(early, late))
    ordered = _paths(frozenset(earlier))
    if ordered is None or any(pair[::-1] in paths for pair in ordered):
        return False
    return all(_holds(statement, arcs, joined, names) for statement in knowledge)


@lru_cache(maxsize=4096)
def _paths(arcs):
    """The ends of every directed path, or None if there is a cycle."""
    graph = nx.DiGraph(list(arcs))
    is_acyclic = nx.is_directed_acyclic_graph(graph)
    return frozenset(nx.transitive_closure_dag(graph).edges) if is_acyclic else None


def _each(selection, names):
    terms = selection if isinstance(selection, tuple) else (selection,)
    return set(names) if said.Wildcard() in terms else set(terms)


def _required_arcs(s, names):
    match s:
        case said.Require(first, second, Relation.ARC):
            return product(_each(first, names), _each(second, names))
        case said.Structure(Extent.EXACTLY | Extent.AT_LEAST, drawn):
            return drawn
    return ()


def _holds(s, arcs, joined, names):
    each = partial(_each, names=names)
    causes, parents = joined[Relation.ARC], Counter(child for _, child in arcs)
    match s:
        case said.Require(first, second, relation):
            return set(product(each(first), each(second))) <= joined[relation]
        case said.Forbid(first, second, relation):
            return not set(product(each(first), each(second))) & joined[relation]
        case said.NoCauses(variables):
            return not each(variables) & {child for _, child in causes}
        case said.NoEffects(variables):
            return not each(variables) & {parent for parent, _ in causes}
        case said.OnlyParents(allowed, children):
            return all(a in each(allowed) for a, b in causes if b in each(children))
        case said.Order():
            tier = {name: i for i, members in enumerate(_tiers(s, names)) for name in members}
            return not any(
                tier[a] > tier[b]
                or (tier[a] == tier[b] and tier[a] in s.apart)
                or (tier[b] > tier[a] + 1 and tier[a] in s.next_only)
                for a, b in causes
                if a in tier and b in tier
            )
        case said.Structure(Extent.EXACTLY | Extent.AT_LEAST as extent, drawn, links):
            spare = set(permutations(s.variables, 2)) - {*drawn, *links, *(p[::-1] for p in links)}
            complete = set(drawn) <= causes and set(links) <= joined[Relation.LINK]
            return complete and not (extent is Extent.EXACTLY and spare & arcs)
        case said.LimitParents(most, variables):
            return all(parents[name] <= most for name in each(variables))
        case said.ModelClass(forest=True):
            return max(parents.values(), default=0) <= 1
        case said.Ignore(variables):
            return not any(each(variables) & set(arc) for arc in arcs)
    return True


def follows_forms(forms, arcs, knowledge, kinds):
    """Whether the families' `forms` are those fixed. `kinds` has "number", "scale" or "states"."""
    suited = {
        "table": {"number", "scale", "states"},
        "linear": {"number", "scale"},
        "curved": {"number"},
        "logistic": {"scale", "states"},
    }
    for s in knowledge:
        for name in forms if isinstance(s, said.FixForm) else ():
            parents = {kinds[parent] for parent, child in arcs if child == name}
            if s.variables in (name, said.Wildcard()) and parents and kinds[name] in suited[s.form]:
                # Only a number's slope is made to curve.
                may_be_straight = s.form == "curved" and "number" not in parents
                if forms[name] not in (s.form, *["linear"] * may_be_straight):
                    return False
    return True


def _tiers(order, names):
    rest = [name for name in names if not any(name in tier for tier in order.tiers)]
    return [rest if tier == (said.Wildcard(),) else tier for tier in order.tiers]
