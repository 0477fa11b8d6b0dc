"""Probabilities as people type them, and blocks of them as spreadsheets copy them."""

import csv
import re
from collections.abc import Collection, Iterable, Sequence
from io import StringIO
from math import isfinite

import numpy as np

from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, quoted
from bandoler_gui.ui.modelling.grid import Grid

# A line and a state.
Cell = tuple[int, int]
_NUMBER = r"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)"
_CHANCE = re.compile(rf"{_NUMBER}\s*(?:(%)|/\s*{_NUMBER})?", re.IGNORECASE)
# Lines that were rounded in a spreadsheet still tell which way round a square block is.
_NEARLY = 0.02


def parse_chance(text: str) -> float:
    """The number in "0.3", "0,3", "30%" or "3/10". It may pass 1, as a count to normalise does."""
    if found := _CHANCE.fullmatch(text.strip().replace(",", ".")):
        divisor = 100.0 if found[2] else float(found[3] or 1)
        if divisor and isfinite(number := float(found[1]) / divisor):
            return tidied(number)
    raise BandolerError(f"{quoted(text)} is not a probability. Type one as 0.3, 30% or 3/10.")


def tidied(number: float) -> float:
    """A number without the last digits' noise, so that 1 − 0.99 is 0.01."""
    return float(f"{number:.14g}")


def block_text(rows: Iterable[Iterable[str | float]], decimal_point: str = ".") -> str:
    """Cells as a spreadsheet pastes them."""
    text = StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [c if isinstance(c, str) else f"{c:.15g}".replace(".", decimal_point) for c in row]
        for row in rows
    )
    return text.getvalue()


def headed_rows(grid: Grid) -> list[tuple[str | float, ...]]:
    """A whole grid under its headings, which `pasted_cells` reads back in any order of lines."""
    lines = ((*grid.labels(line), *chances) for line, chances in enumerate(grid.chances.tolist()))
    return [(*grid.headings, *grid.variable.states), *lines]


def pasted_cells(
    text: str, grid: Grid, selected: Collection[Cell]
) -> tuple[dict[Cell, float], bool]:
    """Where a copied block's numbers go, and whether it had states as rows, as GeNIe's tables do.

    One number fills the selection. A block as large as the grid fills the grid, and a smaller one
    starts at the selection's first cell.
    """
    rows = _split(text)
    if len(rows) > 1 and rows[0] == [*grid.headings, *grid.variable.states]:
        return _by_labels(rows[1:], grid), False
    block = _numbers(rows)
    if block.size == 1:
        return dict.fromkeys(selected or [(0, 0)], block.item()), False
    lines, states = shape = grid.chances.shape
    is_whole = shape in (block.shape, block.T.shape)
    top, left = (0, 0) if is_whole else min(selected, default=(0, 0))
    height, width = block.shape
    left = 0 if width == states else left
    fits = top + height <= lines and left + width <= states
    fits_turned = height == states and top + width <= lines
    if not (fits or fits_turned):
        raise BandolerError(
            f"The copied block has {counted(height, 'row')} of {counted(width, 'number')}, and "
            f"from here the table has {counted(lines - top, 'line')} of {states - left}."
        )
    sums_tell = height == width and _are_lines(block.T) and not _are_lines(block)
    if is_turned := fits_turned and (not fits or sums_tell):
        block, left = block.T, 0
    cells = {(top + row, left + at): float(value) for (row, at), value in np.ndenumerate(block)}
    return cells, is_turned


def _split(text: str) -> list[list[str]]:
    """The cells between tabs or semicolons; or else commas that are not decimal ones, or spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    marks = [mark for mark in "\t;" if mark in text]
    if "," in text and ("." in text or ", " in text):
        marks.append(",")
    if not marks:
        return [re.sub(r"\s+%", "%", line).split() for line in lines]
    try:
        return [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=marks[0])]
    except csv.Error:
        raise BandolerError("The copied text is not a block of numbers.") from None


def _numbers(rows: Sequence[Sequence[str]]) -> Floats:
    if not rows:
        raise BandolerError("The clipboard holds no numbers.")
    try:
        numbers = [[parse_chance(cell) for cell in row] for row in rows]
    except BandolerError as error:
        raise BandolerError(f"{error} Copy only the numbers, with no headings or blanks.") from None
    if len(set(map(len, numbers))) > 1:
        raise BandolerError("The copied rows are not all of one length.")
    return np.array(numbers)


def _by_labels(rows: Sequence[Sequence[str]], grid: Grid) -> dict[Cell, float]:
    labelled, (count, states) = len(grid.headings), grid.chances.shape
    lines = {grid.labels(line): line for line in range(count)}
    cells: dict[Cell, float] = {}
    for row, chances in zip(rows, _numbers([row[labelled:] for row in rows]), strict=True):
        line = lines.pop(tuple(row[:labelled]), None)
        if line is None or len(chances) != states:
            raise BandolerError(
                f"{quoted(' '.join(row))} is no line of this table, or repeats one."
            )
        cells |= {(line, state): float(chance) for state, chance in enumerate(chances)}
    return cells


def _are_lines(block: Floats) -> bool:
    """Whether each row sums to 1, or each to 100."""
    return any(np.allclose(block.sum(axis=1), whole, rtol=_NEARLY) for whole in (1, 100))
