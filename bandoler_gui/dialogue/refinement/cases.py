"""The rows on which a model is refined."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Self

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, missing_of, row_ids_of
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.support.arrays import Codes, Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Cases:
    """Weighted rows, indexed `[variable, row]`, with the variables in a model's order."""

    sizes: tuple[int, ...]
    codes: Codes
    # Gaps, and every cell of a latent variable.
    missing: Flags
    # Cells that do not count for the variable's own table, as when it was set by intervention.
    masked: Flags
    weights: Floats
    # Each row's place in its table, from 0.
    row_ids: Ints
    # For the binned variables that were read as numbers, those numbers, with NaN for a gap.
    numbers: Mapping[int, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, blocks: Iterable[Block], model: Factorisation) -> Self:
        """The rows of blocks whose first columns are the model's variables."""
        size = len(model.variables)
        parts = list(blocks) or [Block(np.zeros((size, 0), np.uint8))]
        missing = np.hstack([missing_of(part)[:size] for part in parts])
        return cls(
            model.sizes,
            np.hstack([part.codes[:size] for part in parts]) * ~missing,
            missing,
            np.hstack([family_mask_of(part)[:size] for part in parts]) & ~missing,
            np.repeat([float(part.weight) for part in parts], [len(part) for part in parts]),
            np.hstack([row_ids_of(part) for part in parts]),
            {
                v: np.hstack([part.measurements[v] for part in parts])
                for v in range(size)
                if all(v in part.measurements for part in parts)
            },
        )

    def __len__(self) -> int:
        return len(self.weights)

    def picked(self, rows: Ints) -> "Cases":
        cells = self.codes[:, rows], self.missing[:, rows], self.masked[:, rows]
        numbers = {variable: own[rows] for variable, own in self.numbers.items()}
        return Cases(self.sizes, *cells, self.weights[rows], self.row_ids[rows], numbers)

    def without(self, variables: Iterable[int]) -> "Cases":
        """The rows with these variables, which have no arcs, made constant and never counted."""
        gone = np.isin(np.arange(len(self.sizes)), list(variables))[:, None]
        codes, missing = self.codes * ~gone, self.missing & ~gone
        return replace(self, codes=codes, missing=missing, masked=self.masked | gone)

    def cells(self, members: Sequence[int]) -> Ints:
        """Each row's cell, in a flattened table with an axis for each member."""
        cells = np.zeros(len(self), np.int64)
        for member in members:
            cells = cells * self.sizes[member] + self.codes[member]
        return cells

    def table(self, members: Sequence[int], rows: Flags | bool = True) -> Floats:
        """The counts of the `rows` that count for the last member. Gaps must have been drawn."""
        shape = [self.sizes[member] for member in members]
        weights = self.weights * (rows & ~self.masked[members[-1]])
        counts = np.bincount(self.cells(members), weights, prod(shape))
        return counts.astype(np.float64).reshape(shape)
