"""Writes encoded rows as delimited text, with the names of their states."""

import gzip
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Codes
from bandoler_gui.support.output_files import replacing
from bandoler_gui.support.spreadsheet_formulas import guard_formula

_CELLS_AT_ONCE = 1 << 16


def write_rows(
    target: Path | BinaryIO, variables: Sequence[Variable], blocks: Iterable[Codes]
) -> None:
    """Writes a header and the rows in UTF-8. A file is written whole or not at all.

    A stream gets commas. A path gets tabs if it ends in .tsv or .tab, and may end in .gz.
    """
    if not isinstance(target, Path):
        _write(target, variables, blocks, ",")
        return
    name = target.name.lower()
    separator = "\t" if name.removesuffix(".gz").endswith((".tsv", ".tab")) else ","
    opener = partial(gzip.open, compresslevel=1) if name.endswith(".gz") else open
    with replacing(target) as draft, opener(draft, "wb") as file:
        _write(cast(BinaryIO, file), variables, blocks, separator)


def _write(
    file: BinaryIO, variables: Sequence[Variable], blocks: Iterable[Codes], separator: str
) -> None:
    file.write(f"{separator.join(_cell(variable.name) for variable in variables)}\n".encode())
    endings = [separator] * (len(variables) - 1) + ["\n"]
    # Fixed-width cells, padded with zero bytes, let numpy lay out whole rows at once.
    cells = [
        np.array([f"{_cell(state)}{ending}".encode() for state in variable.states])
        for variable, ending in zip(variables, endings, strict=True)
    ]
    row = np.dtype([(str(place), column.dtype) for place, column in enumerate(cells)])
    step = max(256, _CELLS_AT_ONCE // len(variables))
    for codes in blocks:
        for start in range(0, codes.shape[1], step):
            part = codes[:, start : start + step]
            rows = np.empty(part.shape[1], row)
            for place, column in enumerate(cells):
                rows[str(place)] = column.take(part[place])
            file.write(rows.tobytes().translate(None, b"\0"))


def _cell(text: str) -> str:
    text = guard_formula(text)
    if not text or re.search(r'[",;|\t\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text
