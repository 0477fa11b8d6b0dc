"""A discrete variable."""

from dataclasses import dataclass

# A state's number fits in one byte.
MAX_STATES = 255


@dataclass(frozen=True)
class Variable:
    name: str
    states: tuple[str, ...]
