"""Which of a column's states a statement means: by its name, its number, or a number in its bin."""

from bisect import bisect_right
from math import isfinite

from bandoler_gui.data.encoded.schema import Column
from bandoler_gui.support.errors import BandolerError, did_you_mean


def find_state(state: str, states: tuple[str, ...]) -> int | None:
    """The index of the state with that name, or else with the same numeric value, if any."""
    if state in states:
        return states.index(state)
    number, numbers = as_number(state), list(map(as_number, states))
    return numbers.index(number) if number is not None and number in numbers else None


def find_bin(state: str, column: Column) -> int | None:
    """The index of the bin that holds it, if it is a number and no state's name."""
    if column.cuts is None or find_state(state, column.variable.states) is not None:
        return None
    return None if (number := as_number(state)) is None else bisect_right(column.cuts, number)


def state_number(name: str, state: str, states: tuple[str, ...]) -> int:
    """The index of a state of the column `name`, which must have it."""
    if (found := find_state(state, states)) is None:
        raise unknown_state(name, state, states)
    return found


def unknown_state(name: str, state: str, states: tuple[str, ...]) -> BandolerError:
    """The error for a state that the column `name` does not have."""
    shown = ", ".join(f'"{known}"' for known in states[:8]) + ", …" * (len(states) > 8)
    advice = did_you_mean(state, states) or f" Its states are {shown}."
    return BandolerError(f'gives "{name}" the state "{state}", which it does not have.{advice}')


def as_number(text: str) -> float | None:
    """The text as a finite number, if it is one."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if isfinite(number) else None
