"""Takes what is typed into a grid to the model, or to an `expect` statement."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from math import fsum

from PySide6.QtCore import QObject, Signal

from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.network.noisy_max import Line
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed
from bandoler_gui.ui.modelling.cell_text import Cell, tidied
from bandoler_gui.ui.modelling.expectations import Expectations
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.modelling.lines import completed, sums_to_one
from bandoler_gui.ui.state.remote_study import Reply
from bandoler_gui.ui.state.unfinished import UnfinishedLine, unfinished_variables
from bandoler_gui.ui.statements.statement_actions import StatementActions


class TableEditor(QObject):
    """The editing that all grids share.

    A model takes only lines that sum to 1. The others wait in the window's part of the project.
    """

    # A grid's figures, or its unfinished lines, changed before any new snapshot.
    changed = Signal()

    def __init__(self, statement_actions: StatementActions) -> None:
        super().__init__(statement_actions)
        self._actions, self._study = statement_actions, statement_actions.study
        self._expectations = Expectations()
        # By variable, the grid that is on its way, so that quick typing builds on it.
        self._sent: dict[str, Grid] = {}
        self._study.replaced.connect(self._sent.clear)
        self._study.crashed.connect(lambda _: self._sent.clear())

    def own_grid(self, name: str) -> Grid | None:
        """A variable's grid in the model, with all the lines that have been entered."""
        model = self._study.model
        if model is None or name not in model.names:
            return None
        return self._sent.get(name) or Grid.of(model, name, is_own=True)

    def unfinished(self, grid: Grid) -> dict[int, Line]:
        """A grid's lines that do not sum to 1, by number, the newest last."""
        return {
            each.line: each.chances
            for each in self._study.layout.unfinished
            if grid.is_own and each == _unfinished(grid, each.line, each.chances)
            if each.line in range(len(grid.chances)) and len(each.chances) == grid.chances.shape[1]
        }

    def enter(self, grid: Grid, cells: Mapping[Cell, float]) -> None:
        """Put numbers into cells, as one undo step."""
        typed: dict[int, dict[int, float]] = defaultdict(dict)
        for (line, state), chance in cells.items():
            typed[line][state] = chance
        if not grid.is_own:
            self._expect(grid, typed)
            return
        waiting = self.unfinished(grid)
        before = {line: waiting.get(line) or tuple(grid.chances[line].tolist()) for line in typed}
        self._set_lines(grid, {line: completed(before[line], typed[line]) for line in typed})

    def normalise(self, grid: Grid) -> None:
        """Scale each unfinished line to sum to 1."""
        waiting = self.unfinished(grid)
        totals = {line: total for line, chances in waiting.items() if (total := fsum(chances)) > 0}
        scaled = {n: tuple(tidied(p / total) for p in waiting[n]) for n, total in totals.items()}
        self._set_lines(grid, scaled)
        if len(totals) < len(waiting):
            raise BandolerError("A line of zeros cannot be normalised. Type a number into it.")

    def revert(self, grid: Grid, lines: Collection[int]) -> None:
        """Drop these unfinished lines, so that the model's show again."""
        self._set_lines(grid, {line: tuple(grid.chances[line].tolist()) for line in lines})

    def follow(self, before: Snapshot, now: Snapshot, renames: Mapping[str, str]) -> None:
        """Carry the unfinished lines over to a new snapshot, and tell of any left with no place."""
        if not (old := self._study.layout.unfinished):
            return
        new = tuple(each.renamed(renames) for each in old)
        self._study.layout = replace(self._study.layout, unfinished=new)
        shown = (renames.get(name, name) for name in unfinished_variables(old, before.model))
        still = unfinished_variables(new, now.model)
        if hidden := [name for name in shown if name not in still]:
            self._actions.notice.ask(
                f"The unfinished lines of {listed(hidden)} do not fit the model as it is now. "
                "They come back if you take this change back."
            )

    def _set_lines(self, grid: Grid, lines: Mapping[int, Line]) -> None:
        chances = grid.chances.copy()
        whole = {line for line, own in lines.items() if sums_to_one(own)}
        for line in whole:
            chances[line] = lines[line]
        if (chances != grid.chances).any():
            self._send(grid.with_chances(chances))
        waiting = self.unfinished(grid)
        old = {_unfinished(grid, line, waiting[line]) for line in lines.keys() & waiting.keys()}
        new = (_unfinished(grid, line, own) for line, own in lines.items() if line not in whole)
        self._keep([*(each for each in self._study.layout.unfinished if each not in old), *new])

    def _keep(self, lines: Iterable[UnfinishedLine]) -> None:
        self._study.layout = replace(self._study.layout, unfinished=tuple(lines))
        self.changed.emit()
        self._study.changed.emit()

    def _send(self, grid: Grid) -> None:
        name = grid.variable.name

        def answered() -> None:
            if self._sent.get(name) is grid:
                del self._sent[name]
                self.changed.emit()

        def refused(error: BandolerError) -> None:
            answered()
            self._actions.notice.warn(error)

        self._sent[name] = grid
        self._study.ask(grid.as_edit(), Reply(answered, refused))

    def _expect(self, grid: Grid, typed: Mapping[int, Mapping[int, float]]) -> None:
        edit = self._expectations.edit(grid, typed, self._study.knowledge)

        def stated() -> None:
            first, *others = edit.add
            text = f"Stated, with {counted(len(others), 'other line')}" if others else "Stated"
            text += f": {describe(first)}.\n{_outcome(grid, self._study.snapshot)}"
            amend = partial(self._actions.compose, first, amending=True)
            self._actions.notice.ask(text, offer=None if others else ("Change its worth…", amend))

        if edit.add != edit.remove:
            self._study.ask(edit, Reply(stated))


def _outcome(before: Grid, now: Snapshot | None) -> str:
    """Why a learned table does not simply show what was typed over it."""
    name = before.variable.name
    if now is None or name not in now.network.names:
        return ""
    text = f"The table weighs this against the rows{' and the model' * (now.model is not None)}."
    parents = now.network.parent_names(now.network.index(name))
    if set(parents) != {parent.name for parent in before.parents}:
        text += f" The arcs changed too: {name} now depends on {listed(parents) or 'nothing'}."
    return text


def _unfinished(grid: Grid, line: int, chances: Line) -> UnfinishedLine:
    parents = tuple((parent.name, len(parent.states)) for parent in grid.parents)
    return UnfinishedLine(grid.variable.name, parents, grid.noisy is not None, line, chances)
