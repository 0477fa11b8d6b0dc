"""A variable's probabilities as lines that each sum to 1: of a table, or of a noisy-MAX."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bandoler_gui.network.edits import SetNoisyMax, SetTable
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.phrases import listed

LEAK = "Other causes (leak)"


@dataclass(frozen=True, eq=False)
class Grid:
    """The lines of one variable, with a column for each of its states.

    A table has a line for each combination of the parents' states, the last parent's changing
    fastest. A noisy-MAX has one for each state of each parent, and then one for the leak.
    """

    variable: Variable
    parents: tuple[Variable, ...]
    chances: Floats
    noisy: NoisyMax | None = None
    # The figures are the user's model's, and not learned from rows.
    is_own: bool = False

    @classmethod
    def of(cls, network: Network, name: str, *, is_own: bool) -> Self | None:
        """A variable's grid. A regression that is too large for a table has none."""
        child = network.index(name)
        variable = network.variables[child]
        parents = tuple(network.variables[parent] for parent in network.dag.parents[child])
        if name in network.noisy and (is_own or child in network.large):
            noisy = network.noisy[name]
            lines = [line for parent in parents for line in noisy.causes[parent.name]]
            return cls(variable, parents, np.array([*lines, noisy.leak]), noisy, is_own)
        if child in network.large:
            return None
        chances = network.tables[child].reshape(-1, len(variable.states))
        return cls(variable, parents, chances, is_own=is_own)

    @property
    def headings(self) -> tuple[str, ...]:
        """The titles of the columns that say what a line is about."""
        return ("Cause",) if self.noisy else tuple(parent.name for parent in self.parents)

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many states each parent has."""
        return tuple(len(parent.states) for parent in self.parents)

    def labels(self, line: int) -> tuple[str, ...]:
        """What stands under the headings on a line."""
        case = self.case(line)
        if self.noisy:
            return (" = ".join(case[0]) if case else LEAK,)
        return tuple(state for _, state in case)

    def case(self, line: int) -> tuple[tuple[str, str], ...]:
        """The (parent, state) pairs under which a line holds. The leak has none."""
        if self.noisy:
            return self._causes[line : line + 1]
        places = zip(self.parents, np.unravel_index(line, self.sizes), strict=True)
        return tuple((parent.name, parent.states[place]) for parent, place in places)

    def condition(self, line: int) -> str:
        """A line's case in words, to follow others, as in " when Smoking is yes"."""
        given = listed([f"{name} is {state}" for name, state in self.case(line)])
        if self.noisy:
            return f" when {given} and no other cause acts" if given else " when no parent acts"
        return given and f" when {given}"

    def with_chances(self, chances: Floats) -> Self:
        if self.noisy is None:
            return replace(self, chances=chances)
        *parts, leak = map(lines_of, np.split(chances, np.cumsum(self.sizes, dtype=int)))
        causes = {parent.name: part for parent, part in zip(self.parents, parts, strict=True)}
        return replace(self, chances=chances, noisy=NoisyMax(leak[0], causes, self.noisy.order))

    def as_edit(self) -> SetTable | SetNoisyMax:
        """The edit that gives the model these figures."""
        name = self.variable.name
        return SetNoisyMax(name, self.noisy) if self.noisy else SetTable(name, self.chances)

    @cached_property
    def _causes(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent.name, state) for parent in self.parents for state in parent.states)
