"""The learners by name."""

from collections.abc import Callable, Mapping

from bandoler_gui.learners.hill_climbing import HillClimbing
from bandoler_gui.learners.lattice import Lattice
from bandoler_gui.learners.learner import Learner
from bandoler_gui.scores.scorer import Scorer

LEARNERS: Mapping[str, Callable[[Scorer], Learner]] = {"lattice": Lattice, "hc": HillClimbing}
