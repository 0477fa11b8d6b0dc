"""What a format allows as a name or a state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bandoler_gui.formats.common.identifiers import unique_identifiers

PADDING_STATE = "unused"


@dataclass(frozen=True)
class NameRules:
    """`name` and `state` make a text legal, and leave a legal one alone."""

    language: str
    name: Callable[[str], str] = str
    state: Callable[[str], str] = str
    # Whether some tool takes names that differ only in case for one variable.
    ignores_case: bool = False
    # Whether some tool refuses a variable with one state, which then gets a second.
    pads: bool = False
    keeps_originals: bool = True

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        return unique_identifiers(names, self.name, str.lower if self.ignores_case else str)

    def states(self, states: Sequence[str]) -> tuple[str, ...]:
        padding = [PADDING_STATE] if self.pads and len(states) == 1 else []
        return unique_identifiers([*states, *padding], self.state)
