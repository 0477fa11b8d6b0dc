"""Shows the dialogue as much of a study as it needs."""

from bandoler_gui.biases.biases import Biases
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.study.online.learning import Learning
from bandoler_gui.study.undo_history import Revision


def dialogue_context(
    learning: Learning, revision: Revision, seed: Seed, *, finished: bool
) -> DialogueContext:
    return DialogueContext(
        revision.knowledge,
        learning.numbered,
        learning.biases,
        learning.counts,
        learning.rows,
        learning.admitted,
        learning.dag,
        seed,
        finished,
        revision.settled,
    )


def undecided_arcs(dag: Dag, biases: Biases) -> set[Arc]:
    """Those that could turn with no loss of score, and against no statement or experiment."""
    priors, targets = biases.score.arc_priors, {r.intervened for r in biases.data.interventions}
    given = [
        arc
        for arc in dag.arcs
        if not biases.space.allowed[arc]
        or (arc in priors and priors[arc].nats > priors[arc[1], arc[0]].nats)
        or not targets.isdisjoint(arc)
    ]
    return set(dag.arcs) - compelled_arcs(dag, given)
