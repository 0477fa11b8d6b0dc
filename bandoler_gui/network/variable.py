"""A discrete variable."""

from dataclasses import dataclass

from bandoler_gui.support.errors import BandolerError, did_you_mean
from bandoler_gui.support.phrases import listed

# A state's number fits in one byte.
MAX_STATES = 255


@dataclass(frozen=True)
class Variable:
    """A discrete variable: a name and its states."""

    name: str
    states: tuple[str, ...]

    def index(self, state: str) -> int:
        """The number of a state."""
        if state not in self.states:
            known = listed([f'"{known}"' for known in self.states])
            advice = did_you_mean(str(state), self.states) or f" Its states are {known}."
            raise BandolerError(f'"{self.name}" has no state "{state}".{advice}')
        return self.states.index(state)
