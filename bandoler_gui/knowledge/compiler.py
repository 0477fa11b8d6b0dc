"""Compiles statements into biases."""

from collections import defaultdict
from collections.abc import Sequence

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.data_filter import DataFilter, Sources
from bandoler_gui.biases.model_space import ModelSpace, Tiers
from bandoler_gui.knowledge.language import format_statement
from bandoler_gui.knowledge.statements import Forbid, Ignore, Order, Relation, Require, Statement
from bandoler_gui.network.dag import Arc


def compile_knowledge(knowledge: Sequence[Statement], names: Sequence[str]) -> Biases:
    """A pure function. `names` numbers the variables; consistency is checked elsewhere."""
    number = {name: index for index, name in enumerate(names)}
    required: dict[Arc, Sources] = defaultdict(tuple)
    linked: dict[Arc, Sources] = defaultdict(tuple)
    forbidden: dict[Arc, Sources] = defaultdict(tuple)
    orders: dict[Tiers, Sources] = defaultdict(tuple)
    ignored: dict[int, Sources] = defaultdict(tuple)
    for statement in knowledge:
        source = (format_statement(statement),)
        match statement:
            case Require(first, second, Relation.ARC):
                required[number[first], number[second]] += source
            case Require(first, second):
                low, high = sorted((number[first], number[second]))
                linked[low, high] += source
            case Forbid(first, second, relation):
                forbidden[number[first], number[second]] += source
                if relation is Relation.LINK:
                    forbidden[number[second], number[first]] += source
            case Order(tiers):
                orders[tuple(tuple(number[name] for name in tier) for tier in tiers)] += source
            case Ignore():
                # A column that the reader set aside has no number, and is left out already.
                for name in statement.names:
                    if name in number:
                        ignored[number[name]] += source
    _direct_links(linked, required, forbidden)
    space = ModelSpace(
        len(names), dict(required), dict(linked), dict(forbidden), dict(orders), dict(ignored)
    )
    return Biases(space, DataFilter(dict(ignored)))


def _direct_links(
    linked: dict[Arc, Sources], required: dict[Arc, Sources], forbidden: dict[Arc, Sources]
) -> None:
    """Turn each link with only one direction left into a required arc."""
    for pair in list(linked):
        for arc in (pair, (pair[1], pair[0])):
            reverse = (arc[1], arc[0])
            if arc in required or reverse in forbidden:
                required[arc] += linked.pop(pair) + forbidden.get(reverse, ())
                break
