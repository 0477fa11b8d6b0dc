"""Buntine's combined network: every choice of one alive parent set for each variable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from math import prod

import numpy as np

from bandoler_gui.graphs.dag import Arc, Dag, Parents
from bandoler_gui.scores.scorer import first_best


@dataclass(frozen=True)
class CombinedNetwork:
    """A set of alternative networks, held as each variable's likely parent sets."""

    # For each variable, the logarithm of each alive set's posterior, up to a constant.
    posteriors: tuple[Mapping[Parents, float], ...]

    @property
    def best(self) -> Dag:
        return Dag(tuple(map(best_set, self.posteriors)))

    def arc_posteriors(self) -> dict[Arc, float]:
        """For each arc, the share of its child's alive sets that have it."""
        found: dict[Arc, float] = defaultdict(float)
        for child, shares in enumerate(self._shares):
            for parents, share in shares:
                for parent in parents:
                    found[parent, child] = min(found[parent, child] + share, 1.0)
        return dict(found)

    def networks(self) -> Iterator[tuple[Dag, float]]:
        """Each alternative network with its posterior among them, the likeliest first."""
        shares = self._shares
        # A choice gives each variable's rank. Raising ranks from left to right meets each once.
        waiting = [(-prod(sets[0][1] for sets in shares), (0,) * len(shares), 0)]
        while waiting:
            minus, ranks, last = heappop(waiting)
            yield Dag(tuple(shares[child][rank][0] for child, rank in enumerate(ranks))), -minus
            for child in range(last, len(shares)):
                if (rank := ranks[child] + 1) < len(shares[child]) and shares[child][rank][1]:
                    ratio = shares[child][rank][1] / shares[child][rank - 1][1]
                    raised = (*ranks[:child], rank, *ranks[child + 1 :])
                    heappush(waiting, (minus * ratio, raised, child))

    @cached_property
    def _shares(self) -> list[list[tuple[Parents, float]]]:
        ranked = []
        for sets in self.posteriors:
            logs = np.array(list(sets.values()))
            shares = zip(sets, np.exp(logs - np.logaddexp.reduce(logs)).tolist(), strict=True)
            ranked.append(sorted(shares, key=lambda item: -round(item[1], 9)))
        return ranked


def best_set(posteriors: Mapping[Parents, float]) -> Parents:
    """The parent set of highest posterior; among equals, the one that was found first."""
    return list(posteriors)[first_best(np.array(list(posteriors.values())))]
