"""What true knowledge of each kind is worth."""

from collections.abc import Callable, Sequence
from statistics import fmean

import networkx as nx
import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.formats.knowledge.knowledge_networks import prior_network
from bandoler_gui.formats.network_files import read_graph
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.statements import Extent, Relation, Statement
from benchmarks import cases, judge
from benchmarks.printing import print_header, print_row

SHARES = (0.0, 0.25, 0.5, 1.0)
_Random = np.random.Generator
# From the true graph, the share of it that is known, and a source of chance.
_Expert = Callable[[nx.DiGraph, float, _Random], list[Statement]]


def _some(items: object, share: float, random: _Random) -> list:
    listed = sorted(items)
    return [listed[i] for i in random.permutation(len(listed))[: round(share * len(listed))]]


def _order(truth: nx.DiGraph, share: float, random: _Random) -> list[Statement]:
    known = set(_some(truth, share, random))
    rank = {name: random.random() for name in sorted(truth)}
    order = nx.lexicographical_topological_sort(truth, key=rank.get)
    return [said.Order(tuple((name,) for name in order if name in known))]


def _bans(truth: nx.DiGraph, share: float, random: _Random) -> list[Statement]:
    apart = _some(map(tuple, map(sorted, nx.non_edges(truth.to_undirected()))), share, random)
    others = nx.DiGraph(apart)
    return [said.Forbid(a, tuple(others[a]), Relation.LINK) for a in others if others[a]]


def _paths(truth: nx.DiGraph, share: float, random: _Random) -> list[Statement]:
    """As many paths as there are arcs make the whole share."""
    distant = set(nx.transitive_closure_dag(truth).edges) - set(truth.edges)
    pairs = _some(distant, share * len(truth.edges) / len(distant), random)
    return [said.Require(*pair, Relation.PATH) for pair in pairs]


def _part(truth: nx.DiGraph, share: float, random: _Random) -> list[Statement]:
    part = truth.subgraph(_some(truth, share, random))
    return [said.Structure(Extent.EXACTLY, tuple(part.edges), lone=tuple(nx.isolates(part)))]


def _each_arc(make: Callable[[str, str], Statement]) -> _Expert:
    return lambda truth, share, random: [make(*arc) for arc in _some(truth.edges, share, random)]


KINDS: dict[str, _Expert] = {
    "Required arcs": _each_arc(said.Require),
    "Required links": _each_arc(lambda a, b: said.Require(a, b, Relation.LINK)),
    "Required paths": _paths,
    "Forbidden links": _bans,
    "Forbidden paths, against arcs": _each_arc(lambda a, b: said.Forbid(b, a, Relation.PATH)),
    "Order of variables": _order,
    "Exact structure of variables": _part,
    "Starting guess of arcs": lambda truth, share, random: [
        said.Structure(Extent.GUESS, tuple(_some(truth.edges, share, random)))
    ],
    "Beliefs of 0.9 in arcs": _each_arc(lambda a, b: said.Believe(0.9, a, b)),
}


def measure_worth(names: Sequence[str], seeds: Sequence[int]) -> None:
    for rows in (500, 5000):
        title = (
            f"Mean SHD at {rows:,} rows, by the share of the truth that a simulated expert gives"
        )
        print_header(title, "Kind", *(f"{share:.0%}" for share in SHARES))
        samples = [(cases.sampled(name, rows, seed), seed) for name in names for seed in seeds]
        for kind, expert in KINDS.items():
            distances = (fmean(_distance(*s, expert, share) for s in samples) for share in SHARES)
            print_row(kind, *(f"{distance:.1f}" for distance in distances))
        worths = (
            fmean(_with_prior(n, rows, s, share) for n in names for s in seeds) for share in SHARES
        )
        print_row("True prior network, worth that share of the rows", *(f"{d:.1f}" for d in worths))


def _distance(case: cases.Case, seed: int, expert: _Expert, share: float) -> int:
    truth = nx.DiGraph(case.true_arcs)
    truth.add_nodes_from(case.table.schema.names)
    knowledge = expert(truth, share, np.random.default_rng(seed)) if share else []
    return judge.structural_hamming_distance(_learned(case.table, knowledge), case.true_arcs)


def _with_prior(name: str, rows: int, seed: int, share: float) -> int:
    case = cases.sampled(name, rows, seed)
    knowledge = [prior_network(case.network, share * rows)] if share else []
    return judge.structural_hamming_distance(_learned(case.table, knowledge), case.true_arcs)


def _learned(table: object, knowledge: object, seed: int = 0) -> judge.Arcs:
    return (
        Study(table, Settings(chunk="all", seed=seed, dialogue=False), knowledge).run().network.arcs
    )


def measure_interventions(seeds: Sequence[int]) -> None:
    columns = ("Right way", "Reversed", "Extra", "Missing", "Sum of errors")
    print_header("Sachs's 5,400 cells against the 20 published arcs", "Knowledge", *columns)
    graph = read_graph(cases.DATA / "formats" / "tetrad-graph" / "sachs.graph.txt")
    truth, table = set(graph.arcs), cases.DATA / "tables" / "sachs" / "sachs.interventional.txt"
    for statement in ("ignore INT", "intervention INT"):
        tallies = []
        for seed in seeds:
            arcs = _learned(table, statement, seed)
            found = {tuple(name.lower().replace("plcg", "plc") for name in arc) for arc in arcs}
            right, turned = len(found & truth), len({arc[::-1] for arc in found} & truth)
            errors = (turned, len(found) - right - turned, len(truth) - right - turned)
            tallies.append((right, *errors, sum(errors)))
        print_row(f"`{statement}`", *(f"{mean:.3g}" for mean in np.mean(tallies, axis=0)))
