"""Recognises dates, and turns those that cannot be misread into numbers."""

import calendar
import re
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandoler_gui.data.cells.arrow import as_flags
from bandoler_gui.support.arrays import Floats

_DAY = "(0?[1-9]|[12][0-9]|3[01])"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = "[12][0-9]{3}"
_DATES = (
    f"{_YEAR}[-/.]{_DAY}[-/.]{_DAY}",
    f"{_DAY}[-/.]{_DAY}[-/.]{_YEAR}",
    f"{_DAY}/{_DAY}/[0-9]{{2}}",
    r"[0-3][0-9][-.][0-3][0-9][-.][0-9]{2}",
    f"{_DAY}[-. ]*{_MONTH}[-, ]*({_YEAR}|[0-9]{{2}})",
    f"{_MONTH} {_DAY}(st|nd|rd|th)?,? {_YEAR}",
)
_TIME = "[T ,]+[0-9]{1,2}:[0-9]{2}.{0,24}"
_DATE = re.compile(f"(?i)([a-z]{{3,6}}day, )?({'|'.join(_DATES)})({_TIME})?")
_YEAR_FIRST = re.compile(f"({_YEAR})[-/.]{_DAY}[-/.]{_DAY}(?:[T ]([0-9]{{2}}):([0-9]{{2}}).*)?")


def is_date(text: str) -> bool:
    """Whether the text is a date in a common English or numeric form, with or without a time."""
    return _DATE.fullmatch(text) is not None


def parse_years(texts: pa.Array) -> Floats:
    """Each date as a decimal year, as 2024.5. NaN unless the year is first: 01/02 is unclear."""
    years = np.full(len(texts), np.nan)
    matching = pc.match_substring_regex(texts, f"^{_YEAR_FIRST.pattern}$")
    years[as_flags(matching)] = [_year(text) for text in texts.filter(matching).to_pylist()]
    return years


def _year(text: str) -> float:
    match = _YEAR_FIRST.fullmatch(text)
    year, month, day, hour, minute = map(int, match.groups("0")) if match else [0] * 5
    try:
        passed = datetime(year, month, day, hour, minute) - datetime(year, 1, 1)
    except ValueError:
        return np.nan
    return year + passed / timedelta(365 + calendar.isleap(year))
