"""The data's case against some statements, and its telling in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandoler_gui.counts.store import Counts
from bandoler_gui.dialogue.breaches import Breach, Fault
from bandoler_gui.dialogue.independence import NEGLIGIBLE, Independence
from bandoler_gui.dialogue.verdict import Frequencies, Prompt
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.knowledge.wording import describe
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.variable import Variable
from bandoler_gui.phrases import listed


@dataclass(frozen=True)
class Objection:
    statements: Knowledge
    breach: Breach
    # The nats that the statements cost, and the cost above which the data are said to object.
    cost: float
    threshold: float
    # The best networks with the statements and without them.
    obedient: Dag
    preferred: Dag
    independence: Independence | None = None


def prompt_for(
    objection: Objection, variables: Sequence[Variable], counts: Counts, shown: Dag, row: int
) -> Prompt:
    names = [variable.name for variable in variables]
    first, second = objection.breach.pair
    table = counts.table((second, (first,)))
    frequencies = Frequencies(
        names[first],
        variables[first].states,
        names[second],
        variables[second].states,
        tuple(map(tuple, table.tolist())),
    )
    said = listed([f"“{describe(statement)}”" for statement in objection.statements])
    before, after = set(objection.obedient.arcs), set(objection.preferred.arcs)
    return Prompt(
        kind="contradiction",
        row=row,
        statements=objection.statements,
        variables=(names[first], names[second]),
        message=f"You said {said}. {_finding(objection, names, counts.retained)}",
        details=_statistics(objection),
        frequencies=frequencies,
        would_add=tuple((names[a], names[b]) for a, b in sorted(after - before - set(shown.arcs))),
        would_remove=tuple((names[a], names[b]) for a, b in shown.arcs if (a, b) in before - after),
    )


def _finding(objection: Objection, names: Sequence[str], rows: int) -> str:
    first, second = (names[variable] for variable in objection.breach.pair)
    if objection.independence is not None:
        given = [names[variable] for variable in objection.independence.given]
        once = f" once {listed(given)} {'is' if len(given) == 1 else 'are'} known" if given else ""
        return (
            f"In {rows:,} rows, {first} and {second} tell next to nothing about each other{once}. "
            "That is enough rows to have shown even a weak link."
        )
    if objection.breach.fault is Fault.PRESENT:
        return (
            f"In {rows:,} rows, {first} and {second} go together, "
            "and the other variables do not account for it."
        )
    leads = "does not lead" if objection.breach.fault is Fault.NO_PATH else "leads"
    return (
        f"The {rows:,} rows fit better when {first} {leads} to {second}. That does not make you "
        "wrong: a hidden cause, or the way the rows were selected, can have the same effect."
    )


def _statistics(objection: Objection) -> str:
    if objection.independence is not None:
        seen = objection.independence
        return (
            f"Conditional mutual information: {seen.information:.5f} nats a row. A link of "
            f"{NEGLIGIBLE} nats a row would show this little with probability {seen.chance:.1g} "
            "(noncentral chi-square)."
        )
    return (
        f"The best network without this scores {objection.cost:,.1f} nats higher (BIC). "
        f"The threshold is {objection.threshold:.1f} nats, which is 2 ln N."
    )
