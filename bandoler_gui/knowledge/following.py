"""How statements follow an edit of a variable, so that they go on saying the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from bandoler_gui.biases.data_filter import StateTest
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.checks.consistency import ClashError
from bandoler_gui.knowledge.checks.validation import check_statement
from bandoler_gui.knowledge.compile.filter_compiler import condition_test, variables_set
from bandoler_gui.knowledge.compile.scope import Scope, matches, terms_in
from bandoler_gui.knowledge.compile.states import find_state
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Knowledge, Selection, Statement, Term, terms_of
from bandoler_gui.support.errors import BandolerError


class CannotFollowError(ClashError):
    """Statements that an edit would rob of their meaning. It can be made once they are all gone."""

    def __str__(self) -> str:
        lines = "".join(f"\n  {brief(statement)}" for statement in self.statements)
        these, them = ("this", "it") if len(self.statements) == 1 else ("these", "them")
        return (
            f"Nothing has changed, because {self.reason}. You said {these}:{lines}\n"
            f"Withdraw {them} to make the edit."
        )


@dataclass(frozen=True)
class VariableChange:
    """What an edit makes of one variable."""

    before: Schema
    after: Schema
    name: str
    # None if it is deleted.
    new: str | None
    # What each of its states becomes, or None if nothing stands for it any longer.
    states: Mapping[str, str | None]


def followed(knowledge: Knowledge, change: VariableChange, edit: str) -> Knowledge:
    """The statements after a change, in their places. `edit` says in words what made it."""
    before, lost, moved = Scope(knowledge, change.before), [], []
    for statement in knowledge:
        try:
            moved.append(_with_name(_with_states(statement, change), change, before))
        except BandolerError:
            # One that is switched off may name anything.
            lost += [statement] * statement.enabled
            moved.append(statement)
    after = Scope(moved, change.after)
    for old, new in zip(knowledge, moved, strict=True):
        try:
            check_statement(new, after)
        except BandolerError:
            lost.append(old)
    if lost:
        stuck = tuple(statement for statement in knowledge if statement in lost)
        what = "a statement" if len(stuck) == 1 else f"{len(stuck)} statements"
        raise CannotFollowError(stuck, f"{what} cannot follow when you {edit}")
    return tuple(moved)


def renamed(statement: Statement, names: Mapping[str, str]) -> Statement:
    """The statement with these names replaced, wherever it spells them out."""

    def name(old: str) -> str:
        return names.get(old, old)

    def selection(terms: Selection) -> tuple[Term, ...]:
        return tuple(name(term) if isinstance(term, str) else term for term in terms_of(terms))

    match statement:
        case said.Structure(_, arcs, links, lone):
            arcs, links = (tuple((name(a), name(b)) for a, b in each) for each in (arcs, links))
            return replace(statement, arcs=arcs, links=links, lone=tuple(map(name, lone)))
        case said.Expect(variable, given=given):
            given = tuple((name(parent), state) for parent, state in given)
            return replace(statement, variable=name(variable), given=given)
        case said.PriorNetwork(tables):
            tables = tuple(
                replace(own, variable=name(own.variable), parents=tuple(map(name, own.parents)))
                for own in tables
            )
            return replace(statement, tables=tables)
        case said.Exclude(conditions) | said.Prefer(conditions):
            conditions = tuple(replace(own, column=name(own.column)) for own in conditions)
            return replace(statement, conditions=conditions)
        case said.Intervention(column):
            return replace(statement, column=name(column))
    return _with_selections(statement, selection)


def _with_selections(
    statement: Statement, changed: Callable[[Selection], tuple[Term, ...]]
) -> Statement:
    match statement:
        case said.Require() | said.Forbid() | said.Believe() | said.HiddenCause():
            first, second = changed(statement.first), changed(statement.second)
            return replace(statement, first=first, second=second)
        case said.OnlyParents(parents, children):
            return replace(statement, parents=changed(parents), children=changed(children))
        case said.Order(tiers):
            return replace(statement, tiers=tuple(map(changed, tiers)))
        case said.NoCauses() | said.NoEffects() | said.Group() | said.Ignore():
            return replace(statement, variables=changed(statement.variables))
        case said.LimitParents() | said.FixForm():
            return replace(statement, variables=changed(statement.variables))
    return statement


def _with_name(statement: Statement, change: VariableChange, before: Scope) -> Statement:
    """The statement under the variable's new name, or without the variable."""
    old, new, after = change.name, change.new, change.after.names
    if new == old:
        return statement

    def is_upset(term: Term) -> bool:
        """Whether it is a wildcard that would gain or lose the variable."""
        if not isinstance(term, said.Wildcard):
            return False
        if new is None:
            return not any(matches(term.parts, name) for name in after)
        return matches(term.parts, old) != matches(term.parts, new)

    def spelled_out(terms: Selection) -> tuple[Term, ...]:
        found: list[Term] = []
        for term in terms_of(terms):
            if not (isinstance(term, said.Wildcard) and is_upset(term)):
                found.append(term)
            elif matches(term.parts, old) and any(matches(term.parts, name) for name in after):
                found += [term, old]
            else:
                found += [name for name in before.names if matches(term.parts, name)]
        if not (kept := tuple(t for t in dict.fromkeys(found) if new is not None or t != old)):
            raise BandolerError("It speaks of nothing else.")
        return kept

    if isinstance(statement, said.Order) and any(map(is_upset, terms_in(statement))):
        # A wildcard there takes only what the other tiers leave, so its whole tier is spelled out.
        tiers = tuple(
            tuple(before.names[v] for v in members) if any(map(is_upset, terms)) else terms
            for terms, members in zip(statement.tiers, before.tiers(statement), strict=True)
        )
        statement = replace(statement, tiers=tiers)
    statement = _with_selections(statement, spelled_out)
    return statement if new is None else renamed(statement, {old: new})


def _with_states(statement: Statement, change: VariableChange) -> Statement:
    """The statement in terms of the variable's new states. Raises if they cannot say the same."""
    name, states = change.name, change.states
    if change.new != name or name not in terms_in(statement):
        return statement
    variable = change.before.column(name).variable
    match statement:
        case said.Expect(owner, chances, given=given):
            if owner == name:
                statement = replace(statement, chances=_summed(chances, change))
            given = tuple(
                (parent, _image([variable.states[variable.index(state)]], change)[0])
                if parent == name
                else (parent, state)
                for parent, state in given
            )
            return replace(statement, given=given)
        case said.PriorNetwork(tables):

            def restated(state: str) -> str:
                place = find_state(state, variable.states)
                return state if place is None else _image([variable.states[place]], change)[0]

            tables = tuple(
                replace(own, states=tuple(map(restated, own.states)))
                if own.variable == name
                else own
                for own in tables
            )
            return replace(statement, tables=tables)
        case said.Exclude(conditions) | said.Prefer(conditions):
            conditions = tuple(_condition(c, change) if c.column == name else c for c in conditions)
            return replace(statement, conditions=conditions)
        case said.Intervention() if not variable.cuts:
            scope = Scope((), change.before)
            if any(
                variables_set(a, scope) != variables_set(b or "", scope) for a, b in states.items()
            ):
                raise BandolerError("Its values would name other variables.")
    return statement


def _image(states: list[str], change: VariableChange) -> list[str]:
    """The new states that stand for just these old ones. Raises if there are none."""
    image = [change.states[state] for state in states]
    if any(new is None or old not in states for old, new in change.states.items() if new in image):
        raise BandolerError("No states stand for just these.")
    return list(dict.fromkeys(filter(None, image)))


def _summed(
    chances: tuple[tuple[str, float], ...], change: VariableChange
) -> tuple[tuple[str, float], ...]:
    variable = change.before.column(change.name).variable
    named = [variable.states[variable.index(state)] for state, _ in chances]
    sums = dict.fromkeys(_image(named, change), 0.0)
    if list(sums) == named:
        return chances
    for state, (_, chance) in zip(named, chances, strict=True):
        sums[str(change.states[state])] += chance
    return tuple((state, round(chance, 12)) for state, chance in sums.items())


def _condition(condition: said.Condition, change: VariableChange) -> said.Condition:
    """The condition that picks the same rows. It is spelled afresh only if it must be."""
    before, after = Scope((), change.before), Scope((), change.after)
    old, new = before.column(change.name), after.column(change.name)
    test = condition_test(condition, before)
    if not isinstance(test, StateTest):
        if new.cuts is None:
            raise BandolerError("The variable is no longer a number.")
        return condition
    is_negated = condition.sign == "!="
    picked = [
        state
        for code, state in enumerate(old.variable.states)
        if code != old.gap and (code in test.states) != is_negated
    ]
    values = _image(picked, change)
    if condition.sign in ("=", "!="):
        gaps = [value for value in condition.values if find_state(value, (*picked,)) is None]
        is_same = values == picked
        return condition if is_same else replace(condition, values=(*values, *gaps))
    codes = frozenset(map(new.variable.states.index, values))
    try:
        is_same = condition_test(condition, after) == replace(test, states=codes)
    except BandolerError:
        is_same = False
    return condition if is_same else replace(condition, sign="=", values=tuple(values))
