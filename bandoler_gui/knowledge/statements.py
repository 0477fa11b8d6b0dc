"""The things that an expert can say."""

from dataclasses import dataclass, field
from enum import Enum


class Relation(Enum):
    """How two variables are joined. The value is the sign in the knowledge language."""

    ARC = "->"
    LINK = "--"


@dataclass(frozen=True)
class _PairStatement:
    first: str
    second: str
    relation: Relation = Relation.ARC
    # The data's objections to a fact are shown quietly, and never pause learning.
    fact: bool = field(default=False, kw_only=True)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.first, self.second)


@dataclass(frozen=True)
class Require(_PairStatement):
    """`first` is a direct cause of `second`; or, for a link, one is of the other."""


@dataclass(frozen=True)
class Forbid(_PairStatement):
    """`first` is not a direct cause of `second`; or, for a link, neither is of the other."""


@dataclass(frozen=True)
class Order:
    """No path runs from a later tier to an earlier one."""

    tiers: tuple[tuple[str, ...], ...]
    fact: bool = field(default=True, kw_only=True)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for tier in self.tiers for name in tier)


@dataclass(frozen=True)
class Ignore:
    """These columns are left out of the network."""

    names: tuple[str, ...]
    fact: bool = field(default=True, kw_only=True)


Statement = Require | Forbid | Order | Ignore
Knowledge = tuple[Statement, ...]


def meaning(statement: Statement) -> object:
    """A value that two statements share exactly when they say the same, as a fact or not."""
    match statement:
        case Order(tiers):
            return tuple(frozenset(tier) for tier in tiers)
        case Ignore() | Require(relation=Relation.LINK) | Forbid(relation=Relation.LINK):
            return (type(statement), frozenset(statement.names))
        case _:
            return (type(statement), statement.names)
