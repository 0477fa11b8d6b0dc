"""The arithmetic of one line of probabilities that is being typed."""

from collections.abc import Mapping
from math import fsum

from bandoler_gui.network.noisy_max import Line
from bandoler_gui.ui.modelling.cell_text import tidied

# A grid shows six digits, so a line that is typed again from it is right to within this.
_ROUNDING = 5e-6


def sums_to_one(line: Line) -> bool:
    """Whether a model can take the line as it is."""
    return abs(fsum(line) - 1) <= _ROUNDING


def completed(line: Line, typed: Mapping[int, float]) -> Line:
    """A line with some cells typed over. Of two chances, but not counts, one gives the other."""
    new = tuple(typed.get(state, chance) for state, chance in enumerate(line))
    if len(line) != 2 or len(typed) != 1 or max(new) > 1:
        return new
    ((state, chance),) = typed.items()
    if chance == line[state] and sums_to_one(line):
        return line
    rest = round(1 - chance, 15)
    return (rest, chance) if state else (chance, rest)


def rebalanced(line: Line, typed: Mapping[int, float]) -> Line:
    """A line with some cells typed over, and the others sharing the rest as they did."""
    free = {state: chance for state, chance in enumerate(line) if state not in typed}
    rest, total = max(round(1 - fsum(typed.values()), 15), 0.0), fsum(free.values())
    shares = {
        state: float(f"{rest * (chance / total if total else 1 / len(free)):.3g}")
        for state, chance in free.items()
    }
    if shares:
        largest = max(shares, key=shares.__getitem__)
        shares[largest] = tidied(rest - fsum(shares[s] for s in shares if s != largest))
    return tuple({**shares, **typed}[state] for state in range(len(line)))
