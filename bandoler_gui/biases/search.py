"""The biases on how the model space is searched: the operators and the strategy."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bandoler_gui.biases.sources import Sources
from bandoler_gui.graphs.dag import Arc


@dataclass(frozen=True)
class Operators:
    """The steps that lead from one network to the next."""

    # Changes of one arc.
    add: bool = True
    delete: bool = True
    reverse: bool = True
    # How many of them may make one step, so that only their sum need gain.
    arc_step: int = 1
    # Changes of the order: moving one variable, and upsetting several.
    move: bool = True
    kick: bool = True
    # The most places that a move crosses, and the most variables that a kick carries.
    move_step: int | None = None
    kick_step: int | None = None
    # For each field that the expert has set.
    sources: Mapping[str, Sources] = field(default_factory=dict)


@dataclass(frozen=True)
class Strategy:
    """Where to start, and how hard to search."""

    # Scales the number of kicks.
    effort: float = 1.0
    # How many networks are pursued at once. None leaves it to the learner.
    beam: int | None = None
    # The arcs of a starting guess.
    guess: tuple[Arc, ...] = ()
    # For each field that the expert has set.
    sources: Mapping[str, Sources] = field(default_factory=dict)
