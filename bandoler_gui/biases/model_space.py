"""The bias on which networks may be considered at all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from bandoler_gui.biases.data_filter import Sources
from bandoler_gui.network.arrays import Flags, Ints
from bandoler_gui.network.dag import Arc, Dag, Parents
from bandoler_gui.network.reachability import common_order, transitive_closure

Tiers = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ModelSpace:
    """The networks over `size` variables that obey every rule here.

    Orders speak of one timeline: the arcs and all the orders must fit a single sequence.
    """

    size: int
    required: Mapping[Arc, Sources] = field(default_factory=dict)
    # Pairs, lower number first, that need an arc in one direction or the other.
    linked: Mapping[Arc, Sources] = field(default_factory=dict)
    forbidden: Mapping[Arc, Sources] = field(default_factory=dict)
    orders: Mapping[Tiers, Sources] = field(default_factory=dict)
    isolated: Mapping[int, Sources] = field(default_factory=dict)
    max_parents: int = 8

    @cached_property
    def required_parents(self) -> tuple[Parents, ...]:
        return Dag.from_arcs(self.size, self.required).parents

    @cached_property
    def partners(self) -> tuple[Parents, ...]:
        """For each variable, those that it must be linked with, either way."""
        both_ways = [*self.linked, *((second, first) for first, second in self.linked)]
        return Dag.from_arcs(self.size, both_ways).parents

    @cached_property
    def precedes(self) -> Flags:
        """`precedes[a, b]`: a comes before b in every sequence, by orders and required arcs."""
        direct = self.is_required.T.copy()
        for tiers in self.orders:
            for earlier, later in pairwise(tiers):
                direct[np.ix_(earlier, later)] = True
        return transitive_closure(direct)

    @cached_property
    def allowed(self) -> Flags:
        """`allowed[child, parent]`: no rule bans that arc outright."""
        allowed = ~self.precedes
        np.fill_diagonal(allowed, False)
        for parent, child in self.forbidden:
            allowed[child, parent] = False
        allowed[list(self.isolated), :] = False
        allowed[:, list(self.isolated)] = False
        return allowed

    @cached_property
    def is_required(self) -> Flags:
        """`is_required[child, parent]`: that arc is required."""
        required = np.zeros((self.size, self.size), np.bool_)
        for parent, child in self.required:
            required[child, parent] = True
        return required

    @cached_property
    def parent_limits(self) -> Ints:
        """The most parents that each variable may have. What the expert requires always fits."""
        needed = [len(a + b) for a, b in zip(self.required_parents, self.partners, strict=True)]
        return np.maximum(self.max_parents, np.array(needed, np.int64))

    def contains(self, dag: Dag) -> bool:
        """Whether an acyclic graph obeys every rule."""
        restricted = self.forbidden or self.isolated or self.orders
        return (
            (not restricted or all(self.allowed[child, parent] for parent, child in dag.arcs))
            and all(parent in dag.parents[child] for parent, child in self.required)
            and all(dag.adjacent(*pair) for pair in self.linked)
            and bool((self.parent_limits >= list(map(len, dag.parents))).all())
            and not (self.orders and common_order(self.precedes, dag) is None)
        )

    def fit_order(self, wanted: tuple[int, ...]) -> tuple[int, ...]:
        """A sequence that obeys `precedes`: as wanted, but a variable waits for its forerunners."""
        if not (self.required or self.orders):
            return wanted
        waiting_for = self.precedes.sum(axis=0)
        pending, order = np.array(wanted), []
        while len(pending):
            first = int(np.argmax(waiting_for[pending] == 0))
            order.append(int(pending[first]))
            waiting_for = waiting_for - self.precedes[pending[first]]
            pending = np.delete(pending, first)
        return tuple(order)

    def sparsest(self, order: tuple[int, ...]) -> Dag:
        """The network of only what is required, with links directed along a fitting order."""
        place = {variable: index for index, variable in enumerate(order)}
        links = [(a, b) if place[a] < place[b] else (b, a) for a, b in self.linked]
        return Dag.from_arcs(self.size, [*self.required, *links])

    @cached_property
    def starting_order(self) -> tuple[int, ...]:
        """A fitting order with much-linked variables first, which keeps their tables small."""
        return self.fit_order(tuple(sorted(range(self.size), key=lambda v: -len(self.partners[v]))))
