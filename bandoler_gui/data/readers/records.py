"""Splits delimited text into records, slowly but with every leniency and with line numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

# As a separator, this stands for any run of spaces and tabs.
SPACES = " "


@dataclass(frozen=True)
class Record:
    """One row of delimited text, which may span several lines."""

    # The number of its first line.
    line: int
    # The offset in the text just past its line end.
    end: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class UnclosedQuoteError(Exception):
    """A quoted cell that does not end. `may_close` says whether more text could still end it."""

    def __init__(self, line: int, *, may_close: bool) -> None:
        self.line = line
        self.may_close = may_close


def records(text: str, separator: str, line: int = 1) -> Iterator[Record]:
    """Every record of a text that ends with a line end, its cells unquoted and unpadded."""
    start = 0
    while start < len(text):
        end = text.index("\n", start) + 1
        row = text[start:end]
        if '"' in row:
            cells, end = _quoted_cells(text, start, separator, line)
        else:
            cells = row.split() if separator == SPACES else row.split(separator)
        yield Record(line, end, [cell.strip() for cell in cells])
        line += text.count("\n", start, end)
        start = end


def _quoted_cells(text: str, start: int, separator: str, line: int) -> tuple[list[str], int]:
    pattern = _cell_pattern(separator)
    cells = []
    position = start
    while match := pattern.match(text, position):
        inside, plain, ending = match.groups()
        cells.append(plain if inside is None else inside.replace('""', '"'))
        position = match.end()
        if ending.endswith("\n"):
            return cells, position
    opening = text.index('"', position)
    may_close = '"' not in text[opening + 1 :].replace('""', "")
    raise UnclosedQuoteError(line + text.count("\n", start, opening), may_close=may_close)


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    padding = " *+" if separator == "\t" else r"[ \t]*+"
    stops = r" \t" if separator == SPACES else re.escape(separator)
    inside = r'"((?:[^"]++|"")*+)"'
    # A cell such as `"Big" Joe` starts with a quote, but is plain text.
    plain = rf'((?:"[^"\n]*+"|(?!"))[^{stops}\n]*+)'
    return re.compile(rf"{padding}(?:{inside}|{plain})({padding}\n| *[{stops}])")
