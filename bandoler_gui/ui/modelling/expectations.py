"""Turns figures typed over a learned table into `expect` statements, one for each line."""

from collections.abc import Mapping
from dataclasses import replace
from math import fsum

from bandoler_gui.knowledge.compile.stages import is_staged
from bandoler_gui.knowledge.statements import Expect, Knowledge
from bandoler_gui.study.commands import Edit
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.modelling.lines import rebalanced, sums_to_one

# How many rows a new statement is worth, until the user says otherwise.
USUAL_WORTH = 50


class Expectations:
    """A maker of such statements, which remembers the cells that were typed for each."""

    def __init__(self) -> None:
        self._typed: dict[Expect, Mapping[int, float]] = {}

    def edit(
        self, grid: Grid, typed: Mapping[int, Mapping[int, float]], knowledge: Knowledge
    ) -> Edit:
        """The edit that states these lines, in place of earlier statements on the same ones."""
        added, removed = [], []
        for line, cells in typed.items():
            name, given = grid.variable.name, grid.case(line)
            earlier = [
                each
                for each in knowledge
                if isinstance(each, Expect) and each.enabled and not is_staged(each)
                if (each.variable, set(each.given)) == (name, set(given))
            ]
            start = earlier[-1] if earlier else Expect(name, (), USUAL_WORTH, given)
            added.append(self._restated(start, grid, line, cells))
            removed += earlier
        return Edit(tuple(added), tuple(removed))

    def _restated(self, start: Expect, grid: Grid, line: int, cells: Mapping[int, float]) -> Expect:
        states, total = grid.variable.states, fsum(cells.values())
        if (total > 1 or len(cells) == len(states)) and not sums_to_one(tuple(cells.values())):
            raise BandolerError(
                f"The chances of {grid.variable.name}{grid.condition(line)} would sum to "
                f"{total:.6g}, so nothing was stated. Type a percentage with its sign, as in 30%."
            )
        # Cells typed before stay as typed, for as long as another can take up the rest.
        together = {**self._typed.get(start, {}), **cells}
        has_room = len(together) < len(states) and fsum(together.values()) <= 1
        if has_room and max(together) < len(states):
            cells = together
        stated = dict(start.chances)
        learned = tuple(grid.chances[line].tolist())
        before = tuple(map(stated.__getitem__, states)) if set(stated) == set(states) else learned
        chances = tuple(zip(states, rebalanced(before, cells), strict=True))
        self._typed[new := replace(start, chances=chances)] = cells
        return new
