"""Puts a disagreement into plain words, with its answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

import numpy as np

from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.dialogue.prompts import (
    FOR_GOOD,
    Answer,
    Disagreement,
    Figure,
    Frequencies,
    Prompt,
    Settled,
)
from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.dialogue.refinement.figures import Tally, arc_figures, table_figures
from bandoler_gui.dialogue.refinement.fitting import CERTAIN, Worths, stated_worth
from bandoler_gui.dialogue.refinement.idle_arcs import IdleArc
from bandoler_gui.dialogue.refinement.missing_links import Link, in_finer_strata
from bandoler_gui.dialogue.refinement.posterior import log_likelihoods
from bandoler_gui.dialogue.refinement.worth import TableEvidence
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import counted, listed, percent

KIND = "disagreement"
# Once the rows are accepted, a table that was given a greater worth has this one.
_OVERRULED_WORTH = 10.0
_EXAMPLES = 5
_NO_FREQUENCIES = Frequencies("", (), "", (), ())


@dataclass(frozen=True)
class Wording:
    """Makes the prompts about one model, after so many `rows`."""

    model: Network
    drawn: Cases
    worths: Worths
    rows: int

    def table(self, evidence: TableEvidence, tally: Tally, nats: float) -> Prompt:
        name, figures = self.model.names[tally.members[-1]], table_figures(tally)
        label, first = self.model.label(name), figures[0]
        kind, title = "table", f"The table of {label} is off"
        message = (
            f"{self._where(first)} {label} to be {first.state} in {percent(first.model)} of cases. "
            f"The rows have {_observed(first)}."
        )
        if evidence.impossible and (places := self._impossible_rows(tally.members)):
            kind, title = "impossible rows", f"The table of {label} rules out rows that occur"
            message += f" {_impossible_text(places)}"
        follow = self._follow(name, "Follow the rows", "Let the rows correct this table.")
        keep = Answer(
            "refuse",
            "Keep my table",
            "The model's table stays exactly as it is, whatever the rows show.",
            settles=Settled((KIND, name), FOR_GOOD),
            worths=((name, CERTAIN),),
        )
        details = f"Against the table: a Bayes factor of 10^{evidence.nats / log(10):,.0f}."
        found = Disagreement(kind, title, figures, nats)
        return self._prompt(found, (name,), tally, message, details, follow, keep)

    def missing_link(
        self, link: Link, tally: Tally, table: TableEvidence | None, *, is_all: bool
    ) -> Prompt:
        """`table` is the evidence against the child's table, if that is told here too.

        If this `is_all` that is listed against that table, accepting it settles the table too.
        """
        parent, child = arc = self.model.names[link.arc[0]], self.model.names[link.arc[1]]
        cause, effect = map(self.model.label, arc)
        figures = arc_figures(tally, link.arc[0], as_seen=True)
        message = (
            f"{effect} goes with {cause} in a way that the model does not allow for. "
            f"{self._contrast(figures)} The rows show a link; that it is a direct cause, and "
            "runs this way, is for you to judge."
        )
        if table is not None:
            message += f" The table of {effect} is off as it stands, too."
        if binned := [self._label(variable) for variable in self._unsplit(link)]:
            message += f" The link may only make up for the coarse bins of {listed(binned)}."
        label, action = "Add the arc", f"Add {cause} → {effect}, and learn it from the rows."
        add = self._follow(child, label, action)
        add = replace(add, add_arcs=(arc,), settles=add.settles if is_all else None)
        refusal = Settled((KIND, child, parent), FOR_GOOD)
        refuse = Answer("refuse", "No such arc", "The model stays without it.", settles=refusal)
        nats = max(link.nats, 1.0) + (table.nats if table else 0.0)
        found = Disagreement("missing link", f"{cause} → {effect} is missing", figures, nats, arc)
        details = f"{self._test_text(link.test)} It carries {link.test.information:.3f} nats a row."
        return self._prompt(found, (child, parent), tally, message, details, add, refuse)

    def idle_arc(self, idle: IdleArc, nats: float, *, is_all: bool) -> Prompt:
        """`is_all` is as for `missing_link`."""
        parent, child = arc = (
            self.model.names[idle.parent],
            self.model.names[idle.tally.members[-1]],
        )
        cause, effect = map(self.model.label, arc)
        figures = arc_figures(idle.tally, idle.parent, as_seen=False)
        message = (
            f"The rows show no effect of {cause} on {effect}, and rule out one near the model's, "
            f"though not a faint one. {self._contrast(figures)}"
        )
        label, action = "Remove the arc", f"Remove {cause} → {effect}."
        remove = self._follow(child, label, action) if is_all else Answer("accept", label, action)
        keep = Answer(
            "refuse",
            "Keep the arc",
            "The arc stays. Its probabilities still move by the table's worth.",
            settles=Settled((KIND, child, parent), FOR_GOOD),
        )
        details = (
            f"{self._test_text(idle.test)} The model gives the arc {idle.strength:.3f} nats a row, "
            f"and the rows put it below {idle.bound:.3f} with 99% confidence."
        )
        found = Disagreement("idle arc", f"{cause} → {effect} does nothing", figures, nats, arc)
        remove = replace(remove, delete_arcs=(arc,))
        return self._prompt(found, (child, parent), idle.tally, message, details, remove, keep)

    def _prompt(
        self,
        found: Disagreement,
        variables: tuple[str, ...],
        tally: Tally,
        message: str,
        details: str,
        *answers: Answer,
    ) -> Prompt:
        topic = (KIND, *variables)
        explanation = "Nothing changes. It comes back if the evidence grows much stronger."
        later = Answer("later", "Leave it", explanation, settles=Settled(topic, found.nats))
        return Prompt(
            KIND,
            self.rows,
            (),
            variables,
            " ".join([message, *self._cautions(tally)]),
            details,
            _NO_FREQUENCIES,
            tuple(replace(answer, topic=topic) for answer in (*answers, later)),
            disagreement=found,
        )

    def _follow(self, name: str, label: str, explanation: str) -> Answer:
        """An acceptance, after which the variable's table follows the rows and is not disputed."""
        answer = Answer("accept", label, explanation, settles=Settled((KIND, name), FOR_GOOD))
        if (stated_worth(self.worths, name) or 0.0) <= _OVERRULED_WORTH:
            return answer
        explanation += f" The model's table will be worth only {_OVERRULED_WORTH:g} rows."
        return replace(answer, explanation=explanation, worths=((name, _OVERRULED_WORTH),))

    def _cautions(self, tally: Tally) -> Iterator[str]:
        gaps = self.drawn.missing[list(tally.members)]
        latent = [self._label(v) for v, own in zip(tally.members, gaps, strict=True) if own.all()]
        if latent:
            yield (
                f"{listed(latent)} {'is' if len(latent) == 1 else 'are'} not measured, so these "
                "figures are inferred, and the fault may lie in a neighbouring table."
            )
        if (share := gaps[~gaps.all(axis=1)].any(axis=0).mean()) >= 0.1:
            yield (
                f"{share:.0%} of the rows have a gap here. Gaps that depend on the missing value "
                "itself can make a right model look wrong."
            )

    def _unsplit(self, link: Link) -> list[int]:
        """The conditions of a link's test that are known only by their bins."""
        given = link.test.given
        split = self.drawn.numbers if in_finer_strata(self.drawn, link.arc, given) else {}
        return [v for v in given if self.model.variables[v].is_binned and v not in split]

    def _where(self, figure: Figure) -> str:
        condition = self._condition(figure.given)
        return f"Where {condition}, the model expects" if condition else "The model expects"

    def _contrast(self, figures: tuple[Figure, ...]) -> str:
        """The first two figures, which differ in their last condition."""
        first, ends = figures[0], figures[:2]
        stratum, subject = self._condition(first.given[:-1]), self.model.label(first.variable)
        shares = [
            f"in {percent(each.observed)} of {counted(round(each.rows), 'row')} where "
            f"{self._condition(each.given[-1:])}"
            for each in ends
        ]
        expected = " and ".join(percent(each.model) for each in ends)
        return (
            f"{stratum and f'Given that {stratum}, '}{subject} is {first.state} "
            f"{', and '.join(shares)}. The model expects {expected}."
        )

    def _condition(self, given: tuple[tuple[str, str], ...]) -> str:
        return " and ".join(f"{self.model.label(name)} is {state}" for name, state in given)

    def _test_text(self, test: CiTestResult) -> str:
        given = listed([self._label(variable) for variable in test.given])
        p_value = f"= {test.p_value:.2g}" if test.p_value > 1e-300 else "< 1e-300"
        return (
            f"Test of no link{given and f', given {given}'}: {test.method} = {test.statistic:,.1f} "
            f"on {test.dof:,.1f} degrees of freedom, p {p_value}."
        )

    def _label(self, variable: int) -> str:
        return self.model.label(self.model.names[variable])

    def _impossible_rows(self, family: tuple[int, ...]) -> list[int]:
        """The rows that this family's table rules out, by their numbers in the file."""
        drawn, child = self.drawn, family[-1]
        is_zero = self.model.tables[child].ravel()[drawn.cells(family)] == 0
        suspects = drawn.picked(np.flatnonzero(is_zero & ~drawn.masked[child]))
        # A draw from the mended model can fall on a zero that the observed cells do not need.
        places = suspects.row_ids[np.isneginf(log_likelihoods(self.model, suspects))]
        return [int(place) + 1 for place in np.sort(places)]


def _observed(figure: Figure) -> str:
    return (
        f"{percent(figure.observed)} of {round(figure.rows):,} "
        f"(95% interval {percent(figure.low)} to {percent(figure.high)})"
    )


def _impossible_text(places: list[int]) -> str:
    examples = listed([f"{place:,}" for place in places[:_EXAMPLES]])
    which = f"row {examples}" if len(places) == 1 else f"rows {examples}"
    if len(places) > _EXAMPLES:
        which = f"{len(places):,} rows, such as {which}"
    return f"The model rules out {which}. Check for a mistake in recording."
