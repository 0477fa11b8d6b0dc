"""Recognises numbers in cells, however they are spelled."""

import re
from collections.abc import Iterable
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandoler_gui.data.arrow import as_numpy
from bandoler_gui.network.arrays import Floats

# Longer whole numbers are codes, which a float would merge.
_PLAIN = r"^[+-]?([0-9]{1,15}|[0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?$"
_COMMA_GROUPS = r"^[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$"
_POINT_GROUPS = r"^[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?$"
_DECIMAL_COMMA = r"^[+-]?[0-9]*,[0-9]+([eE][+-]?[0-9]{1,3})?$"
_ANY_STYLE = re.compile("|".join((_PLAIN, _COMMA_GROUPS, _POINT_GROUPS, _DECIMAL_COMMA)))


class NumberStyle(Enum):
    PLAIN = auto()  # 1234.5
    GROUPED = auto()  # 1,234.5
    DECIMAL_COMMA = auto()  # 1234,5 and 1.234,5


def looks_numeric(cell: str) -> bool:
    return _ANY_STYLE.match(cell) is not None


def guess_style(cells: Iterable[str], separator: str) -> tuple[NumberStyle, str]:
    """How the cells spell numbers, and a cell that shows it unless the style is plain."""
    numbers = sorted(filter(looks_numeric, set(cells)))
    commas = [cell for cell in numbers if "," in cell]
    if not commas:
        return NumberStyle.PLAIN, ""
    # "1,234" and "1.234" could be either, so they are evidence for neither.
    for_comma = [cell for cell in commas if not re.match(_COMMA_GROUPS, cell)]
    for_point = [cell for cell in numbers if "." in cell and not re.match(_POINT_GROUPS, cell)]
    grouped = [cell for cell in commas if re.match(_COMMA_GROUPS, cell)]
    if for_comma and not (grouped and len(for_point) > len(for_comma)):
        return NumberStyle.DECIMAL_COMMA, for_comma[0]
    if separator == ";" and not for_point:
        return NumberStyle.DECIMAL_COMMA, commas[0]
    return NumberStyle.GROUPED, grouped[0]


def respelled(texts: pa.Array, style: NumberStyle) -> pa.Array:
    """The texts, with numbers in the given style rewritten in the plain one."""
    if style is NumberStyle.PLAIN:
        return texts
    if style is NumberStyle.GROUPED:
        pattern, plain = _COMMA_GROUPS, pc.replace_substring(texts, ",", "")
    else:
        pattern = f"{_POINT_GROUPS}|{_DECIMAL_COMMA}"
        plain = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")
    return pc.if_else(pc.match_substring_regex(texts, pattern), plain, texts)


def parse_numbers(texts: pa.Array) -> Floats:
    """Each text's value, or NaN where it is not a plain, finite number."""
    numeric = pc.match_substring_regex(texts, _PLAIN)
    values = pc.cast(texts.filter(numeric), pa.float64())
    numbers = np.full(len(texts), np.nan)
    numbers[as_numpy(pc.indices_nonzero(numeric), np.uint64)] = as_numpy(values, np.float64)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def number_label(number: float) -> str:
    """The shortest spelling, so that 1 and 1.0 are one state."""
    return repr(float(number) + 0.0).removesuffix(".0")
