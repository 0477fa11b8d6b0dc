"""The small claims, each about one pair, that a statement makes of the network."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from bandoler_gui.biases.model_space import Ban, ModelSpace
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import (
    Believe,
    Forbid,
    Relation,
    Require,
    Statement,
    is_structural,
)
from bandoler_gui.support.arrays import Flags

# A sweeping statement is checked where the data's network disputes it, and on this many pairs.
MOST_PAIRS = 12


class ClaimKind(Enum):
    """What a claim says of its pair."""

    LINKED = auto()
    APART = auto()
    # The first is a direct cause of the second, given that they are linked.
    ARC = auto()
    NO_ARC = auto()
    PATH = auto()
    NO_PATH = auto()
    # The second variable has the stated probabilities.
    CHANCES = auto()


@dataclass(frozen=True)
class Claim:
    """One thing that a statement implies of one pair of variables."""

    kind: ClaimKind
    first: int
    second: int

    @property
    def pair(self) -> Arc:
        return self.first, self.second

    def imposed_on(self, space: ModelSpace) -> ModelSpace:
        """For a claim about a direction. One about a path becomes an order, which it implies."""
        if self.kind is ClaimKind.ARC:
            return replace(space, required={**space.required, self.pair: ()})
        if self.kind is ClaimKind.NO_ARC:
            return replace(space, forbidden=(*space.forbidden, Ban((self.first,), (self.second,))))
        early, late = self.pair if self.kind is ClaimKind.PATH else self.pair[::-1]
        return replace(space, orders={**space.orders, ((early,), (late,)): ()}, one_timeline=True)


@dataclass(frozen=True)
class Cancellation:
    """A link that a direction needs, and that the rows hide, as only a coincidence could."""

    pair: Arc
    # The pair's test given what the direction makes its other causes, and the test that hides it.
    shown: CiTestResult
    hidden: CiTestResult
    # From 1 up, both are established.
    evidence: float


@dataclass(frozen=True)
class Finding:
    """The result of testing a claim."""

    claim: Claim
    # At 1 the claim is supported, and at -1 contradicted.
    evidence: float
    # The weight of the evidence against it, which grows with the rows.
    nats: float = 0.0
    # No number of rows would tell.
    is_tied: bool = False
    rows_needed: float | None = None
    test: CiTestResult | None = None
    # For a direction: the best network that obeys it.
    obedient: Dag | None = None
    # For probabilities: the line at fault, in words.
    remark: str = ""
    # For a direction that tests dispute, and not a score: the coincidence that it would need.
    cancellation: Cancellation | None = None


def as_hard(statement: Statement, scope: Scope) -> Statement | None:
    """The hard statement to test in this one's place: a belief as if certain, unless sweeping."""
    if not isinstance(statement, Believe):
        return statement if is_structural(statement) else None
    if len(scope.pairs(statement.first, statement.second)) > MOST_PAIRS:
        return None
    kind = Require if statement.probability > 0.5 else Forbid
    # Between these, a belief in an arc neither expects it nor doubts it.
    if statement.relation is Relation.ARC and 1 / 3 <= statement.probability <= 0.5:
        return None
    return kind(statement.first, statement.second, statement.relation)


def claims_of(space: ModelSpace, free: Dag, leads: Flags) -> Iterator[Claim]:
    """The claims of a statement that allows `space`. `leads` is the path matrix of `free`."""
    for pair in (*space.required, *space.linked):
        yield Claim(ClaimKind.LINKED, *pair)
    for pair in space.required:
        yield Claim(ClaimKind.ARC, *pair)
    for pair in space.required_paths:
        yield Claim(ClaimKind.PATH, *pair)
    adjacent = np.zeros((space.size, space.size), np.bool_)
    for a, b in free.arcs:
        adjacent[a, b] = adjacent[b, a] = True
    apart, one_way = space.banned & space.banned.T, space.banned & ~space.banned.T
    for kind, claimed, telling in (
        (ClaimKind.APART, np.triu(apart, 1), adjacent),
        (ClaimKind.NO_ARC, one_way & ~space.is_required, adjacent),
        (ClaimKind.NO_PATH, space.barred & ~space.is_confounded, leads | adjacent),
    ):
        rest = np.argwhere(claimed & ~telling)
        spread = rest[:: max(1, -(-len(rest) // MOST_PAIRS))]
        for a, b in (*np.argwhere(claimed & telling).tolist(), *spread.tolist()):
            yield Claim(kind, a, b)
