"""The learners by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.sources import Sources
from bandoler_gui.learners.hill_climbing import HillClimbing
from bandoler_gui.learners.lattice import Lattice
from bandoler_gui.learners.learner import Learner
from bandoler_gui.learners.path_keeper import PathKeeper
from bandoler_gui.scores.scorer import Scorer


@dataclass(frozen=True)
class LearnerKind:
    local: Callable[[Scorer], Learner]
    # The fields of the operators and the strategy that mean something to it.
    uses: frozenset[str]

    def make(self, scorer: Scorer) -> Learner:
        return PathKeeper(self.local(scorer), scorer)

    def unused(self, biases: Biases) -> Sources:
        """The statements about the search that this learner has no use for."""
        sources = {**biases.operators.sources, **biases.strategy.sources}
        used = {text for name in self.uses & set(sources) for text in sources[name]}
        return tuple(text for texts in sources.values() for text in texts if text not in used)


LEARNERS: Mapping[str, LearnerKind] = {
    "lattice": LearnerKind(
        Lattice, frozenset({"move", "kick", "move_step", "kick_step", "effort", "beam", "guess"})
    ),
    "hc": LearnerKind(
        HillClimbing, frozenset({"add", "delete", "reverse", "arc_step", "beam", "guess"})
    ),
}
