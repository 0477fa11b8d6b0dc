"""The data's case against some statements, and the prompt that puts it to the expert."""

from dataclasses import dataclass

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claims import ClaimKind
from bandoler_gui.dialogue.contradictions.finding import Finding
from bandoler_gui.dialogue.contradictions.reasons import (
    quoted_statements,
    statistics_of,
    what_the_data_show,
)
from bandoler_gui.dialogue.prompts import Answer, Prompt
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.knowledge.statements import Knowledge


@dataclass(frozen=True)
class Contradiction:
    """Some statements, and the finding that contradicts them."""

    statements: Knowledge
    finding: Finding
    # The network that the data alone prefer.
    free: Dag

    @property
    def premises(self) -> Knowledge:
        """Other statements that the reason takes for granted."""
        return self.finding.premises

    @property
    def is_about_direction(self) -> bool:
        return self.finding.opposite is not None

    @property
    def preferred(self) -> Arc:
        """The pair at fault, the way round that the data would have it."""
        claim = self.finding.claim
        is_turned = self.is_about_direction and claim.kind in (ClaimKind.ARC, ClaimKind.PATH)
        return (claim.second, claim.first) if is_turned else claim.pair

    def variables(self, context: DialogueContext) -> tuple[str, ...]:
        """The pair at fault, or the one variable whose probabilities are."""
        is_of_one = self.finding.claim.kind is ClaimKind.CHANCES
        return tuple(context.scope.names[variable] for variable in self.preferred[is_of_one:])

    def topic(self, context: DialogueContext) -> tuple[str, ...]:
        return ("contradiction", *sorted(self.variables(context)))


def prompt_for(
    contradiction: Contradiction, answers: tuple[Answer, ...], context: DialogueContext
) -> Prompt:
    """The prompt that puts a contradiction to the expert."""
    said, finding = quoted_statements(contradiction.statements), contradiction.finding
    return Prompt(
        kind="contradiction",
        row=context.rows,
        statements=contradiction.statements,
        variables=contradiction.variables(context),
        message=f"You said {said}. {what_the_data_show(finding, context)}",
        details=statistics_of(finding, context.scope.names),
        frequencies=context.frequencies(*contradiction.preferred),
        answers=answers,
        pauses=True,
        premises=contradiction.premises,
    )
