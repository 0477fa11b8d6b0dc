"""The ways in which an expert can settle a contradiction."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.bad_rows import set_aside_answer
from bandoler_gui.dialogue.contradictions.claims import ClaimKind
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction
from bandoler_gui.dialogue.contradictions.narrowing import (
    held_like,
    split_at_pair,
    with_pair_redrawn,
    without_table,
)
from bandoler_gui.dialogue.contradictions.reasons import quoted_statements
from bandoler_gui.dialogue.prompts import FOR_GOOD, Answer, Settled
from bandoler_gui.knowledge.checks.infeasibility import explain_infeasibility
from bandoler_gui.knowledge.compile.scope import terms_in
from bandoler_gui.knowledge.compile.stages import in_force, stage_starts
from bandoler_gui.knowledge.statements import (
    Believe,
    Expect,
    Extent,
    HiddenCause,
    Knowledge,
    PriorNetwork,
    Relation,
    Require,
    Statement,
    Structure,
    is_structural,
    meaning,
)
from bandoler_gui.support.phrases import listed

_SOFT = 0.8
# Softened probabilities are worth this share of their rows.
_SOFT_WORTH = 0.1
_NEVER_AGAIN = "The data's objection stays on show, and never pauses learning again."


def answers_to(contradiction: Contradiction, context: DialogueContext) -> tuple[Answer, ...]:
    """The answers to offer, less any that would clash with a statement or change nothing.

    The first is the smallest change that settles the dispute in the data's favour. All but
    "withdraw" touch only the disputed pair, so a statement's other pairs can still be disputed.
    """
    topic = contradiction.topic(context)
    settled = Settled(topic, contradiction.finding.nats)
    if contradiction.finding.claim.kind is ClaimKind.CHANCES:
        offered = list(_about_probabilities(contradiction, context, settled))
    else:
        offered = list(_PairDispute(contradiction, context, settled).answers())
    if (aside := set_aside_answer(contradiction, context)) is not None:
        offered.append(replace(aside, settles=settled))
    text = "It holds meanwhile. You are asked again when the evidence has grown several times over."
    offered.append(Answer("later", "Ask again later", text, settles=settled))
    return tuple(replace(answer, topic=topic) for answer in offered)


def is_possible(answer: Answer, context: DialogueContext) -> bool:
    """Whether what an answer adds would clash with no statement that it leaves."""
    knowledge = [*(s for s in context.knowledge if s not in answer.remove), *answer.add]
    return not any(
        explain_infeasibility(in_force(knowledge, rows), context.scope)
        for rows in stage_starts(knowledge)
    )


class _PairDispute:
    """The answers to a dispute about the link, or the direction, between two variables."""

    def __init__(
        self, contradiction: Contradiction, context: DialogueContext, settled: Settled
    ) -> None:
        self._contradiction, self._context, self._settled = contradiction, context, settled
        self._claim, names = contradiction.finding.claim, context.scope.names
        self._pair = names[self._claim.first], names[self._claim.second]
        self._said = set(map(meaning, context.in_force))
        splits = {s: split_at_pair(s, self._pair, context.scope) for s in contradiction.statements}
        # Directions can fail together, and then not all of the statements speak of this pair.
        self._splits = {statement: split for statement, split in splits.items() if split.of_pair}
        self._of_pair = tuple(part for split in self._splits.values() for part in split.of_pair)
        self._arcs = [
            s for s in self._of_pair if isinstance(s, Require) and s.relation is Relation.ARC
        ]
        self._rest = self._new(part for split in self._splits.values() for part in split.rest)

    def answers(self) -> Iterator[Answer]:
        """The answers that trust the data, the smallest change first, and then the others."""
        narrowed, withdrawal = self._narrowed(), _withdrawal(self._contradiction.statements)
        if narrowed.remove and (narrowed.add, narrowed.remove) != ((), withdrawal.remove):
            yield narrowed
        yield withdrawal
        yield from self._reversed(narrowed)
        yield from self._softened()
        yield from self._kept("keep", "Keep as a fact")
        yield from self._hidden(narrowed)
        first, second = self._pair
        reason = f"The way the rows were selected explains what they show of {first} and {second}."
        yield from self._kept("selection", "The way the rows were selected", reason)

    def _narrowed(self) -> Answer:
        is_direction = self._contradiction.is_about_direction
        # Where only an arc's direction is disputed, its link stands.
        links = tuple(link for s in self._of_pair if is_direction for link in _as_link(s))
        text = f"Withdraw only {quoted_statements(self._of_pair)}. All else that you said stands."
        if links:
            text = f"Keep the link between {listed(self._pair)}, and leave its direction open."
            if others := [statement for statement in self._of_pair if not _as_link(statement)]:
                text += f" That also withdraws {quoted_statements(others)}."
        label = "Leave the direction open" if links else "Withdraw it for this pair only"
        answer = Answer("narrow", label, text, (*self._rest, *links), tuple(self._splits))
        # An exact structure stays in one piece if the pair is redrawn as the data would have it.
        match answer.remove:
            case [Structure(Extent.EXACTLY) as structure] if self._rest:
                is_linked = self._claim.kind is not ClaimKind.LINKED
                redrawn = with_pair_redrawn(structure, self._pair, is_linked=is_linked)
                way = "linked, one way or the other" if is_linked else "apart"
                text = f"Redraw your structure with {listed(self._pair)} {way}. All else stands."
                whole = replace(answer, explanation=text, add=(redrawn,))
                return whole if is_possible(whole, self._context) else answer
        return answer

    def _reversed(self, narrowed: Answer) -> Iterator[Answer]:
        contradiction, names = self._contradiction, self._context.scope.names
        if not (self._splits and contradiction.is_about_direction):
            return
        if contradiction.free.adjacent(*self._claim.pair):
            cause, effect = (names[variable] for variable in contradiction.preferred)
            turned = Require(cause, effect)
            add = (*self._without_link(narrowed), turned)
            answer = Answer("reverse", "Reverse it", self._instead(turned), add, narrowed.remove)
            yield from self._if_possible(answer)

    def _softened(self) -> Iterator[Answer]:
        kind, hard = self._claim.kind, [s for s in self._of_pair if is_structural(s)]
        if kind is ClaimKind.PATH or not hard:
            return
        if self._arcs:
            belief = Believe(_SOFT, self._arcs[0].first, self._arcs[0].second)
        elif kind in (ClaimKind.LINKED, ClaimKind.APART):
            chance = _SOFT if kind is ClaimKind.LINKED else round(1 - _SOFT, 6)
            belief = Believe(chance, *self._pair, Relation.LINK)
        else:
            # A doubted link is as likely either way round, so one of its arcs gets half.
            cause, effect = (self._context.scope.names[v] for v in self._contradiction.preferred)
            belief = Believe(round((1 - _SOFT) / 2, 6), cause, effect)
        note = " ".join(dict.fromkeys(s.note for s in hard if s.note))
        belief = replace(held_like(belief, hard[0]), fact=False, note=note)
        text = f"{self._instead(belief)} Enough rows can then overrule you."
        add, remove = (*self._rest, belief), tuple(self._splits)
        answer = Answer("soften", "Soften to a belief", text, add, remove, self._settled)
        yield from self._if_possible(answer)

    def _kept(self, kind: str, label: str, reason: str = "") -> Iterator[Answer]:
        add: list[Statement] = []
        remove: list[Statement] = []
        kept: list[Statement] = []
        settles = None
        for statement in (s for s in self._contradiction.statements if not s.fact):
            split = self._splits.get(statement)
            if split and split.rest:
                add += self._new(split.rest)
                kept += split.of_pair
            elif split or self._is_about_one_pair(statement):
                kept.append(statement)
            else:
                # As a fact, its other pairs could never be disputed.
                settles = Settled(self._settled.topic, FOR_GOOD)
                continue
            remove.append(statement)
        if kept or settles:
            add += (replace(s, fact=True, note=f"{s.note} {reason}".strip()) for s in kept)
            keeping = (
                f"Keep {quoted_statements(kept)} as a fact." if kept else "Keep what you said."
            )
            text = f"{reason} {keeping} {_NEVER_AGAIN}".strip()
            yield Answer(kind, label, text, tuple(add), tuple(remove), settles)

    def _hidden(self, narrowed: Answer) -> Iterator[Answer]:
        hidden, (first, second) = HiddenCause(*self._pair), self._pair
        explains = self._claim.kind is ClaimKind.APART or self._contradiction.is_about_direction
        if not explains or meaning(hidden) in self._said:
            return
        cause = f"Something that is not in the table acts on both {first} and {second}."
        text = f"{cause} They may be linked, and the link is shown as not causal."
        added = Answer("hidden", "A hidden cause", text, (hidden,), (), self._settled)
        # A required arc would stay causal beside the hidden cause.
        if not self._arcs and is_possible(added, self._context):
            yield added
        elif self._splits:
            text += f" This takes the place of {quoted_statements(self._of_pair)}."
            add = (*self._without_link(narrowed), hidden)
            instead = replace(added, explanation=text, add=add, remove=narrowed.remove)
            yield from self._if_possible(instead)
        if self._arcs:
            text = f"{cause} Your arc stays as well, and is still taken for a cause."
            both = replace(added, kind="both", label="A hidden cause as well", explanation=text)
            yield from self._if_possible(both)

    def _without_link(self, narrowed: Answer) -> Knowledge:
        """What narrowing leaves, less the bare link that it keeps of an arc."""
        links = {link for part in self._of_pair for link in _as_link(part)}
        return tuple(statement for statement in narrowed.add if statement not in links)

    def _new(self, statements: Iterable[Statement]) -> Knowledge:
        """Those not said already. Saying one again could make a fact of it, or undo one."""
        return tuple(s for s in statements if meaning(s) not in self._said)

    def _is_about_one_pair(self, statement: Statement) -> bool:
        terms = terms_in(statement)
        return len(terms) == 2 == len(self._context.scope.numbers(terms))

    def _instead(self, statement: Statement) -> str:
        stands = " All else that you said stands." * bool(self._rest)
        return f"Say instead: {quoted_statements([statement])}.{stands}"

    def _if_possible(self, answer: Answer) -> tuple[Answer, ...]:
        return (answer,) if is_possible(answer, self._context) else ()


def _about_probabilities(
    contradiction: Contradiction, context: DialogueContext, settled: Settled
) -> Iterator[Answer]:
    """The answers to a dispute about one variable's probabilities."""
    statements = contradiction.statements
    name = context.scope.names[contradiction.finding.claim.second]
    networks = [s for s in statements if isinstance(s, PriorNetwork) and len(s.tables) > 1]
    if rest := tuple(kept for network in networks for kept in without_table(network, name)):
        lost = {*terms_in(networks[0])} - {name, *(term for s in rest for term in terms_in(s))}
        also = f", and for {listed(sorted(map(str, lost)))}, which rest on them" if lost else ""
        text = f"Withdraw only your probabilities for {name}{also}."
        yield Answer("narrow", "Withdraw it for this variable only", text, rest, statements)
    yield _withdrawal(statements)
    weighed = (s for s in statements if isinstance(s, Expect | PriorNetwork))
    softer = tuple(replace(s, rows=max(s.rows * _SOFT_WORTH, 0.001)) for s in weighed)
    if softer != statements:
        text = f"Say instead: {quoted_statements(softer)}. Enough rows can then overrule you."
        yield Answer("soften", "Soften to a belief", text, softer, statements, settled)
    # A network cannot be split, and as a fact its other tables could never be disputed.
    single = tuple(s for s in statements if s not in networks)
    facts = tuple(replace(s, fact=True) for s in single)
    settles = Settled(settled.topic, FOR_GOOD) if networks else None
    text = f"Keep your probabilities for {name}. {_NEVER_AGAIN}"
    yield Answer("keep", "Keep as a fact", text, facts, single, settles)


def _withdrawal(statements: Knowledge) -> Answer:
    label = "Withdraw the whole statement" if len(statements) == 1 else "Withdraw them all"
    return Answer("withdraw", label, f"Withdraw {quoted_statements(statements)}.", (), statements)


def _as_link(statement: Statement) -> Knowledge:
    """The link that a required or believed arc implies."""
    match statement:
        case Require(relation=Relation.ARC):
            return (replace(statement, relation=Relation.LINK),)
        case Believe(chance, relation=Relation.ARC) if chance > 0.5:
            # What the belief left over was shared between the other direction and no link.
            either = round((1 + chance) / 2, 12)
            return (replace(statement, probability=either, relation=Relation.LINK),)
    return ()
