"""Tests which way a link points, from the independences round it.

In an unshielded triple a - b - c, the ends come together once b is known if b is their common
effect (a collider), and come apart if it is not. A direction against that needs two effects to
cancel. Meek's rules (1995) carry such evidence along the network.
"""

from collections.abc import Callable, Collection, Iterator, Set
from dataclasses import dataclass, field
from itertools import combinations
from math import exp, sqrt

from bandoler_gui.dialogue.contradictions.links import CachedTests, Separators
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.dialogue.regression_test import REGRESSION
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.support.arrays import Flags

# The chance, before any rows, that the ends of such a triple have a link of their own.
_SHIELDED = 0.03
# A link that would cancel with less chance than this is worth a search for a network without it.
_SUSPECT = 0.005


@dataclass(frozen=True)
class Triple:
    """The tests of an unshielded triple's ends, with and without its middle."""

    middle: int
    # The test in which the ends go together, and the one in which they should not.
    dependence: CiTestResult
    independence: CiTestResult

    def chance(self, checks: int = 1) -> float:
        """The probability of the pattern by luck at any of so many checks, or by cancellation."""
        dependence, independence = self.dependence, self.independence
        if not (dependence.presence and independence.dof and dependence.information):
            return 1.0
        # How much of the link may be left, by one standard deviation above what was seen.
        left = (independence.excess + sqrt(2 * independence.dof + 4 * independence.excess)) / (
            2 * independence.rows
        )
        kept = left / independence.informative / dependence.information
        # One slope can cancel by itself, where a table has several differences that all must.
        cancels = sqrt(kept) if independence.method == REGRESSION else kept
        return min(checks * dependence.p_value + _SHIELDED * cancels, 1.0) if kept < 1 else 1.0


@dataclass(frozen=True)
class Orientation:
    """The evidence that an arc, or a path, runs one way."""

    # Of seeing such evidence though it runs the other way, by a union bound over its steps.
    chance: float
    triples: tuple[Triple, ...] = ()
    # The stated directions that it takes for granted.
    assumed: tuple[Arc, ...] = ()
    # The log Bayes factor of the rows in which a variable was set by intervention.
    experiment: float = 0.0

    def __add__(self, other: "Orientation") -> "Orientation":
        return Orientation(
            self.chance + other.chance,
            self.triples + other.triples,
            self.assumed + other.assumed,
            self.experiment + other.experiment,
        )

    @property
    def nats(self) -> float:
        """Its weight, which grows with the rows."""
        return min((each.dependence.excess / 2 for each in self.triples), default=self.experiment)


def shields_a_triple(dag: Dag, allowed: Flags, test: CachedTests) -> bool:
    """Whether a triangle beside an arc that may not turn has a link that cancels.

    A network that is made to turn a compelled arc needs such a link. `allowed[child, parent]` says
    which arcs the statements allow.
    """
    bound = {end for arc in dag.arcs if not allowed[arc] for end in arc}
    for parent, child in dag.arcs:
        given = dag.parents[child]
        for third in (*given, *dag.children[child]):
            if dag.adjacent(parent, third) and not bound.isdisjoint((parent, child, third)):
                dependence, independence = (
                    test((parent, child), z) for z in (given, set(given) ^ {third})
                )
                if (
                    independence.is_quiet
                    and Triple(third, dependence, independence).chance() < _SUSPECT
                ):
                    return True
    return False


@dataclass(frozen=True)
class DirectionTester:
    """Finds the best evidence for the directions of the links in the data's network."""

    test: CachedTests
    free: Separators
    # The arcs that every network equivalent to it has.
    compelled: Set[Arc]
    # The pairs that the expert says are linked, either way round, and that so shield a triple.
    linked: Set[Arc]
    # The nats by which interventions favour an arc over its reverse.
    experiment: Callable[[Arc], float]
    # The search for evidence ends at a chance as small as this.
    enough: float
    checks: int = 1
    assumed: Collection[Arc] = ()
    _found: dict[Arc, Orientation | None] = field(default_factory=dict, init=False)

    def orientation(self, arc: Arc) -> Orientation | None:
        """The evidence for this direction, or None if no number of rows could show it."""
        if arc[::-1] in self.compelled or not (self.assumed or arc in self.compelled):
            return None
        if arc in self.assumed:
            return Orientation(0.0, assumed=(arc,))
        if arc not in self._found:
            best = self._found[arc] = None  # So that a chain of reasons cannot come round to it.
            for each in self._reasons(*arc):
                best = each if best is None or each.chance < best.chance else best
                if best.chance < self.enough:
                    break
            self._found[arc] = best
        return self._found[arc]

    def _reasons(self, tail: int, head: int) -> Iterator[Orientation]:
        parents = self.free.dag.parents
        if (nats := self.experiment((tail, head))) > 0:
            # Bins are a rough model of the rows, so the factor is tempered.
            yield Orientation(exp(-nats / 2), experiment=nats)
        for ends in combinations(parents[head] if tail in parents[head] else (), 2):
            # A common effect is a cause of neither end, nor of what lies between them.
            if tail in ends or self._is_chain(ends[0], tail, ends[1]):
                yield from self._triple(ends, head)
        for other in sorted(self.free.neighbours(tail) - {head}):
            if self._is_chain(other, tail, head):
                if (before := self.orientation((other, tail))) is not None:
                    yield from (before + each for each in self._triple((other, head), tail))
            elif other in self.free.neighbours(head):
                steps = self.orientation((tail, other)), self.orientation((other, head))
                if steps[0] is not None and steps[1] is not None:
                    yield steps[0] + steps[1]

    def _is_chain(self, first: int, middle: int, last: int) -> bool:
        """Whether the three are an unshielded triple, and not a collider."""
        dag = self.free.dag
        is_collider = first in dag.parents[middle] and last in dag.parents[middle]
        is_triple = dag.adjacent(first, middle) and dag.adjacent(middle, last)
        return is_triple and not is_collider and not dag.adjacent(first, last)

    def _triple(self, ends: Arc, middle: int) -> Iterator[Orientation]:
        if self.free.dag.adjacent(*ends) or ends in self.linked:
            return
        given = self.free.fewest(pair := self.free.in_order(ends))
        triple = Triple(middle, self.test(pair, set(given) ^ {middle}), self.test(pair, given))
        yield Orientation(triple.chance(self.checks), (triple,))
