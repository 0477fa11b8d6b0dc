"""The question about a suspected hidden cause."""

from math import exp

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.answers import is_possible
from bandoler_gui.dialogue.hidden.search import Suspect
from bandoler_gui.dialogue.prompts import FOR_GOOD, Answer, Prompt, Settled
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.knowledge.statements import Forbid, HiddenCause, Relation, Require

_LARGEST_FACTOR = 1000


def is_dismissed(suspect: Suspect, context: DialogueContext) -> bool:
    """Whether the expert has answered that it is a direct cause, and still says so."""
    is_required = suspect.arc in context.biases.space.required
    return is_required and context.is_settled(_direct(suspect.arc, context).topic, 0.0)


def question_about(suspect: Suspect, context: DialogueContext) -> Prompt:
    """The question, with the pattern behind it in plain words."""
    names, (tail, head) = context.scope.names, suspect.arc
    first, second, before_first, before_second = (
        names[variable] for variable in (tail, head, *suspect.witnesses)
    )
    factor = exp(min(suspect.evidence, 20))
    times = f"over {_LARGEST_FACTOR:,}" if factor > _LARGEST_FACTOR else f"about {factor:.0f}"
    traces = [
        f" The link between {names[witness]} and {names[far]} may be only a trace of it."
        for witness, far in zip(suspect.witnesses, (head, tail), strict=True)
        if context.shown.adjacent(witness, far)
    ]
    return Prompt(
        kind="question",
        row=context.rows,
        statements=(),
        variables=(first, second),
        message=(
            f"Could a hidden cause, which is not in the table, act on both {first} and {second}? "
            f"They go together, but neither seems to cause the other: {before_first} goes with "
            f"{first}, and that does not carry on to {second}; {before_second} goes with {second}, "
            f"and that does not carry on to {first}."
        ),
        details=(
            f"The rows are {times} times as likely with a hidden cause as with an arc either way, "
            "given the neighbouring causes. Two effects that happen to cancel would look the same."
            f"{''.join(traces)}"
        ),
        frequencies=context.frequencies(tail, head),
        answers=tuple(
            each for each in _answers(suspect.arc, context) if is_possible(each, context)
        ),
    )


def _answers(arc: Arc, context: DialogueContext) -> tuple[Answer, ...]:
    first, second = (context.scope.names[variable] for variable in arc)
    is_required = arc in context.biases.space.required
    outcome = f"{first} still causes {second}" if is_required else "Their link is not causal"
    dismissal = "The suspicion and its warnings are dropped."
    return (
        Answer(
            "hidden",
            "Yes, a hidden cause" + " as well" * is_required,
            f"{outcome}, and effects allow for the hidden cause.",
            (HiddenCause(first, second),),
        ),
        Answer(
            "forward",
            f"No, {first} causes {second}",
            dismissal if is_required else f"Require that arc. {dismissal}",
            () if is_required else (Require(first, second),),
            settles=_direct(arc, context),
        ),
        Answer(
            "backward",
            f"No, {second} causes {first}",
            f"Require that arc. {dismissal}",
            (Require(second, first),),
            settles=_direct(arc, context),
        ),
        Answer(
            "neither",
            "No, they are not linked",
            "Forbid a link.",
            (Forbid(first, second, Relation.LINK),),
            warning="The rows show a link.",
        ),
        Answer(
            "unknown",
            "I don't know",
            "You are not asked again. The two-headed edge and its warnings stay.",
            settles=Settled(("question", *sorted((first, second))), FOR_GOOD),
        ),
    )


def _direct(arc: Arc, context: DialogueContext) -> Settled:
    return Settled(("direct cause", *sorted(context.scope.names[end] for end in arc)), FOR_GOOD)
