"""What a file says of each variable, in the same terms whatever its format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bandoler_gui.formats.common.identifiers import Originals
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.variable import as_number
from bandoler_gui.support.arrays import Point


@dataclass(frozen=True)
class Declaration:
    """A variable under the identifiers that the file uses."""

    line: int
    name: str
    states: tuple[str, ...]
    position: Point | None = None
    # As the format's own fields give it. Its details are not yet stamped.
    annotation: Annotation = field(default_factory=Annotation)
    originals: Originals = field(default_factory=Originals)
    # For formats that count the states as well as listing them.
    state_count: int | None = None
    # "chance"; or in an influence diagram, "decision" or "utility".
    kind: str = "chance"
    # If its states are the bins of a number, the bounds between them.
    cuts: Sequence[str | float] = ()

    def checked_cuts(self, states: int) -> tuple[float, ...] | None:
        """Its cuts, if they are rising numbers that fit so many states."""
        given = self.cuts or self.originals.cuts
        cuts = tuple(number for cut in given if (number := as_number(cut)) is not None)
        return (
            cuts
            if 0 < len(given) == len(cuts) < states and cuts == tuple(sorted({*cuts}))
            else None
        )


@dataclass(frozen=True)
class Definition:
    """A variable's parents, and its noisy-MAX or a function that fills its CPT.

    The function is called only once the CPT's size has been checked.
    """

    line: int
    child: str
    parents: tuple[str, ...]
    fill: Callable[[TableDraft], None] | NoisyMax


def fill_evenly(table: TableDraft) -> None:
    """Makes the states equally likely in every row."""
    table.set_missing(np.full(table.states, 1 / table.states), table.line)
