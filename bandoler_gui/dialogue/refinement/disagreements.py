"""Where the rows disagree with a model, as prompts, worst first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.g_test import g_test
from bandoler_gui.dialogue.independence_test import HINT
from bandoler_gui.dialogue.prompts import FOR_GOOD, Prompt, Settled
from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.dialogue.refinement.figures import Tally
from bandoler_gui.dialogue.refinement.idle_arcs import idle_arcs
from bandoler_gui.dialogue.refinement.search import FaultSearch, Thresholds
from bandoler_gui.dialogue.refinement.wording import KIND, Wording
from bandoler_gui.dialogue.refinement.worth import TableEvidence
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.support.workers import PollCancel


def find_disagreements(
    context: DialogueContext, poll_cancel: PollCancel = lambda: None
) -> tuple[Prompt, ...]:
    """Those that await an answer. A variable's second comes after every variable's first."""
    model = context.model
    if model is None or not model.variables or not len(cases := Cases.of(context.blocks, model)):
        return ()
    cases = cases.without(context.biases.data.ignored)
    thresholds = Thresholds.of(len(model.variables), is_last=context.finished)
    # Only the study's own seed, so that an answer does not draw the gaps afresh.
    search = FaultSearch(model, cases, thresholds, context.seed[0], poll_cancel)
    search.run(may_toggle := _statements_allow(context))
    wording = Wording(search.model, search.drawn, context.worths, context.rows)
    lister = _Lister(search, wording, may_toggle, context.settled)
    disputed = sorted({*search.tables, *(link.arc[1] for link in search.links)})
    ranked: list[tuple[bool, float, Prompt]] = []
    for child in disputed:
        found = [p for p in lister.prompts(child) if not context.is_settled(p.topic, p.nats)]
        found.sort(key=lambda prompt: -prompt.nats)
        ranked += [(place > 0, -prompt.nats, prompt) for place, prompt in enumerate(found)]
    return tuple(prompt for *_, prompt in sorted(ranked, key=lambda each: each[:2]))


@dataclass(frozen=True)
class _Lister:
    """Tells each fault once: a table is not listed if an arc accounts for its being off."""

    search: FaultSearch
    wording: Wording
    may_toggle: Callable[[Arc], bool]
    settled: tuple[Settled, ...]

    def prompts(self, child: int) -> Iterator[Prompt]:
        search, evidence = self.search, self.search.tables.get(child)
        links = [link for link in search.links if link.arc[1] == child and self._is_open(link.arc)]
        # No new arc would make a row possible, so such rows are always told apart.
        is_apart = evidence is not None and evidence.impossible > 0
        for link in links:
            tally = self._tally(child, link.arc[:1], lambda t: g_test(t.seen, ()).z_score > HINT)
            told = evidence if link is links[0] and not is_apart else None
            yield self.wording.missing_link(link, tally, told, is_all=not is_apart)
        if evidence is None or (links and not is_apart):
            return
        table = search.model.tables[child]
        tally = self._tally(child, (), lambda t: TableEvidence(table, t.seen).nats > 0)
        idle, rest = idle_arcs(tally, [] if links else self._testable_parents(child))
        is_off_anyway = not idle or search.thresholds.rejects(rest)
        nats = max(evidence.nats, 1.0)
        for arc in idle:
            yield self.wording.idle_arc(arc, nats, is_all=not is_off_anyway)
        if is_off_anyway:
            # Beside an idle arc, a table ranks by what would still be amiss without it.
            yield self.wording.table(
                evidence, tally, min(max(rest.nats, 1.0), nats) if idle else nats
            )

    def _is_open(self, arc: Arc) -> bool:
        """Whether a link may be proposed. One that was refused leaves its child's table to be."""
        names = self.search.model.names
        refusal = Settled((KIND, names[arc[1]], names[arc[0]]), FOR_GOOD)
        return self.may_toggle(arc) and refusal not in self.settled

    def _tally(
        self, child: int, others: tuple[int, ...], will_do: Callable[[Tally], bool]
    ) -> Tally:
        """The observed cells if they will do, and else the drawn ones too."""
        model, drawn = self.search.model, self.search.drawn
        tally = Tally.of(model, drawn, child, others, observed=True)
        return tally if will_do(tally) else Tally.of(model, drawn, child, others, observed=False)

    def _testable_parents(self, child: int) -> list[int]:
        """Draws of a latent variable cannot show that an arc does nothing."""
        parents, missing = self.search.model.dag.parents[child], self.search.drawn.missing
        is_measured = not missing[[*parents, child]].all(axis=1).any()
        return [parent for parent in parents if is_measured and self.may_toggle((parent, child))]


def _statements_allow(context: DialogueContext) -> Callable[[Arc], bool]:
    """Whether the statements let an arc be added, or dropped if it is there."""
    space = context.biases.space
    if space == ModelSpace(space.size):
        return lambda _: True
    return lambda arc: space.contains(context.shown.toggled(*arc))
