"""How one structure differs from another: arc by arc, and between equivalence classes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.network.graph import Graph, Pair, distinct_pairs
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed

# For each linked pair, the variable that its arrow points at, if it has a direction.
_Heads = dict[frozenset[str], str | None]


@dataclass(frozen=True)
class Difference:
    """A structure against a reference, on the variables that they share, by its own names."""

    shared: tuple[Pair, ...]
    # Only in the reference, and only in the structure.
    missing: tuple[Pair, ...]
    extra: tuple[Pair, ...]
    # As the structure has them.
    reversed: tuple[Pair, ...]
    # The structural Hamming distance between the equivalence classes.
    class_distance: int
    # The variables that were not compared.
    only_here: tuple[str, ...]
    only_there: tuple[str, ...]
    sentence: str

    @property
    def distance(self) -> int:
        """The structural Hamming distance, arc by arc."""
        return len(self.missing) + len(self.extra) + len(self.reversed)


def difference(graph: Graph, reference: Graph, title: str = "the reference") -> Difference:
    """Compare two structures. A link without a direction is never counted as reversed."""
    ours = _matched(reference.names, graph.names)
    if not ours:
        raise BandolerError(
            f"The network shares no variable with {title}, which has {listed(reference.names)}."
        )
    same = {name: name for name in ours.values()}
    here, there = _heads(graph, same, set(graph.arcs)), _heads(reference, ours, set(reference.arcs))
    classes = (
        _heads(graph, same, _cpdag_arcs(graph)),
        _heads(reference, ours, _cpdag_arcs(reference)),
    )
    apart = sum(classes[0].get(pair, 0) != classes[1].get(pair, 0) for pair in here.keys() | there)
    common = [(a, b) for a, b in _pairs(graph, same) if frozenset((a, b)) in there]
    reversals = tuple(
        (a, b) for a, b in common if here[frozenset((a, b))] and there[frozenset((a, b))] == a
    )
    missing = tuple(pair for pair in _pairs(reference, ours) if frozenset(pair) not in here)
    extra = tuple(pair for pair in _pairs(graph, same) if frozenset(pair) not in there)
    only_here = tuple(name for name in graph.names if name not in same)
    only_there = tuple(name for name in reference.names if name not in ours)
    sentence = _sentence(title, len(missing), len(extra), len(reversals), apart)
    if left_out := [*only_here, *only_there]:
        sentence += f" Not in both, and so not compared: {listed(left_out)}."
    shared = tuple(pair for pair in common if pair not in reversals)
    return Difference(shared, missing, extra, reversals, apart, only_here, only_there, sentence)


def _matched(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Our name for each of theirs. Other tools change case, and put underscores for signs."""

    def unique(names: set[str]) -> dict[str, str]:
        keys = {name: re.sub(r"[\W_]+", "", name).casefold() for name in sorted(names)}
        uses = Counter(keys.values())
        return {key: name for name, key in keys.items() if key and uses[key] == 1}

    here, there = unique({*ours} - {*theirs}), unique({*theirs} - {*ours})
    exact = {name: name for name in {*ours} & {*theirs}}
    return exact | {name: here[key] for key, name in there.items() if key in here}


def _pairs(graph: Graph, names: Mapping[str, str]) -> list[Pair]:
    pairs = distinct_pairs((*graph.arcs, *graph.links, *graph.hidden_causes))
    return [(names[a], names[b]) for a, b in pairs if a in names and b in names]


def _heads(graph: Graph, names: Mapping[str, str], directed: set[Pair]) -> _Heads:
    renamed = {(names.get(a), names.get(b)) for a, b in directed}
    return {frozenset(pair): pair[1] if pair in renamed else None for pair in _pairs(graph, names)}


def _cpdag_arcs(graph: Graph) -> set[Pair]:
    """The CPDAG's directed arcs. A graph with undirected links is taken to be a CPDAG already."""
    if graph.links or graph.hidden_causes:
        return set(graph.arcs)
    number = {name: place for place, name in enumerate(graph.names)}
    dag = Dag.from_arcs(len(number), [(number[a], number[b]) for a, b in graph.arcs])
    return {(graph.names[a], graph.names[b]) for a, b in compelled_arcs(dag)}


def _sentence(title: str, missing: int, extra: int, reversals: int, apart: int) -> str:
    if not (distance := missing + extra + reversals):
        but = f", but {counted(apart, 'direction')} can be told in only one" * bool(apart)
        return f"The arcs are the same as in {title}{but}."
    counts = (
        f"Against {title}: {counted(missing, 'arc')} missing, {extra:,} extra and {reversals:,} "
        f"reversed, a structural Hamming distance of {distance:,}."
    )
    if not apart:
        return f"{counts} No observed data could tell the two apart."
    return f"{counts} Between their equivalence classes it is {apart:,}."
