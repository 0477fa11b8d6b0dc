"""The counts of the rows that the expert's probabilities stand for."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bandoler_gui.biases.score_bias import PseudoCounts
from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.graphs.dag import Family
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.inference.variable_elimination import joint_distribution
from bandoler_gui.support.arrays import Floats, Ints

# Many light rows stand for each pseudo-count, so that the sample's accidents count for little.
_DRAWS_A_ROW = 16
_FEWEST_DRAWS, _MOST_DRAWS = 1024, 200_000


class PriorCounts:
    """Dirichlet pseudo-counts from the expert's probabilities.

    The search counts a sample, as it counts real rows. The shown probabilities are exact.
    """

    def __init__(self, pseudo_counts: Sequence[PseudoCounts], sizes: Ints) -> None:
        self._pseudo_counts, self._sizes = pseudo_counts, sizes
        self.rows = sum(part.rows for part in pseudo_counts)
        self.key = (tuple(part.key for part in pseudo_counts), tuple(sizes.tolist()))
        self._exact: dict[Family, Floats] = {}

    @cached_property
    def sampled(self) -> Counts:
        counts = Counts(self._sizes.tolist())
        for part in self._pseudo_counts:
            counts.append(self._draw(part))
        return counts

    def table(self, family: Family) -> Floats:
        """One family's counts, with an axis for each parent and then one for the child."""
        if family not in self._exact:
            members = [*family[1], family[0]]
            parts = [self._share(p, members) for p in self._pseudo_counts if family[0] in p.counted]
            found = [part for part in parts if part is not None]
            empty = np.zeros(self._sizes[members])
            is_exact = len(found) == len(parts)
            self._exact[family] = sum(found, empty) if is_exact else self.sampled.table(family)
        return self._exact[family]

    def _share(self, part: PseudoCounts, members: list[int]) -> Floats | None:
        inside = [part.variables.index(member) for member in members if member in part.variables]
        if (table := joint_distribution(part.network, inside, 4 * MAX_REQUIRED_CELLS)) is None:
            return None
        outside = [axis for axis, member in enumerate(members) if member not in part.variables]
        spread = part.rows / self._sizes[members][outside].prod()
        return np.expand_dims(table, outside) * float(spread)

    def _draw(self, part: PseudoCounts) -> Block:
        draws = int(np.clip(_DRAWS_A_ROW * part.rows, _FEWEST_DRAWS, _MOST_DRAWS))
        random = np.random.default_rng(part.variables)
        codes = np.array([random.integers(n, size=draws, dtype=np.uint8) for n in self._sizes])
        codes[list(part.variables)] = sample(part.network, draws, random)
        family_mask = np.ones(codes.shape, np.bool_)
        family_mask[list(part.counted)] = False
        return Block(codes, family_mask=family_mask, weight=part.rows / draws)
