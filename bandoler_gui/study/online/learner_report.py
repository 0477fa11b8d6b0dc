"""What a learner has to tell beside its network: its order, its score and its alternatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Parents
from bandoler_gui.learners.base.combined_network import CombinedNetwork
from bandoler_gui.learners.base.descriptions import DESCRIPTIONS
from bandoler_gui.learners.base.learner import Learner
from bandoler_gui.learners.papers.ordering import fixes_the_order
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Alternatives

_NETWORKS = 10
# Under rules about whole paths, so many are looked through for those that obey.
_CANDIDATES = 100


@dataclass(frozen=True)
class LearnerReport:
    """What a learner has found beside its network, as a project saves it."""

    # The order of the variables that it works under, if it needs one.
    order: tuple[int, ...] = ()
    # If it keeps alternatives: each variable's alive parent sets, with their log posteriors.
    parent_sets: tuple[tuple[tuple[Parents, float], ...], ...] = ()


def report_of(learner: Learner, *, has_searched: bool) -> LearnerReport:
    """The learner's report. Its alternatives hold only once it has searched under the biases."""
    combined = learner.combined if has_searched else None
    posteriors = combined.posteriors if combined else ()
    return LearnerReport(learner.order, tuple(tuple(sets.items()) for sets in posteriors))


def learner_notes(
    report: LearnerReport, settings: Settings, space: ModelSpace, names: Sequence[str]
) -> Iterator[str]:
    """Notes on the score that the learner searches with, and on the order that it takes."""
    name, own_score = settings.learner, DESCRIPTIONS[settings.learner].own_score
    if (score := settings.score_in_use) != settings.score:
        yield (
            f"The learner {name} needs full tables, so numbers count only by their bins, and "
            f"{score} stands in for the score {settings.score}."
        )
    if own_score not in (None, score):
        yield f"The learner {name} searches with {own_score}; the score shown is {score}."
    if DESCRIPTIONS[name].reads_once:
        yield (
            f"The learner {name} reads each row once, so an arc that a dropped statement "
            "ruled out may need new rows to appear."
        )
    if order := [names[variable] for variable in report.order if variable not in space.isolated]:
        if fixes_the_order(space):
            yield f"The learner {name} needs an order of the variables, and takes yours."
            return
        source = "yours, completed from the data" if space.precedes.any() else "one from the data"
        yield (
            f"The learner {name} needs an order of the variables, and takes {source}: "
            f"{' < '.join(order)}."
        )


def alternatives_of(
    report: LearnerReport, space: ModelSpace, names: Sequence[str]
) -> Alternatives | None:
    """The likeliest networks that obey the statements, if the learner keeps alternatives."""
    if not report.parent_sets:
        return None
    combined = CombinedNetwork(tuple(map(dict, report.parent_sets)))
    candidates = islice(combined.networks(), _CANDIDATES)
    obedient = (each for each in candidates if space.contains(each[0].widened(space.size)))
    networks = tuple(
        (tuple((names[a], names[b]) for a, b in dag.arcs), posterior)
        for dag, posterior in islice(obedient, _NETWORKS)
    )
    arcs = sorted(combined.arc_posteriors().items(), key=lambda item: -round(item[1], 9))
    return Alternatives(networks, {(names[a], names[b]): share for (a, b), share in arcs})
