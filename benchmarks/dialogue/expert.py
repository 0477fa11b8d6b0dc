"""A simulated expert, who knows the true network and can be made to err."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import networkx as nx
import numpy as np

from bandoler_gui.knowledge.statements import (
    Extent,
    Forbid,
    Order,
    Relation,
    Require,
    Statement,
    Structure,
)
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.mutual_information import parent_information
from benchmarks import judge
from benchmarks.cases import Case

NETWORKS = ("child", "insurance", "alarm", "hepar2")
# A true arc that carries fewer nats a row than this is reported apart.
WEAK = 0.001
_Item = TypeVar("_Item")


class Expert:
    def __init__(self, case: Case, seed: int) -> None:
        self._case, self.random = case, np.random.default_rng(seed)
        self.truth = nx.DiGraph(case.true_arcs)
        self.truth.add_nodes_from(case.table.schema.names)
        self.arcs = sorted(self.truth.edges)
        self._apart = sorted(map(sorted, nx.non_edges(self.truth.to_undirected())))
        self._leads = nx.transitive_closure_dag(self.truth)
        self.true_kinds: dict[str, Callable[[], Statement]] = {
            "required": lambda: Require(*self.pick(self.arcs)),
            "forbidden": self._ban,
            "order": self._order,
        }
        self.wrong_kinds: dict[str, Callable[[], Statement]] = {
            "invented arc": self._invention,
            "denied link": lambda: Forbid(*self.pick(self.arcs), Relation.LINK),
            "reversed compelled arc": lambda: Require(*self.pick(self._compelled)[::-1]),
        }

    def pick(self, items: list[_Item]) -> _Item:
        return items[self.random.integers(len(items))]

    def any_truths(self, count: int) -> dict[Statement, str]:
        """Different true statements, each with its kind."""
        said: dict[Statement, str] = {}
        while len(said) < count:
            kind = self.pick(list(self.true_kinds))
            said[self.true_kinds[kind]()] = kind
        return said

    def whole_structure(self) -> Statement:
        return Structure(Extent.EXACTLY, tuple(self.arcs), lone=tuple(nx.isolates(self.truth)))

    def strength(self, arc: tuple[str, str]) -> float:
        """A true arc's nats a row. A synthetic world has no tables, and all its arcs are strong."""
        return self._strengths.get(frozenset(arc), np.inf)

    def is_about_weak_arc(self, statement: Statement) -> bool:
        is_of_pair = not isinstance(statement, Order)
        return is_of_pair and self.strength((statement.first, statement.second)) < WEAK

    def answer(self, first: str, second: str, reliability: float) -> str:
        """Of "forward", "backward" and "neither"."""
        links = {"forward": (first, second), "backward": (second, first)}
        right = next((kind for kind, arc in links.items() if arc in self.truth.edges), "neither")
        wrong = [kind for kind in (*links, "neither") if kind != right]
        return right if self.random.random() < reliability else self.pick(wrong)

    def _ban(self) -> Statement:
        """Half deny a link that is not there, and half the reverse of a true arc."""
        if self.random.random() < 0.5:
            return Forbid(*self.pick(self._apart), Relation.LINK)
        return Forbid(*self.pick(self.arcs)[::-1])

    def _order(self) -> Statement:
        """Half put a variable before one of its effects, and half make three tiers of six."""
        if self.random.random() < 0.5:
            early, late = self.pick(sorted(self._leads.edges))
            return Order(((early,), (late,)), fact=False)
        order = self._timeline
        chosen = [order[i] for i in sorted(self.random.permutation(len(order))[:6])]
        return Order((tuple(chosen[:2]), tuple(chosen[2:4]), tuple(chosen[4:])), fact=False)

    def _invention(self) -> Statement:
        first, second = self.random.permutation(self.pick(self._apart)).tolist()
        is_cycle = self._leads.has_edge(second, first)
        return Require(second, first) if is_cycle else Require(first, second)

    @cached_property
    def _timeline(self) -> list[str]:
        """One for all its orders, which would otherwise clash."""
        rank = {name: self.random.random() for name in sorted(self.truth)}
        return list(nx.lexicographical_topological_sort(self.truth, key=rank.get))

    @cached_property
    def _compelled(self) -> list[tuple[str, str]]:
        heads = judge.equivalence_class(self.arcs)
        return [arc for arc in self.arcs if heads[frozenset(arc)]]

    @cached_property
    def _strengths(self) -> dict[frozenset[str], float]:
        """Nats a row, given the child's other parents, under the true probabilities."""
        if (network := self._case.network) is None:
            return {}
        codes, found = sample(network, 200_000, 0), {}
        for (child, parents), table in zip(network.dag.families, network.tables, strict=True):
            seen = np.zeros(table.shape[:-1])
            np.add.at(seen, tuple(codes[list(parents)]), 1)
            for axis, parent in enumerate(parents):
                strength = parent_information(seen[..., None] * table, axis)
                found[frozenset((network.names[parent], network.names[child]))] = strength
        return found
