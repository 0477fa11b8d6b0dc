"""Keeps text in a written CSV file from being run as a spreadsheet's formula."""

import re

_FORMULA = re.compile(r" *[-=+@\t\r]")
# A signed number or a lone sign is nothing that a spreadsheet would run.
_HARMLESS = re.compile(r"[+-](([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)?")


def guard_formula(text: str, *, reversible: bool = False) -> str:
    """The text as a cell, with an apostrophe in front if it would be run.

    If `reversible`, text that already looks guarded gets one more, for `unguard_formula` to remove.
    """
    is_formula = _FORMULA.match(text) and not _HARMLESS.fullmatch(text)
    return f"'{text}" if is_formula or (reversible and unguard_formula(text) != text) else text


def unguard_formula(cell: str) -> str:
    """The text of a cell, without the apostrophe that guarded it."""
    return cell.removeprefix("'") if _FORMULA.match(cell.lstrip("'")) else cell
