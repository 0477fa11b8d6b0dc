"""The ways in which an expert can settle a contradiction."""

from collections.abc import Iterator
from dataclasses import replace

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.bad_rows import set_aside_answer
from bandoler_gui.dialogue.contradictions.claims import ClaimKind
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction
from bandoler_gui.dialogue.contradictions.narrowing import narrow_statement
from bandoler_gui.dialogue.prompts import Answer, Settled
from bandoler_gui.knowledge.checks.consistency import check_knowledge
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import (
    Believe,
    Expect,
    HiddenCause,
    Knowledge,
    PriorNetwork,
    Relation,
    Require,
    Statement,
    is_structural,
)
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import listed

_SOFT = 0.8
# Softened probabilities are worth this share of their rows.
_SOFT_WORTH = 0.1


def answers_to(contradiction: Contradiction, context: DialogueContext) -> tuple[Answer, ...]:
    """The answers to offer for a contradiction, less those that would clash with a statement."""
    settled = Settled(contradiction.topic(context), contradiction.finding.nats)
    offered = [
        *_trusting_the_data(contradiction, context),
        *_trusting_the_expert(contradiction, context, settled),
    ]
    return tuple(answer for answer in offered if is_possible(answer, context))


def is_possible(answer: Answer, context: DialogueContext) -> bool:
    """Whether what an answer adds would clash with no statement that it leaves."""
    if answer.kind in ("narrow", "set aside"):
        return True
    if all(_bare(s) in map(_bare, answer.remove) for s in answer.add):
        return True
    kept = [statement for statement in context.knowledge if statement not in answer.remove]
    try:
        check_knowledge([*kept, *answer.add], context.schema)
    except BandolerError:
        return False
    return True


def _bare(statement: Statement) -> Statement:
    return replace(statement, fact=False, note="")


def _trusting_the_data(contradiction: Contradiction, context: DialogueContext) -> Iterator[Answer]:
    statements, claim = contradiction.statements, contradiction.finding.claim
    them = "it" if len(statements) == 1 else "them"
    yield Answer("withdraw", f"Withdraw {them}", "Trust the data, and say nothing.", (), statements)
    rest = _rest(contradiction, context)
    if contradiction.is_about_direction and contradiction.free.adjacent(*claim.pair):
        cause, effect = (context.scope.names[variable] for variable in contradiction.preferred)
        turned = Require(cause, effect)
        kept = tuple(s for s in rest if not _is_link(s, cause, effect))
        yield Answer("reverse", "Reverse it", _instead((turned,)), (*kept, turned), statements)
    if rest:
        yield Answer("narrow", f"Narrow {them}", _instead(rest), rest, statements)


def _trusting_the_expert(
    contradiction: Contradiction, context: DialogueContext, settled: Settled
) -> Iterator[Answer]:
    statements, kind = contradiction.statements, contradiction.finding.claim.kind
    first, second = (context.scope.names[variable] for variable in contradiction.finding.claim.pair)
    if softer := _softer_statements(contradiction, context):
        text = f"{_instead(softer[-1:])} Enough rows can then overrule you."
        yield Answer("soften", "Soften to a belief", text, softer, statements, settled)
    facts = tuple(replace(statement, fact=True) for statement in statements)
    text = "Trust me. The data's objection stays on show, and never pauses learning again."
    yield Answer("keep", "Keep as a fact", text, facts, statements)
    if kind is ClaimKind.APART or contradiction.is_about_direction:
        rest = tuple(s for s in _rest(contradiction, context) if not _is_link(s, first, second))
        hidden = HiddenCause(first, second)
        text = (
            f"Something that is not in the table acts on both {first} and {second}. They may be "
            "linked, and the link is shown as not causal."
        )
        answer = Answer("hidden", "A hidden cause", text, (hidden,), (), settled)
        if not is_possible(answer, context):
            answer = replace(answer, add=(*rest, hidden), remove=statements)
        yield answer
    if kind is not ClaimKind.CHANCES:
        reason = f"The way the rows were selected explains what they show of {first} and {second}."
        noted = tuple(replace(fact, note=f"{fact.note} {reason}".strip()) for fact in facts)
        yield Answer("selection", "Selection", f"{reason} Keep it as a fact.", noted, statements)
    if (aside := set_aside_answer(contradiction, context)) is not None:
        yield replace(aside, settles=settled)
    text = "It holds meanwhile. You are asked again when the evidence has grown several times over."
    yield Answer("later", "Ask again later", text, settles=settled)


def _softer_statements(contradiction: Contradiction, context: DialogueContext) -> Knowledge:
    statements, claim = contradiction.statements, contradiction.finding.claim
    first, second = (context.scope.names[variable] for variable in claim.pair)
    if claim.kind is ClaimKind.CHANCES:
        weighed = (s for s in statements if isinstance(s, Expect | PriorNetwork))
        return tuple(replace(s, rows=max(s.rows * _SOFT_WORTH, 0.001)) for s in weighed)
    if claim.kind is ClaimKind.PATH or not any(map(is_structural, statements)):
        return ()
    rest = tuple(s for s in _rest(contradiction, context) if not _is_link(s, first, second))
    is_arc = any(isinstance(s, Require) and s.relation is Relation.ARC for s in statements)
    is_link = claim.kind is ClaimKind.APART or (claim.kind is ClaimKind.LINKED and not is_arc)
    is_wanted = claim.kind in (ClaimKind.LINKED, ClaimKind.ARC)
    chance = _SOFT if is_wanted else round((1 - _SOFT) / (1 if is_link else 2), 6)
    note = " ".join(dict.fromkeys(s.note for s in statements if s.note))
    relation = Relation.LINK if is_link else Relation.ARC
    return (*rest, Believe(chance, first, second, relation, note=note))


def _rest(contradiction: Contradiction, context: DialogueContext) -> Knowledge:
    claim, scope = contradiction.finding.claim, context.scope
    return tuple(
        part for s in contradiction.statements for part in narrow_statement(s, claim, scope)
    )


def _is_link(statement: Statement, first: str, second: str) -> bool:
    return (
        isinstance(statement, Require | Believe)
        and statement.relation is Relation.LINK
        and {statement.first, statement.second} == {first, second}
    )


def _instead(statements: Knowledge) -> str:
    return f"Say instead: {listed([f'“{describe(statement)}”' for statement in statements])}."
