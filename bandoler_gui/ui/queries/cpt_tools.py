"""A grid of probabilities and what acts on it: typing, the clipboard, its form and its worth."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from math import fsum

import numpy as np
from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtWidgets import QWidget

from bandoler_gui.network.edits import SetNoisyMax
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.modelling.cell_text import (
    Cell,
    block_text,
    headed_rows,
    parse_chance,
    pasted_cells,
)
from bandoler_gui.ui.modelling.grid import Grid
from bandoler_gui.ui.modelling.model_actions import ModelActions
from bandoler_gui.ui.modelling.noisy_forms import forms_of, starting_noisy_max
from bandoler_gui.ui.modelling.worth_field import WorthField
from bandoler_gui.ui.queries.cpt_model import CptModel
from bandoler_gui.ui.queries.cpt_view import CptView
from bandoler_gui.ui.queries.query_widgets import NameBox
from bandoler_gui.ui.state.remote_study import Reply
from bandoler_gui.ui.widgets.controls import TextLabel, configure, side_button
from bandoler_gui.ui.widgets.layouts import column, row

_TURNED = "The block had a row for each state, so it was turned round."
_COUNTS = " A percentage needs its sign, as in 30%. Normalise turns a line of counts into chances."


class CptTools(QWidget):
    """The buttons and messages under a grid. Its page places the `table` and the `form` box."""

    def __init__(self, actions: ModelActions, page: QObject) -> None:
        super().__init__()
        self._study, self._editor, self._notice = actions.study, actions.tables, actions.notice
        self._grid: Grid | None = None
        self.model = CptModel(page, self._type)
        self.table = configure(CptView(self.model), "Probabilities")
        self.form = _FormBox("Form of the table", "")
        self.problem, self.unfinished = TextLabel("error"), TextLabel("error")
        self.remark = TextLabel("muted")
        tip = "Copy the whole table, with its headings. Ctrl+C copies the selected cells."
        self.copy = side_button("Copy", partial(self._attempt, self._copy_all), "link", tip)
        tip = "Paste a block from a spreadsheet or from GeNIe, at the selected cell (Ctrl+V)."
        self.paste = side_button("Paste", partial(self._attempt, self._paste), "link", tip)
        tip = "Scale each marked line to sum to 1. Counts and bare percentages become chances."
        normalise = partial(self._attempt, self._editor.normalise)
        self.normalise = side_button("Normalise", normalise, "link", tip)
        tip = "Drop the marked lines, and show the model's again."
        self.revert = side_button("Revert", partial(self._attempt, self._revert), "link", tip)
        self.worth = WorthField(self._study, "This table is worth")
        links = row(self.copy, self.paste, self.normalise, self.revert, None, spacing=16)
        messages = (self.problem, self.unfinished, self.remark)
        self.setLayout(column(links, *messages, self.worth, spacing=6))
        self.form.picked.connect(partial(self._attempt, self._change_form))
        self.table.copying_wanted.connect(self._copy_selected)
        self.table.pasting_wanted.connect(self.paste.click)
        self.table.reverting_wanted.connect(partial(self._attempt, self._revert_newest))

    def show_grid(self, grid: Grid | None) -> None:
        """Suit the grid that the model has just been given, or with None, hide."""
        if not (grid and self._grid and grid.variable == self._grid.variable):
            self._say()
        self._grid, waiting = grid, self.model.unfinished
        is_own = grid is not None and grid.is_own and self.model.is_editable
        self.setVisible(grid is not None)
        self.form.setVisible(is_own and grid is not None and bool(grid.parents or grid.noisy))
        if grid is None:
            return
        forms = forms_of(grid)
        self.form.offer(forms.values())
        self.form.choose(forms[grid.noisy.order if grid.noisy else None])
        self.paste.setEnabled(self.model.is_editable)
        self.normalise.setVisible(is_own)
        self.normalise.setEnabled(bool(waiting))
        self.revert.setVisible(bool(waiting))
        self.worth.setVisible(is_own)
        self.worth.show_variable(grid.variable.name)
        self.unfinished.say(_unfinished_text(grid, [fsum(line) for line in waiting.values()]))

    def _attempt(self, act: Callable[[Grid], object]) -> bool:
        """Act on the grid that is shown, and say why if that fails."""
        self._say()
        try:
            if self._grid is not None:
                act(self._grid)
        except BandolerError as error:
            self.problem.say(str(error))
            return False
        return True

    def _say(self, remark: str = "") -> None:
        self.problem.say()
        self.remark.say(remark)

    def _type(self, cell: Cell, text: str) -> bool:
        return self._attempt(lambda grid: self._editor.enter(grid, {cell: parse_chance(text)}))

    def _paste(self, grid: Grid) -> None:
        text = QGuiApplication.clipboard().text()
        cells, is_turned = pasted_cells(text, grid, self.table.selected_cells)
        self._editor.enter(grid, cells)
        self._say(_TURNED * is_turned)

    def _copy_all(self, grid: Grid) -> None:
        chances = grid.chances.copy()
        for line, typed in self.model.unfinished.items():
            chances[line] = typed
        text = block_text(headed_rows(grid.with_chances(chances)), QLocale().decimalPoint())
        QGuiApplication.clipboard().setText(text)
        self._say("Copied the table. You can paste it into a spreadsheet, and back.")

    def _copy_selected(self) -> None:
        lines = groupby(self.table.selected_cells, key=lambda cell: cell[0])
        if rows := [[self.model.chance(*cell) for cell in cells] for _, cells in lines]:
            QGuiApplication.clipboard().setText(block_text(rows, QLocale().decimalPoint()))

    def _revert(self, grid: Grid) -> None:
        self._editor.revert(grid, list(self.model.unfinished))

    def _revert_newest(self, grid: Grid) -> None:
        self._editor.revert(grid, list(self.model.unfinished)[-1:])

    def _change_form(self, grid: Grid) -> None:
        order = list(forms_of(grid))[self.form.currentIndex()]
        if order == (grid.noisy.order if grid.noisy else None):
            return
        noisy = None if order is None else starting_noisy_max(grid, order)
        remark = ""
        if noisy and grid.noisy:
            remark = "Its causes start again with no effect. Undo brings back their figures."
        elif noisy and (gap := np.abs(noisy.table().ravel() - grid.chances.ravel()).max()) > 1e-9:
            remark = f"This form changes the table by up to {gap:.2g}. Undo brings it back."
        # The box shows the new form only once the model has it.
        self.show_grid(grid)
        self._study.ask(SetNoisyMax(grid.variable.name, noisy), Reply(partial(self._say, remark)))


class _FormBox(NameBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change the table."""
        event.ignore()


def _unfinished_text(grid: Grid, sums: list[float]) -> str:
    if not sums:
        return ""
    text = f"{len(sums):,} marked lines do not sum to 1, so the model does not use them yet."
    if len(sums) == 1:
        text = f"The marked line sums to {sums[0]:.6g}, so the model does not use it yet."
    is_count = max(sums) > len(grid.variable.states)
    return text + _COUNTS * is_count
