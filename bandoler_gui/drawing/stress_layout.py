"""Places a large network so that distances in the drawing follow distances along the arcs.

Layers alone stretch the arcs of a large network across the whole drawing. This is stress
majorisation (Gansner, Koren and North), with each child pushed below its parents after each step.
"""

from collections.abc import Generator

import numpy as np

from bandoler_gui.support.arrays import Floats, Ints

_ROUNDS = 150
# The length of an arc, in rows.
_ARC = 2.0
# How far apart unconnected variables would like to be, as a share of the longest distance.
_APART = 0.6


def stress_layout(size: int, ends: Ints) -> Generator[None, None, Floats]:
    """The layout, indexed [variable, axis], with each child at least 1 below its parents.

    Every variable must have an arc.
    """
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph(ends.tolist())
    hops = np.full((size, size), -1.0)
    for source, distances in nx.all_pairs_shortest_path_length(graph.to_undirected()):
        hops[source, list(distances)] = list(distances.values())
        yield
    hops[hops < 0] = max(_APART * hops.max(), 3)
    wanted = (_ARC * hops).astype(np.float32)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    weights /= weights.sum(axis=1, keepdims=True)
    pushes = weights * wanted
    # The arcs in batches, each after every arc that leads to it.
    generations = [ends[np.isin(ends[:, 0], tails)] for tails in nx.topological_generations(graph)]
    points = _first_guess(_ARC * hops)
    for turn in range(_ROUNDS):
        yield
        x, y = points.T
        lengths = np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
        forces = pushes / np.maximum(lengths, 1e-3)
        points = (weights - forces) @ points + forces.sum(axis=1, keepdims=True) * points
        # Gently at first, so that the drawing can unfold.
        firmness = min(4 * (turn + 1) / _ROUNDS, 1.0)
        points[:, 1] += firmness * (_downhill(points[:, 1], generations) - points[:, 1])
    return points.astype(np.float64)


def _first_guess(wanted: Floats) -> Floats:
    """Classical scaling, from a sample of pivots."""
    squares = wanted[:, :: max(len(wanted) // 40, 1)] ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes = np.linalg.svd(centred, full_matrices=False)[0][:, :2]
    # Variables with the same neighbours would otherwise never part.
    jitter = np.random.default_rng(0).normal(0, 0.1, axes.shape)
    guess: Floats = (axes / np.ptp(axes) * wanted.max() + jitter).astype(np.float32)
    return guess


def _downhill(heights: Floats, generations: list[Ints]) -> Floats:
    """Midway between pushing children down and pulling parents up, which both mend every arc."""
    down, up = heights.copy(), heights.copy()
    for arcs in generations:
        np.maximum.at(down, arcs[:, 1], down[arcs[:, 0]] + 1.01)
    for arcs in reversed(generations):
        np.minimum.at(up, arcs[:, 0], up[arcs[:, 1]] - 1.01)
    return (down + up) / 2
