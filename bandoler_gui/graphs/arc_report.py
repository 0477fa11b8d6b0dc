"""What is known about one arc, or one two-headed edge."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArcReport:
    """An arc by name, with its strength, its confidence and what statements say of it."""

    parent: str
    child: str
    # Nats a row that the parent tells about the child, given the child's other parents.
    strength: float = 0.0
    # A statement requires this arc, or a link between its ends.
    required: bool = False
    # Neither the data nor the statements decide its direction.
    undecided: bool = False
    # False for a link that stands for a hidden cause.
    causal: bool = True
    # The confidence that the two are linked; and, if they are, that it is this way round.
    presence: float = 1.0
    direction: float = 1.0
    # 1 if a higher parent raises the child, and -1 if it lowers it. Otherwise 0, as for a curve
    # that does both, or states that have no order.
    sign: int = 0
    # The links leave its direction undecided, but the shape of the relation leans this way.
    from_shape: bool = False
    # Statements rule out the other direction, so `direction` says nothing of the data.
    direction_stated: bool = False


@dataclass(frozen=True)
class BidirectedEdge:
    """A two-headed edge by name: a hidden cause of both its ends, beside any arc between them."""

    first: str
    second: str
    # The rows point to it, and no statement says so.
    suspected: bool = False
