"""The bias on which data are learned from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The text of the statements that a part of a bias comes from.
Sources = tuple[str, ...]


@dataclass(frozen=True)
class DataFilter:
    ignored: Mapping[int, Sources] = field(default_factory=dict)
