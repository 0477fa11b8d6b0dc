"""The noisy-MAX, and its binary case the noisy-OR: a large table from a few probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Self

import numpy as np

from bandoler_gui.support.arrays import Floats, Ints

# A probability for each of the child's states.
Line = tuple[float, ...]
_ROUNDING = 1e-12


@dataclass(frozen=True)
class NoisyMax:
    """A family in which each parent, and a leak, brings about a state; the highest of them wins.

    The lines are "net" parameters (Díez's): what a parent does alone, without the leak. A state of
    a parent is "off" if its line is certain of the child's lowest state.
    """

    # What the causes outside the model bring about.
    leak: Line
    # By parent, a line for each of its states.
    causes: Mapping[str, tuple[Line, ...]] = field(hash=False)
    # The numbers of the child's states, from the lowest (absent) to the highest.
    order: tuple[int, ...]

    @classmethod
    def noisy_or(
        cls, strengths: Mapping[str, Sequence[float]], leak: float = 0.0, present: int = 0
    ) -> Self:
        """The noisy-OR in which each state of each parent makes the child present with this chance.

        `present` is the number of that state of the child, 0 or 1.
        """

        def line(chance: float) -> Line:
            return (1 - chance, chance) if present else (chance, 1 - chance)

        causes = {parent: tuple(map(line, chances)) for parent, chances in strengths.items()}
        return cls(line(leak), causes, (1 - present, present))

    @property
    def off(self) -> Line:
        """The line of a state that has no effect."""
        return tuple(float(state == self.order[0]) for state in range(len(self.order)))

    @property
    def cells(self) -> int:
        """The size of its table."""
        return prod(map(len, self.causes.values())) * len(self.leak)

    def on(self, parents: Iterable[str]) -> Self:
        """The same family, with its parents in this order."""
        return replace(self, causes={parent: self.causes[parent] for parent in parents})

    def table(self) -> Floats:
        """The whole CPT, with an axis for each of `causes` and then one for the child."""
        at_most = self._at_most(self.leak)
        for lines in self.causes.values():
            at_most = at_most[..., np.newaxis, :] * self._at_most(lines)
        return self._chances(at_most)

    def lines_at(self, states: Iterable[Ints]) -> Floats:
        """The CPT's lines for these states of the parents, with an array of them for each."""
        at_most = self._at_most(self.leak)
        for lines, own in zip(self.causes.values(), states, strict=True):
            at_most = at_most * self._at_most(lines)[own]
        return self._chances(at_most)

    def without(self, parent: str, weights: Floats) -> Self:
        """The family averaged over a parent's states by these weights. Its part joins the leak."""
        at_most = self._at_most(self.leak) * (weights @ self._at_most(self.causes[parent]))
        causes = {other: lines for other, lines in self.causes.items() if other != parent}
        return replace(self, leak=tuple(self._chances(at_most).tolist()), causes=causes)

    def with_off_states(self) -> Self:
        """The same table, with an off state for each parent that can be given one.

        What a parent brings about even in its weakest state moves into the leak. In a noisy-OR
        that is always possible.
        """
        found = self
        for parent, lines in self.causes.items():
            if self.off in lines:
                continue
            at_most = self._at_most(lines)
            place = int(at_most.sum(axis=1).argmax())
            weakest = at_most[place]
            rest = np.divide(at_most, weakest, out=np.zeros_like(at_most), where=weakest > 0)
            rest[place] = 1.0
            is_exact = np.allclose(rest * weakest, at_most, rtol=0, atol=_ROUNDING)
            if is_exact and (np.diff(rest) > -_ROUNDING).all():
                leak = found.without(parent, np.eye(len(lines))[place]).leak
                causes = {**found.causes, parent: lines_of(self._chances(rest))}
                found = replace(found, leak=leak, causes=causes)
        return found

    def _at_most(self, lines: Line | tuple[Line, ...]) -> Floats:
        """The cumulative probabilities, from the lowest state up."""
        return np.array(lines, np.float64)[..., list(self.order)].cumsum(axis=-1)

    def _chances(self, at_most: Floats) -> Floats:
        ranked = np.diff(at_most, axis=-1, prepend=0.0).clip(0, 1)
        return ranked.take(np.argsort(self.order), axis=-1)


def lines_of(table: Floats) -> tuple[Line, ...]:
    """A table's lines, as plain values."""
    return tuple(map(tuple, table.reshape(-1, table.shape[-1]).tolist()))
