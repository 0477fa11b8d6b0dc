"""Reads a sheet of an xlsx, xls or ods workbook as tab-separated text, one line a row.

That way titles, headers and totals are found in a sheet just as they are in a text file.
"""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bandoler_gui.data.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, check_width
from bandoler_gui.data.numbers import number_label
from bandoler_gui.data.source import Source
from bandoler_gui.data.wording import listed, quoted
from bandoler_gui.errors import BandolerError, did_you_mean

_ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_CELLS_A_PIECE = 100_000
_SPANS = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})([0-9]{1,7})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*+(?<!/)>')
_BREAKS = str.maketrans("\t\r\n\0", "    ")


class Workbook:
    def __init__(self, source: Source) -> None:
        self._source = source
        with self._reading():
            if source.head(4) == _ZIP:
                _check_size(source)
            # From the bytes, since the extension may be wrong.
            with source.path.open("rb") as file:
                self._book = CalamineWorkbook.from_filelike(file)
        worksheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        worksheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in worksheets)

    def read(self, chosen: str | None, notes: list[str]) -> tuple[str, Iterator[str]]:
        """The name and text of the chosen sheet, or else of the first that looks like a table."""
        file = self._source.name
        if not self.sheets:
            raise BandolerError(f"{file} has no worksheet.")
        sheet = self._first_table() if chosen is None else self._sheet(self._named(chosen))
        if not sheet.height:
            raise BandolerError(f"Sheet {quoted(sheet.name)} of {file} is empty.")
        check_width(sheet.width, file)
        if sheet.height * sheet.width > MAX_SHEET_CELLS:
            raise _too_large(file)
        if chosen is None and len(self.sheets) > 1:
            others = listed([quoted(name) for name in self.sheets if name != sheet.name])
            notes.append(f"Read sheet {quoted(sheet.name)} of {file}, which also has {others}.")
        return sheet.name, self._text_of(sheet)

    def close(self) -> None:
        self._book.close()

    def _named(self, chosen: str) -> str:
        if chosen in self.sheets:
            return chosen
        by_number = {str(number): name for number, name in enumerate(self.sheets, start=1)}
        if chosen in by_number:
            return by_number[chosen]
        raise BandolerError(
            f"{self._source.name} has no sheet {quoted(chosen)}, only "
            f"{listed([*map(quoted, self.sheets)])}.{did_you_mean(chosen, self.sheets)}"
        )

    def _sheet(self, name: str) -> CalamineSheet:
        with self._reading():
            return self._book.get_sheet_by_name(name)

    def _first_table(self) -> CalamineSheet:
        lesser = []
        for sheet in map(self._sheet, self.sheets):
            if min(sheet.height, sheet.width) > 1:
                return sheet
            lesser.append(sheet)
        return max(lesser, key=lambda sheet: sheet.height)

    def _text_of(self, sheet: CalamineSheet) -> Iterator[str]:
        with self._reading():
            rows = sheet.to_python(skip_empty_area=True)
        # Lines keep the numbers of the sheet's rows.
        above = "\n" * (sheet.start[0] if sheet.start else 0)
        step = max(1, _CELLS_A_PIECE // sheet.width)
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            self._source.report_progress(start + len(part), len(rows))
            yield above + "".join("\t".join(map(_cell_text, row)) + "\n" for row in part)
            above = ""

    @contextmanager
    def _reading(self) -> Iterator[None]:
        name = self._source.name
        try:
            yield
        except PasswordError:
            raise BandolerError(f"{name} needs a password. Save a copy without one.") from None
        except BaseException as error:
            # The library's panics are no `Exception`, and their class cannot be imported.
            if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
                raise
            raise BandolerError(
                f"{name} is not a workbook that can be read (xlsx, xls or ods), or is damaged: "
                f"{str(error).rstrip('.')}."
            ) from None


_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
)


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        text = value.translate(_BREAKS)
        return '"' + text.replace('"', '""') + '"' if '"' in text else text
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    # A sheet shows 15 digits, which hides what its sums lose in the last ones.
    return number_label(float(f"{value:.15g}")) if isinstance(value, float) else str(value)


def _check_size(source: Source) -> None:
    """Refuses early what would exhaust the memory: a sheet is held whole, blank cells and all."""
    with zipfile.ZipFile(source.path) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES:
            raise BandolerError(
                f"{source.name} unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. "
                "Save the table as CSV or Parquet, which have no such limit."
            )
        for part in parts:
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                continue
            with archive.open(part) as xml:
                claimed = _SPANS.findall(xml.read(4096))
            # The claim also counts cells that are only formatted.
            if claimed and _area(claimed) <= MAX_SHEET_CELLS:
                continue
            filled = (match.groups() for match in _FILLED_CELL.finditer(archive.read(part)))
            if _area(filled) > MAX_SHEET_CELLS:
                raise _too_large(source.name)


def _area(cells: Iterable[tuple[bytes, ...]]) -> int:
    """How many cells lie between A1 and the furthest row and column of these."""
    height, columns = 0, set()
    for letters, row in cells:
        height = max(height, int(row))
        columns.add(letters)
    numbers = (reduce(lambda sum_, code: 26 * sum_ + code - 64, name, 0) for name in columns)
    return height * max(numbers, default=0)


def _too_large(name: str) -> BandolerError:
    return BandolerError(
        f"A sheet of {name} spans more than {MAX_SHEET_CELLS:,} cells. "
        "Delete any stray cell far from the table, or save the table as CSV."
    )
