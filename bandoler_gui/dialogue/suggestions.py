"""A study of the data before learning, offered as statements that the expert may adopt."""

from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.search import Strategy
from bandoler_gui.counts.families import Families
from bandoler_gui.dialogue.prompts import Suggestion
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.statements import Ignore, Order
from bandoler_gui.learners.ancestral import AncestralConstraints
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.scores.discrete.likelihood import log_likelihood
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.phrases import listed

# Each of two near-duplicates tells this share of what there is to know of the other.
_ALIKE = 0.9
_QUICK = Strategy(effort=0.25)


def study_data(scorer: TableScorer, biases: Biases, names: Sequence[str]) -> tuple[Suggestion, ...]:
    """Suggestions from a quick search of the scorer's rows, within the model space."""
    rows, ignored = scorer.counts.retained, biases.data.ignored
    if not rows:
        return ()
    dag = AncestralConstraints(Lattice(scorer), scorer).search(
        Biases(biases.space, strategy=_QUICK), (0,)
    )
    related = {variable for arc in dag.arcs for variable in arc}
    found = list(_duplicates(scorer, dag, names))
    unrelated = sorted(names[v] for v in range(len(names)) if v not in related and v not in ignored)
    if unrelated and related:
        message = (
            f"In {rows:,} rows, nothing was found that relates to {listed(unrelated, 'or')}. "
            "More rows might show a weak link."
        )
        found.insert(0, Suggestion("unrelated", message, Ignore(tuple(unrelated))))
    if related:
        graph = nx.DiGraph((names[parent], names[child]) for parent, child in dag.arcs)
        tiers = tuple(tuple(sorted(tier)) for tier in nx.topological_generations(graph))
        message = (
            "This order suits the data, for a learner that needs one. Data alone cannot tell "
            "every direction, so correct it with what you know."
        )
        found.append(Suggestion("order", message, Order(tiers, fact=False)))
    return tuple(found)


def _duplicates(scorer: TableScorer, dag: Dag, names: Sequence[str]) -> Iterator[Suggestion]:
    """A variable's twin is its best predictor, so only linked pairs need looking at."""

    def fits(families: list[tuple[int, tuple[int, ...]]]) -> list[float]:
        return list(log_likelihood(scorer.counts.tables(Families.of(families))))

    alone = fits([(child, ()) for child in range(len(dag))])
    given = fits([(child, (parent,)) for parent, child in dag.arcs])
    twins: nx.Graph[str] = nx.Graph()
    for (parent, child), fit in zip(dag.arcs, given, strict=True):
        if fit - alone[child] >= _ALIKE * -np.minimum(alone[parent], alone[child]) > 0:
            twins.add_edge(names[parent], names[child])
    for group in sorted(map(sorted, nx.connected_components(twins))):
        message = (
            f"{listed(group)} say nearly the same, and would share one variable's arcs between "
            f"them. Keep {group[0]} alone?"
        )
        yield Suggestion("duplicate", message, Ignore(tuple(group[1:])))
