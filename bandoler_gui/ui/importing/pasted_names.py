"""Names all the columns of a table from one row or one column of pasted text."""

import csv
from collections import Counter
from collections.abc import Sequence

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, quoted

_SEPARATORS = "\t,;| "


def with_pasted_names(options: ImportOptions, keys: Sequence[str], text: str) -> ImportOptions:
    """The options, with the columns that have these keys named by the text, in order."""
    names = _names_in(text, len(keys))
    if not names:
        raise BandolerError("There are no names to paste. First copy a row or a column of them.")
    if len(names) != len(keys):
        raise BandolerError(
            f"The table has {counted(len(keys), 'column')}, but what you pasted has "
            f"{counted(len(names), 'name')}, from {quoted(names[0])} to {quoted(names[-1])}."
        )
    (commonest, uses), *_ = Counter(filter(None, names)).most_common(1)
    if uses > 1:
        raise BandolerError(f"Two columns would be called {quoted(commonest)}.")
    for key, name in zip(keys, names, strict=True):
        # A blank cell leaves its column's name alone.
        options = options.with_column(key, name=name) if name else options
    return options


def _names_in(text: str, wanted: int) -> list[str]:
    """The names, split in the way that gives as many as are wanted, if any way does."""
    lines = [line.strip(" ") for line in text.splitlines() if line.strip()]
    if len(lines) != 1:
        return [" ".join(line.split()) for line in lines]
    try:
        splits = [
            next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            for separator in _SEPARATORS
            if separator in lines[0]
        ]
    except csv.Error:
        splits = []
    # Spaces part names only where nothing else does.
    splits = splits[:-1] if len(splits) > 1 and " " in lines[0] else splits or [lines]
    cells = next((split for split in splits if len(split) == wanted), splits[0])
    names = [" ".join(cell.split()) for cell in cells]
    return names if any(names) else []
