"""Small phrases for the sentences that users read."""

from collections.abc import Sequence

_LISTED = 6
_LONGEST_QUOTE = 60


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 row" and "2,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded(number: float) -> str:
    """A measurement to three significant digits, or to the unit if that is finer."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def number_label(number: float) -> str:
    """A number's shortest spelling, so that 1 and 1.0 are one state."""
    return repr(float(number) + 0.0).removesuffix(".0")


def quoted(text: str) -> str:
    """The text in double quotes, on one line, cut short if it is long."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """The items as in "A, B and C", cut short if there are many."""
    if len(items) > _LISTED + 1:
        items = [*items[:_LISTED], f"{len(items) - _LISTED:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
