"""Synthetic worlds of numbers and scales, each with its true arcs."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np
import pyarrow as pa

from bandoler_gui.support.arrays import Floats
from benchmarks.cases import DATA

# The five kinds that the headline figures sum over, and some harder ones.
KINDS = ("linear", "skewed", "curved", "mixed", "ordinal")
OTHER_KINDS = ("interactions", "zeros", "heavy tails", "logistic")
_CURVES: tuple[Callable[[Floats], Floats], ...] = (
    lambda x: np.tanh(1.5 * x),
    np.square,
    lambda x: np.sin(1.5 * x),
    np.abs,
)


@dataclass(frozen=True)
class World:
    """Synthetic rows, whose columns are shuffled and renamed so that no order shows in them."""

    columns: dict[str, np.ndarray]
    arcs: tuple[tuple[str, str], ...]
    # The pairs that share a cause which has no column.
    hidden: tuple[tuple[str, str], ...] = ()

    @property
    def frame(self) -> pa.Table:
        return pa.table(self.columns)


def world(
    kind: str, rows: int, seed: int, variables: int = 15, degree: float = 3, hidden: int = 0
) -> World:
    """Weights of ±0.4 to 1 on standardised parents, and unit noise. The seed fixes the model.

    Each of the `hidden` causes is one more parent of two variables that no arc joins.
    """
    model = np.random.default_rng([seed, (*KINDS, *OTHER_KINDS).index(kind)])
    noise = np.random.default_rng([seed, rows, 1])
    pairs = combinations(range(variables), 2)
    arcs = [pair for pair in pairs if model.random() < degree / (variables - 1)]
    apart = sorted({*combinations(range(variables), 2)} - {*arcs})
    confounded = [apart.pop(model.integers(len(apart))) for _ in range(hidden)]
    latents = {pair: noise.normal(size=rows) for pair in confounded}
    share_with_states = {"mixed": 0.5, "logistic": 1.0}.get(kind, 0.0)
    causes: list[Floats] = []
    columns: list[np.ndarray] = []
    for child in range(variables):
        parents = [causes[parent] for parent, head in arcs if head == child]
        parents += [latent for pair, latent in latents.items() if child in pair]
        if model.random() < share_with_states:
            states = int(model.integers(2, 4))
            logits = [np.zeros(rows)]
            logits += [2 * _signal(kind, parents, rows, model) for _ in range(states - 1)]
            codes = (logits + noise.gumbel(size=(states, rows))).argmax(axis=0)
            causes.append(_standardised(model.permutation(states)[codes]))
            columns.append(np.array(["red", "green", "blue"])[codes])
            continue
        errors = noise.standard_t(3, rows) / 3**0.5 if kind == "heavy tails" else None
        value = _signal(kind, parents, rows, model)
        value = value + (noise.normal(size=rows) if errors is None else errors)
        causes.append(_standardised(value))
        columns.append(_recorded(kind, causes[-1], model, noise))
    return _shuffled(columns, arcs, model, confounded)


def gaussian(name: str, rows: int, seed: int) -> World:
    """Synthetic rows from one of the public linear Gaussian networks."""
    network = json.loads((DATA / "gaussian" / f"{name}.json").read_text())
    random, graph = np.random.default_rng(seed), nx.DiGraph(map(tuple, network["arcs"]))
    graph.add_nodes_from(network["nodes"])
    values: dict[str, Floats] = {}
    for node in nx.topological_sort(graph):
        cpd = network["cpds"][node]
        slopes = {term: slope for term, (slope,) in cpd["coefficients"].items()}
        mean = slopes["(Intercept)"] + sum(slopes[p] * values[p] for p in cpd["parents"])
        values[node] = random.normal(mean, cpd["variance"][0] ** 0.5, rows)
    number = list(values).index
    return _shuffled([*values.values()], [(number(a), number(b)) for a, b in graph.edges], random)


def _signal(kind: str, parents: list[Floats], rows: int, model: np.random.Generator) -> Floats:
    if kind == "curved":
        parents = [_standardised(_CURVES[model.integers(4)](parent)) for parent in parents]
    if kind == "interactions" and len(parents) > 1:
        parents = [*parents, _standardised(parents[0] * parents[1])]
    weights = model.uniform(0.4, 1, len(parents)) * model.choice([-1, 1], len(parents))
    return weights @ np.reshape(parents, (len(parents), rows))


def _recorded(
    kind: str, value: Floats, model: np.random.Generator, noise: np.random.Generator
) -> np.ndarray:
    if kind == "skewed" and model.random() < 0.8:
        return np.exp(value)
    if kind == "ordinal":
        cuts = np.array([-1.3, -0.45, 0.45, 1.3]) + model.uniform(-0.3, 0.3, 4)
        return np.searchsorted(cuts, value) + 1
    if kind == "zeros" and model.random() < 0.5:
        return np.floor(np.maximum(10 * value, 0) ** 1.3)
    return value


def _standardised(values: np.ndarray) -> Floats:
    return (values - values.mean()) / (values.std() or 1.0)


def _shuffled(
    columns: list[np.ndarray],
    arcs: Iterable[tuple[int, int]],
    random: np.random.Generator,
    confounded: Iterable[tuple[int, int]] = (),
) -> World:
    order = random.permutation(len(columns)).tolist()
    names = {variable: f"x{place}" for place, variable in enumerate(order)}
    named, hidden = (tuple((names[a], names[b]) for a, b in pairs) for pairs in (arcs, confounded))
    return World({names[variable]: columns[variable] for variable in order}, named, hidden)
