"""The learners by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import Limit, ModelSpace
from bandoler_gui.biases.sources import Sources
from bandoler_gui.learners.ancestral import AncestralConstraints
from bandoler_gui.learners.base.descriptions import Values
from bandoler_gui.learners.base.learner import Learner
from bandoler_gui.learners.hill_climbing.hill_climbing import HillClimbing
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.learners.papers.batch_climbing import AlgorithmB, FgNaive
from bandoler_gui.learners.papers.buntine import Buntine
from bandoler_gui.learners.papers.chow_liu import ChowLiu
from bandoler_gui.learners.papers.fg_frontier import FgFrontier
from bandoler_gui.learners.papers.fg_map import FgMap
from bandoler_gui.learners.papers.incremental_climbing import IncrementalB, IncrementalFg
from bandoler_gui.learners.papers.k2 import K2
from bandoler_gui.learners.papers.kutato import Kutato
from bandoler_gui.learners.papers.lam_bacchus import LamBacchus
from bandoler_gui.learners.papers.refine import Refine
from bandoler_gui.scores.scorer import Scorer

_CLIMBING = frozenset({"add", "delete", "reverse", "guess"})
_GUESS = frozenset({"guess"})


@dataclass(frozen=True)
class LearnerKind:
    """A learner's entry in the catalogue: how it is made, and what it needs and uses."""

    # Makes the bare learner, from a `TableScorer` if its description says `needs_tables`.
    local: Callable[[Any, Values], Learner]
    # The fields of the operators and the strategy that mean something to it.
    uses: frozenset[str] = frozenset()
    # Whether the study's score may improve on what it finds. A paper's learner is shown as it is.
    is_polished: bool = False
    # The most parents that it gives a variable, if it has a limit of its own.
    most_parents: Callable[[Values], int] | None = None

    def make(self, scorer: Scorer, values: Values) -> AncestralConstraints:
        """The learner, wrapped so that it obeys rules about whole paths."""
        return AncestralConstraints(self.local(scorer, values), scorer, polish=self.is_polished)

    def confine(self, space: ModelSpace, values: Values) -> ModelSpace:
        """The networks of the space that this learner can make."""
        if self.most_parents is None:
            return space
        limit = Limit(tuple(range(space.size)), self.most_parents(values))
        return replace(space, limits=(*space.limits, limit))

    def unused_statements(self, biases: Biases) -> Sources:
        """The statements about the search that this learner has no use for."""
        sources = {**biases.operators.sources, **biases.strategy.sources}
        used = {text for name in self.uses & set(sources) for text in sources[name]}
        stated = dict.fromkeys(text for texts in sources.values() for text in texts)
        return tuple(text for text in stated if text not in used)


def _plain(learner: Callable[[Any], Learner]) -> Callable[[Any, Values], Learner]:
    return lambda scorer, _: learner(scorer)


LEARNERS: Mapping[str, LearnerKind] = {
    "lattice": LearnerKind(
        _plain(Lattice),
        frozenset({"move", "kick", "move_step", "kick_step", "effort", "beam", "guess"}),
        is_polished=True,
    ),
    "hc": LearnerKind(_plain(HillClimbing), _CLIMBING | {"arc_step", "beam"}, is_polished=True),
    "chow-liu": LearnerKind(_plain(ChowLiu), most_parents=lambda _: 1),
    "kutato": LearnerKind(Kutato, _GUESS),
    "k2": LearnerKind(_plain(K2), _GUESS, most_parents=lambda values: int(values["u"])),
    "lam-bacchus": LearnerKind(LamBacchus),
    "refine": LearnerKind(Refine, _GUESS),
    "buntine": LearnerKind(Buntine, _GUESS),
    "fg-naive": LearnerKind(_plain(FgNaive), _CLIMBING),
    "fg-map": LearnerKind(FgMap, _CLIMBING),
    "fg-frontier": LearnerKind(FgFrontier, _CLIMBING | {"beam"}),
    "b": LearnerKind(_plain(AlgorithmB), _CLIMBING),
    "incremental-b": LearnerKind(IncrementalB, _CLIMBING),
    "incremental-fg": LearnerKind(IncrementalFg, _CLIMBING),
}
