"""Suspected hidden causes against planted ones, beside causal-learn's FCI."""

import io
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import combinations, product
from time import perf_counter

import networkx as nx
import numpy as np

from bandoler_gui import Study
from bandoler_gui.data.reading import read_table
from bandoler_gui.dialogue.hidden.search import suspected_causes
from benchmarks import cases
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import KINDS, OTHER_KINDS, World, world

_FAMILIES = {
    "Five worlds": KINDS,
    "Harder worlds": OTHER_KINDS,
    "Networks": ("child", "insurance", "alarm"),
}
_PLANTED = 3
# FCI's tests need this many rows, and on more than this it takes minutes for a table.
_FEWEST_ROWS, _MOST_ROWS = 300, 20_000
_Pairs = set[frozenset[str]]


def measure_hidden_causes(seeds: Sequence[int], sizes: Sequence[int]) -> None:
    """A pair is identifiable if the true graph has an unshielded collider at each of its ends."""
    planted = ("Pairs (identifiable)", "Right (identifiable) of flagged", "FCI")
    title = f"{_PLANTED} hidden causes in each table, and the same with none"
    print_header(title, "Tables", "Rows", *planted, "With none: studies that flag one", "FCI")
    sizes = sorted({min(max(rows, _FEWEST_ROWS), _MOST_ROWS) for rows in sizes})
    for (family, kinds), rows in product(_FAMILIES.items(), sizes):
        tally, alarms = Counter[object](), defaultdict(list)
        for kind, seed in product(kinds, seeds):
            made, plain = (table_with(hidden, kind, rows, seed) for hidden in (_PLANTED, 0))
            true, identifiable = set(map(frozenset, made.hidden)), _identifiable(made)
            tally.update(true=len(true), identifiable=len(identifiable))
            for find in (ours, fci):
                found = find(made)
                for index, some in enumerate((found & true, found & identifiable, found)):
                    tally[find, index] += len(some)
                alarms[find].append(bool(find(plain)))
        print_row(
            family,
            f"{rows:,}",
            f"{tally['true']} ({tally['identifiable']})",
            *(f"{tally[find, 0]} ({tally[find, 1]}) of {tally[find, 2]}" for find in alarms),
            *map(share, alarms.values()),
        )


def measure_real_suspects() -> None:
    print_header("Hidden causes suspected in real tables", "Table", "Rows", "Pairs")
    tiers = [f"tiers/{name}.txt" for name in ("abalone", "auto-mpg", "pima", "wine-red")]
    others = ("heart/processed.cleveland.data", "titanic/titanic3.xlsx")
    for name in (*tiers, *others, *cases.REAL_TABLES.values()):
        snapshot = Study(read_table([cases.DATA / "tables" / name])).run()
        pairs = ", ".join(f"{first} ↔ {second}" for first, second in snapshot.hidden)
        print_row(name, f"{snapshot.rows:,}", pairs or "–")


def measure_search_time(seed: int) -> None:
    print_header("Seconds", "Table", "Rows", "Default run", "Of which, hidden causes")
    made = {
        "linear, 15 variables": world("linear", 300, seed, hidden=_PLANTED),
        "mixed, 15 variables": world("mixed", 20_000, seed, hidden=_PLANTED),
        "linear, 300 variables": world("linear", 2000, seed, 300, hidden=30),
        "alarm": table_with(_PLANTED, "alarm", 20_000, seed),
        "andes": table_with(_PLANTED, "andes", 20_000, seed),
    }
    for name, each in made.items():
        study, started = Study(each.frame), perf_counter()
        study.run()
        finished = perf_counter()
        suspected_causes(study._loop.context(), study._loop.structure.undecided_arcs)
        seconds = (finished - started, perf_counter() - finished)
        print_row(name, f"{study.rows:,}", *(f"{part:.3f}" for part in seconds))


def table_with(hidden: int, kind: str, rows: int, seed: int) -> World:
    """A world with so many hidden causes, or a network without so many of its common causes."""
    if kind in (*KINDS, *OTHER_KINDS):
        return world(kind, rows, seed, hidden=hidden)
    case = cases.sampled(kind, rows, seed)
    truth = nx.DiGraph(case.true_arcs)
    forks = sorted(name for name in truth if truth.out_degree(name) > 1)
    dropped = set(np.random.default_rng(seed).permutation(forks)[:hidden].tolist())
    # The latent projection: a dropped variable acts on all that it reaches through dropped ones.
    onward = nx.transitive_closure(nx.DiGraph(truth.out_edges(dropped)))
    effects = [sorted({*onward[name]} - dropped) for name in dropped]
    pairs = sorted({pair for some in effects for pair in combinations(some, 2)})
    table = case.table
    columns = {
        variable.name: np.array([f"is {state}" for state in variable.states])[codes]
        for variable, codes in zip(table.schema.variables, table.block.codes, strict=True)
        if variable.name not in dropped and codes.min() < codes.max()
    }
    through = [(a, b) for a, via in truth.in_edges(dropped) for b in onward[via]]
    arcs = sorted(arc for arc in {*truth.edges, *through} if columns.keys() >= {*arc})
    return World(columns, tuple(arcs), tuple(each for each in pairs if columns.keys() >= {*each}))


def ours(made: World) -> _Pairs:
    return set(map(frozenset, Study(made.frame).run().hidden))


def fci(made: World) -> _Pairs:
    """FCI's bidirected edges, at its default level of 0.05.

    It tests by chi-square if every column has states, and else by Fisher's z on their numbers.
    """
    from causallearn.search.ConstraintBased.FCI import fci as search

    names, columns = list(made.columns), made.columns.values()
    coded = [np.unique(c, return_inverse=True)[1] if c.dtype.kind == "U" else c for c in columns]
    test = "chisq" if all(column.dtype.kind == "U" for column in columns) else "fisherz"
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        graph, _ = search(np.column_stack(coded).astype(float), test, show_progress=False)
    # `heads[a, b]`: the link has an arrowhead at a's end.
    heads = graph.graph == 1
    return {frozenset((names[a], names[b])) for a, b in np.argwhere(heads & heads.T)}


def _identifiable(made: World) -> _Pairs:
    graph = nx.DiGraph(made.arcs)
    graph.add_nodes_from(made.columns)
    graph.add_edges_from((pair, end) for pair in made.hidden for end in pair)

    def are_linked(first: str, second: str) -> bool:
        """In the maximal ancestral graph: if their ancestors do not separate them, nothing does."""
        given = {*nx.ancestors(graph, first), *nx.ancestors(graph, second)} & made.columns.keys()
        return not nx.is_d_separator(graph, first, second, given - {first, second})

    def is_collider(middle: str, far: str) -> bool:
        effects = nx.descendants(graph, middle)
        others = made.columns.keys() - effects - {middle, far}
        return far not in effects and any(
            are_linked(other, middle) and not are_linked(other, far) for other in others
        )

    return {frozenset((a, b)) for a, b in made.hidden if is_collider(a, b) and is_collider(b, a)}
