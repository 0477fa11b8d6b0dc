"""The data's case against some statements, told in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.claim_tester import THRESHOLD
from bandoler_gui.dialogue.contradictions.claims import Cancellation, ClaimKind, Finding
from bandoler_gui.dialogue.independence_test import NEGLIGIBLE, CiTestResult
from bandoler_gui.dialogue.prompts import Answer, Prompt
from bandoler_gui.dialogue.regression_test import REGRESSION
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.support.phrases import listed


@dataclass(frozen=True)
class Contradiction:
    """Some statements, and the finding that contradicts them."""

    statements: Knowledge
    finding: Finding
    # The network that the data alone prefer.
    free: Dag
    # Other statements that the reason takes for granted.
    premises: Knowledge = ()

    @property
    def is_about_direction(self) -> bool:
        return self.finding.obedient is not None

    @property
    def preferred(self) -> Arc:
        """The pair at fault, the way round that the data would have it."""
        claim = self.finding.claim
        is_turned = self.is_about_direction and claim.kind in (ClaimKind.ARC, ClaimKind.PATH)
        return (claim.second, claim.first) if is_turned else claim.pair

    def topic(self, context: DialogueContext) -> tuple[str, ...]:
        names = {context.scope.names[variable] for variable in self.finding.claim.pair}
        return ("contradiction", *sorted(names))


def prompt_for(
    contradiction: Contradiction, answers: tuple[Answer, ...], context: DialogueContext
) -> Prompt:
    """The prompt that puts a contradiction to the expert."""
    first, second = contradiction.preferred
    said = listed([f"“{describe(statement)}”" for statement in contradiction.statements])
    return Prompt(
        kind="contradiction",
        row=context.rows,
        statements=contradiction.statements,
        variables=tuple(dict.fromkeys(context.scope.names[v] for v in (first, second))),
        message=f"You said {said}. {what_the_data_show(contradiction, context)}",
        details=_statistics(contradiction.finding),
        frequencies=context.frequencies(first, second),
        answers=answers,
        pauses=True,
    )


def what_the_data_show(contradiction: Contradiction, context: DialogueContext) -> str:
    """The evidence against the statements, in plain words."""
    finding, names = contradiction.finding, context.scope.names
    first, second = (names[variable] for variable in contradiction.preferred)
    if finding.claim.kind is ClaimKind.CHANCES:
        return finding.remark
    if (test := finding.test) is None:
        return (
            f"The {context.counts.retained:,} rows fit better when {first} leads to {second}. "
            f"{_coincidence(finding.cancellation, names) if finding.cancellation else ''}"
            "That does not make you wrong: a hidden cause, or the way the rows were selected, can "
            "have the same effect."
        )
    # Weights would make the test's own count of rows a strange number.
    rows = min(round(test.rows), context.counts.retained)
    if finding.claim.kind is ClaimKind.APART:
        return (
            f"In {rows:,} rows, {first} and {second} go together, "
            "and the other variables do not account for it."
        )
    once = _once_known(test, names)
    return (
        f"In {rows:,} rows, {first} and {second} tell next to nothing about each other{once}. "
        "That is enough rows to have shown even a weak link."
    )


def _coincidence(cancellation: Cancellation, names: Sequence[str]) -> str:
    first, second = (names[variable] for variable in cancellation.pair)
    return (
        f"{first} and {second} go together{_once_known(cancellation.shown, names)}, but hardly"
        f"{_once_known(cancellation.hidden, names) or ' when taken alone'}. Your way round, two "
        "effects would have to cancel. "
    )


def _once_known(test: CiTestResult, names: Sequence[str]) -> str:
    given = [names[variable] for variable in test.given]
    return f" once {listed(given)} {'is' if len(given) == 1 else 'are'} known" if given else ""


def _outcome_of(test: CiTestResult) -> str:
    freedom = f"{test.statistic:,.1f} on {test.dof:,} degrees of freedom"
    if test.method == REGRESSION:
        return (
            f"{test.information:.5f} nats a row, by regression on the measured values "
            f"(chi-square = {freedom})"
        )
    return f"{test.information:.5f} nats a row (G = {freedom})"


def _statistics(finding: Finding) -> str:
    if (cancellation := finding.cancellation) is not None:
        return (
            f"Conditional mutual information where the two go together: "
            f"{_outcome_of(cancellation.shown)}. Where they hardly do: "
            f"{_outcome_of(cancellation.hidden)}."
        )
    if finding.claim.kind is ClaimKind.CHANCES:
        return f"Not knowing at all predicts these rows better, by {finding.nats:,.1f} nats."
    if (test := finding.test) is None:
        return (
            f"The best network without this scores {finding.nats:,.1f} nats higher (BDeu). "
            f"For one direction, the threshold is {THRESHOLD:g} nats."
        )
    seen = f"Conditional mutual information: {_outcome_of(test)}."
    if finding.claim.kind is ClaimKind.APART:
        misfit = f" A rough fit could explain up to {test.faintest:.4f} nats a row."
        return (
            f"{seen} That is {test.z_score:.1f} standard deviations above chance."
            f"{misfit if test.floor else ''}"
        )
    return (
        f"{seen} A link of {NEGLIGIBLE} nats a row would show this little with probability "
        f"{test.chance_if_weak:.1g}."
    )
