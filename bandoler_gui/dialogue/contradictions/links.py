"""Tests whether two variables are directly linked: whether no set of others separates them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from bandoler_gui.dialogue.independence_test import CiTestResult, deviations_of
from bandoler_gui.dialogue.regression_test import REGRESSION
from bandoler_gui.graphs.dag import Arc, Dag, Parents
from bandoler_gui.graphs.reachability import ancestor_sets
from bandoler_gui.graphs.separators import minimal_separator, observed_separator
from bandoler_gui.support.arrays import Flags
from bandoler_gui.support.workers import PollCancel

# A weak link, in nats a row: a correlation of 0.1.
WEAK = 0.005
# The standard deviations at which a link counts as shown.
LINK_SHOWN = deviations_of(0.01)
# Further conditions cost a test power, so its deviations count this many times over.
_ELSEWHERE = 1.5
# A link that shows only among all the child's parents had a second chance to, and counts for less.
_SECOND_CHANCE = 0.8
# A link is not called absent while it shows this many deviations among the child's parents.
_DOUBT = 3.0
# A censored cause may leave up to this share of the information that it passes on.
_REMNANT = 1 / 3


class Evidence(NamedTuple):
    """The standard deviations by which something is established, and the test that shows it."""

    deviations: float
    test: CiTestResult


_deviations = attrgetter("deviations")


class Separators:
    """The sets by which one network would separate its pairs, if they had no link."""

    def __init__(self, dag: Dag) -> None:
        self.dag = dag
        self._fewest: dict[Arc, Parents] = {}

    def in_order(self, pair: Arc) -> Arc:
        return pair if self._place[pair[0]] < self._place[pair[1]] else pair[::-1]

    def fewest(self, pair: Arc) -> Parents:
        """As few of the second's parents as will do. It must not be an ancestor of the first."""
        if pair not in self._fewest:
            self._fewest[pair] = minimal_separator(self.dag, pair)
        return self._fewest[pair]

    def leads(self, start: int, end: int) -> bool:
        return bool(self._ancestors[end] >> start & 1)

    def neighbours(self, variable: int) -> set[int]:
        return {*self.dag.parents[variable], *self.dag.children[variable]}

    @cached_property
    def _place(self) -> dict[int, int]:
        return {variable: place for place, variable in enumerate(self.dag.topological_order())}

    @cached_property
    def _ancestors(self) -> list[int]:
        return ancestor_sets(self.dag)


class CachedTests:
    """An independence test that remembers its results."""

    def __init__(
        self, test: Callable[[Arc, Parents], CiTestResult], poll_cancel: PollCancel
    ) -> None:
        self._test, self._poll_cancel = test, poll_cancel
        self._results: dict[tuple[Arc, Parents], CiTestResult] = {}

    def __call__(self, pair: Arc, given: Iterable[int]) -> CiTestResult:
        """The pair's test, given those of these variables that are not its own."""
        key = pair, tuple(sorted(set(given).difference(pair)))
        if key not in self._results:
            self._poll_cancel()
            self._results[key] = self._test(*key)
        return self._results[key]


@dataclass(frozen=True)
class LinkTester:
    """Tests of links, given the sets that the data's own network and the shown one propose."""

    test: CachedTests
    free: Separators
    shown: Separators
    # `never_leads[a, b]`: the statements rule out any path from a to b. What leads to neither of a
    # pair is not needed to separate it.
    never_leads: Flags | None = None
    # The shown network with a variable for each stated hidden cause, if there are any.
    with_latents: Dag | None = None
    # The numbers with a spike, such as many zeros, which may hide the value that really acts.
    censored: frozenset[int] = frozenset()

    def presence(self, pair: Arc) -> Evidence:
        """The evidence of a link under the likeliest conditions: the shown ones, if it is shown."""
        return self._presence(self.shown if self.shown.dag.adjacent(*pair) else self.free, pair)

    def challenged(self, pair: Arc) -> Evidence:
        """An intersection-union test: the link must show under every set that might explain it.

        Its test is the one that leaves the link in doubt, if any does.
        """
        likeliest = self.presence(pair)
        both = [self._presence(network, pair) for network in (self.free, self.shown)]

        def rival(deviations: float, test: CiTestResult) -> Evidence:
            has_others = not set(test.given) <= set(likeliest.test.given)
            return Evidence(deviations * (_ELSEWHERE if has_others else 1.0), test)

        # Where the data's network has no link, either may have missed what explains the pair.
        rivals = [rival(*each) if self.free.dag.adjacent(*pair) else each for each in both]
        for given in self._variations(pair, max(both, key=_deviations).test.given):
            if (test := self._either_way(self.free.in_order(pair), given)).dof:
                rivals.append(rival(test.presence, test))
        rivals += (Evidence(0.0, test) for _, test in both if self._may_be_leak(test))
        if self.with_latents is not None and not self.shown.dag.adjacent(*pair):
            found = observed_separator(self.with_latents, pair, len(self.shown.dag))
            # Beside a hidden cause, as with an instrument, nothing may separate an unlinked pair.
            test = likeliest.test if found is None else self.test(pair, found)
            rivals.append(Evidence(0.0 if found is None else test.presence, test))
        weakest = min(rivals, key=_deviations)
        in_doubt = weakest.deviations < LINK_SHOWN
        return weakest if in_doubt else Evidence(weakest.deviations, likeliest.test)

    def absence(self, pair: Arc, information: float = WEAK) -> Evidence:
        """The evidence that the link has fewer nats a row than this.

        It must also be less than weak in just the rows that could have shown it.
        """
        early, late = pair = self.free.in_order(pair)
        ways = [pair] if self.free.leads(early, late) else [pair, (late, early)]
        tests = (self.test(way, self._possible(way, self.free.fewest(way))) for way in ways)
        bounds = (
            Evidence(each.below(min(information, WEAK * each.informative)), each) for each in tests
        )
        return max(bounds, key=_deviations)

    def is_in_doubt(self, pair: Arc) -> bool:
        """Whether a link shows among the other causes that either network gives its ends."""
        for network in (self.free, self.shown):
            way = network.in_order(pair)
            others = (v for v in self.free.dag.parents[way[1]] if not network.leads(way[1], v))
            if self.test(way, {*network.dag.parents[way[1]], *others}).presence > _DOUBT:
                return True
        return False

    def _presence(self, network: Separators, pair: Arc) -> Evidence:
        pair = network.in_order(pair)
        sets = network.fewest(pair), network.dag.parents[pair[1]]
        sharp, full = (self._either_way(pair, self._possible(pair, given)) for given in sets)
        first = min(sharp.presence, _ELSEWHERE * full.presence) if full.dof else sharp.presence
        # Some causes act only together with the child's other parents.
        second = _SECOND_CHANCE * full.presence
        return Evidence(first, sharp) if first >= second else Evidence(second, full)

    def _either_way(self, pair: Arc, given: set[int]) -> CiTestResult:
        """A curve may show only one way round, and the data's network knows which."""
        test, (first, second) = self.test(pair, given), pair
        if test.method != REGRESSION or second not in self.free.dag.parents[first]:
            return test
        return max(test, self.test((second, first), given), key=lambda each: each.presence)

    def _may_be_leak(self, test: CiTestResult) -> bool:
        """Whether it shows only a remnant of what a censored condition explains."""
        return test.pair is not None and any(
            test.information < _REMNANT * self.test(test.pair, set(test.given) - {each}).information
            for each in self.censored.intersection(test.given)
        )

    def _variations(self, pair: Arc, given: Parents) -> Iterator[set[int]]:
        """Either network may have turned an arc, or missed one."""
        first, second = (self.free.neighbours(v) | self.shown.neighbours(v) for v in pair)
        for other in self._possible(pair, first & second):
            yield set(given) ^ {other}
        for end in pair:
            yield set(given) | self._possible(pair, self.free.dag.parents[end])

    def _possible(self, pair: Arc, variables: Iterable[int]) -> set[int]:
        if (never := self.never_leads) is None:
            return set(variables)
        return {v for v in variables if not (never[v, pair[0]] and never[v, pair[1]])}
