"""Which of a column's states a statement means: the one so named, or else the same number."""

from bandoler_gui.network.variable import as_number
from bandoler_gui.support.errors import BandolerError, did_you_mean


def find_state(state: str, states: tuple[str, ...]) -> int | None:
    """The index of the state with that name, or else with the same numeric value, if any."""
    if state in states:
        return states.index(state)
    number, numbers = as_number(state), list(map(as_number, states))
    return numbers.index(number) if number is not None and number in numbers else None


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
