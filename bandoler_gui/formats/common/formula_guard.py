"""Keeps a name in a CSV file of arcs from being run as a spreadsheet's formula."""

import re

# A name that already looks guarded gets a further apostrophe, so that reading gives it back.
_FORMULA = re.compile(r"'*[-=+@\t\r]")


def guarded(name: str) -> str:
    return f"'{name}" if _FORMULA.match(name) else name


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
