"""Slow, plain versions of what the engine computes, sharing no code with it."""

from collections import Counter
from itertools import combinations, product
from math import lgamma, log, prod, sqrt

import networkx as nx
import numpy as np


def plain_table(codes, sizes, child, parents, weights=1.0):
    members = [*parents, child]
    table = np.zeros([sizes[member] for member in members])
    np.add.at(table, tuple(codes[members]), weights)
    return table


def regret(values, rows):
    if values == 1:
        return 0.0
    a = values / rows
    c = 1 / 2 + sqrt(1 + 4 / a) / 2
    return rows * (log(a) + (a + 2) * log(c) - 1 / c) - log(c + 2 / a) / 2


def plain_score(name, codes, sizes, child, parents):
    rows, r, q = codes.shape[1], sizes[child], prod(sizes[parent] for parent in parents)
    n_jk = Counter(zip(*codes[[*parents, child]].tolist(), strict=True))
    n_j = Counter()
    for cell, count in n_jk.items():
        n_j[cell[:-1]] += count
    if name in ("k2", "bdeu", "bds"):
        a = {"k2": 1, "bdeu": 1 / (q * r), "bds": 1 / (len(n_j) * r)}[name]
        return sum(lgamma(r * a) - lgamma(r * a + n) for n in n_j.values()) + sum(
            lgamma(a + n) - lgamma(a) for n in n_jk.values()
        )
    penalty = {
        "bic": log(rows) / 2 * q * (r - 1),
        "aic": q * (r - 1),
        "mdl": log(rows) / 2 * q * (r - 1) + len(parents) * log(len(sizes)),
        "qnml": regret(q * r, rows) - regret(q, rows),
    }[name]
    return sum(n * log(n / n_j[cell[:-1]]) for cell, n in n_jk.items()) - penalty


def all_dags(size):
    """Every acyclic graph on `size` nodes, as a frozenset of arcs."""
    pairs = list(combinations(range(size), 2))
    for choice in product(range(3), repeat=len(pairs)):
        arcs = [pair[::-1] if way == 2 else pair for pair, way in zip(pairs, choice) if way]  # noqa: B905
        if nx.is_directed_acyclic_graph(nx.DiGraph(arcs)):
            yield frozenset(arcs)
