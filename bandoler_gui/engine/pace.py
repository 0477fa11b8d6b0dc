"""How long a table takes to play, since the engine outruns the eye."""

from math import log10

_SHORTEST, _LONGEST = 5.0, 30.0


def seconds_a_row(total_rows: int | None) -> float:
    """Up to 10,000 rows play in 5 seconds, and a million or more in 30. A stream never waits."""
    if not total_rows:
        return 0.0
    share = min(max((log10(total_rows) - 4) / 2, 0.0), 1.0)
    return (_SHORTEST + share * (_LONGEST - _SHORTEST)) / total_rows
