"""What is known of each variable in some rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.support.arrays import Codes, Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Findings:
    """The known cells of some rows. Each array is indexed `[variable, row]`."""

    codes: Codes
    # The values (see `Terms`). NaN where a cell is unknown, or only a number's bin is known.
    values: Floats
    unknown: Flags
    # A cell that was set by intervention says nothing about its causes.
    was_set: Flags

    @classmethod
    def of_case(cls, variables: int, known: Mapping[int, tuple[int, float]]) -> Self:
        """One row, from the state and the value of each observed variable."""
        codes, values = np.zeros((variables, 1), np.uint8), np.full((variables, 1), np.nan)
        unknown = np.ones((variables, 1), np.bool_)
        for variable, (state, value) in known.items():
            codes[variable], values[variable], unknown[variable] = state, value, False
        return cls(codes, values, unknown, np.zeros_like(unknown))

    @classmethod
    def of_rows(
        cls,
        terms: Sequence[Terms],
        codes: Codes,
        measurements: Mapping[int, Floats],
        unknown: Flags,
        was_set: Flags,
    ) -> Self:
        """Encoded rows. A number that comes without its measurement gets its bin's mean score."""
        codes = codes * ~unknown
        values = [own.values(codes[v], measurements.get(v)) for v, own in enumerate(terms)]
        return cls(codes, np.where(unknown, np.nan, values), unknown, was_set & ~unknown)

    def __len__(self) -> int:
        return int(self.codes.shape[1])

    @property
    def open(self) -> Flags:
        """The cells whose values have to be drawn."""
        return np.isnan(self.values)

    def picked(self, rows: Ints | slice) -> "Findings":
        arrays = (self.codes, self.values, self.unknown, self.was_set)
        return Findings(*(array[:, rows] for array in arrays))  # type: ignore[arg-type]

    def above_evidence(self, dag: Dag, also: int | None = None) -> Flags:
        """The observed cells, those of the variable `also`, and the open cells that cause them."""
        above, is_open = ~(self.unknown | self.was_set), self.open
        if also is not None:
            above[also] = True
        for child in reversed(dag.topological_order()):
            for parent in dag.parents[child]:
                above[parent] |= above[child] & is_open[parent]
        return above

    def bearing_on(self, dag: Dag, target: int) -> "Findings":
        """The findings without the target's, and with every family that is beside the point cut.

        A family counts if the target reaches it through open cells. The child of any other is
        taken as set, so that it is neither drawn nor weighed.
        """
        values, unknown, was_set = self.values.copy(), self.unknown.copy(), self.was_set.copy()
        values[target], unknown[target], was_set[target] = np.nan, True, False
        own = Findings(self.codes, values, unknown, was_set)
        relevant, is_open = own.above_evidence(dag, target), own.open
        reached, counts = np.zeros_like(unknown), np.zeros_like(unknown)
        reached[target], before = True, -1
        while before < (before := int(reached.sum())):
            for child, parents in dag.families:
                members = [child, *parents]
                counts[child] = relevant[child] & reached[members].any(axis=0)
                reached[members] |= is_open[members] & counts[child]
        values[is_open & ~reached] = 0.0
        return replace(own, codes=self.codes * ~unknown, unknown=unknown & reached, was_set=~counts)
