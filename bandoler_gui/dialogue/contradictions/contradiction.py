"""The data's case against some statements, told in plain words."""

from dataclasses import dataclass

import networkx as nx

from bandoler_gui.dialogue.context import Situation
from bandoler_gui.dialogue.contradictions.claim_tester import THRESHOLD
from bandoler_gui.dialogue.contradictions.claims import Finding, Kind
from bandoler_gui.dialogue.contradictions.independence_test import NEGLIGIBLE
from bandoler_gui.dialogue.prompts import Answer, Prompt
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.support.phrases import listed


@dataclass(frozen=True)
class Objection:
    statements: Knowledge
    finding: Finding
    # The network that the data alone prefer.
    free: Dag

    @property
    def is_about_direction(self) -> bool:
        return self.finding.obedient is not None

    @property
    def preferred(self) -> Arc:
        """The pair at fault, the way round that the data would have it."""
        claim = self.finding.claim
        is_turned = self.is_about_direction and claim.kind in (Kind.ARC, Kind.PATH)
        return (claim.second, claim.first) if is_turned else claim.pair

    def topic(self, situation: Situation) -> tuple[str, ...]:
        names = {situation.scope.names[variable] for variable in self.finding.claim.pair}
        return ("contradiction", *sorted(names))


def prompt_for(objection: Objection, answers: tuple[Answer, ...], situation: Situation) -> Prompt:
    first, second = objection.preferred
    said = listed([f"“{describe(statement)}”" for statement in objection.statements])
    would_add, would_remove = _overlay(objection, situation.shown)
    return Prompt(
        kind="contradiction",
        row=situation.rows,
        statements=objection.statements,
        variables=tuple(dict.fromkeys(situation.scope.names[v] for v in (first, second))),
        message=f"You said {said}. {what_the_data_show(objection, situation)}",
        details=_statistics(objection.finding),
        frequencies=situation.frequencies(first, second),
        answers=answers,
        would_add=situation.named(would_add),
        would_remove=situation.named(would_remove),
        pauses=True,
    )


def what_the_data_show(objection: Objection, situation: Situation) -> str:
    finding, names = objection.finding, situation.scope.names
    first, second = (names[variable] for variable in objection.preferred)
    if finding.claim.kind is Kind.CHANCES:
        return finding.remark
    if (test := finding.dependence) is None:
        return (
            f"The {situation.counts.retained:,} rows fit better when {first} leads to {second}. "
            "That does not make you wrong: a hidden cause, or the way the rows were selected, can "
            "have the same effect."
        )
    # Weights would make the test's own count of rows a strange number.
    rows = min(round(test.rows), situation.counts.retained)
    if finding.claim.kind is Kind.APART:
        return (
            f"In {rows:,} rows, {first} and {second} go together, "
            "and the other variables do not account for it."
        )
    given = [names[variable] for variable in test.given]
    once = f" once {listed(given)} {'is' if len(given) == 1 else 'are'} known" if given else ""
    return (
        f"In {rows:,} rows, {first} and {second} tell next to nothing about each other{once}. "
        "That is enough rows to have shown even a weak link."
    )


def _statistics(finding: Finding) -> str:
    if finding.claim.kind is Kind.CHANCES:
        return f"Not knowing at all predicts these rows better, by {finding.nats:,.1f} nats."
    if (test := finding.dependence) is None:
        return (
            f"The best network without this scores {finding.nats:,.1f} nats higher (BDeu). "
            f"For one direction, the threshold is {THRESHOLD:g} nats."
        )
    seen = (
        f"Conditional mutual information: {test.information:.5f} nats a row "
        f"(G = {test.statistic:,.1f} on {test.freedom:,} degrees of freedom)."
    )
    if finding.claim.kind is Kind.APART:
        return f"{seen} That is {test.deviations:.1f} standard deviations above chance."
    return (
        f"{seen} A link of {NEGLIGIBLE} nats a row would show this little with probability "
        f"{test.chance_if_weak:.1g}."
    )


def _overlay(objection: Objection, shown: Dag) -> tuple[set[Arc], set[Arc]]:
    """The free network's differences from the shown one that hang together with the pair."""
    pair = objection.finding.claim.pair
    if objection.finding.claim.kind is Kind.CHANCES:
        return set(), set()
    ours, theirs = set(shown.arcs), set(objection.free.arcs)
    if objection.finding.claim.kind is Kind.APART and not objection.free.adjacent(*pair):
        theirs.add(pair)
    if not objection.is_about_direction:
        # How the other arcs point is no part of a dispute about a link.
        theirs = {arc[::-1] if arc[::-1] in ours else arc for arc in theirs}
    differences = nx.Graph([*(ours ^ theirs), pair])
    near = nx.multi_source_dijkstra_path_length(differences, set(pair), cutoff=2).keys()
    added, removed = (
        {a for a in arcs if set(a) <= near} for arcs in (theirs - ours, ours - theirs)
    )
    return added, removed
