"""One variable's distribution in each of many rows, given whatever else each row holds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.graphs.triangulation import Scope
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.junction_tree import factor, junction_tree
from bandoler_gui.network.inference.marginals import Effort, ImpossibleEvidenceError, infer
from bandoler_gui.network.inference.noisy_chains import chained
from bandoler_gui.network.inference.value_model import over_values
from bandoler_gui.network.inference.value_prediction import Grid, predict_values
from bandoler_gui.support.arrays import Codes, Flags, Floats, Ints

# Rows share a tree up to this size. Past it, a tree for each row's missing values is cheaper.
_SHARED_CELLS = 200_000
_CELLS_AT_ONCE = 4_000_000
_EACH_ROW = Effort(cells=1_000_000, samples=5_000)


@dataclass(frozen=True, eq=False)
class RowPosteriors:
    """The target's posterior distribution in each row."""

    # Indexed [row, state]. All zero where the cells that bear on the target are impossible.
    probabilities: Floats
    # For each row, how many independent cases its answer is worth. An exact one has infinity.
    effective_sizes: Floats

    @property
    def sampled(self) -> int:
        """How many rows were too costly to answer exactly."""
        return int(np.isfinite(self.effective_sizes).sum())


def predict(
    network: Factorisation,
    target: int,
    codes: Codes,
    unknown: Flags,
    was_set: Flags | None = None,
    poll_cancel: Callable[[], None] = lambda: None,
) -> RowPosteriors:
    """The target's posterior in each row, given the states of the row's other known cells.

    The masks are indexed as the codes are, `[variable, row]`. The target's cells are not read.
    A cell that `was_set` by intervention says nothing about its causes.
    """
    sizes, rows = network.sizes, codes.shape[1]
    if sizes[target] == 1:
        return RowPosteriors(np.ones((rows, 1)), np.full(rows, np.inf))
    network = chained(network)
    sizes, links = network.sizes, ((0, len(network.variables) - len(sizes)), (0, 0))
    unknown = np.pad(unknown, links, constant_values=True)
    unknown[target] = True
    codes = np.pad(codes, links) if len(codes) < len(sizes) else codes
    was_set = np.zeros_like(unknown) if was_set is None else np.pad(was_set, links) & ~unknown
    free = {v for v in np.flatnonzero(unknown.any(axis=1)).tolist() if sizes[v] > 1} | {target}
    seen = np.flatnonzero(~unknown.all(axis=1)).tolist()
    scopes = _relevant_families(
        network.dag, target, free, with_ancestors(network.dag, [target, *seen])
    )
    if any(scope[-1] in network.large for scope in scopes):
        findings = Findings.of_rows(network.terms, codes, {}, unknown, was_set)
        masses, worth = predict_values(over_values(network), target, findings, poll_cancel)
        by_state = Grid.of(network, target).by_state(masses, sizes[target])
        return RowPosteriors(by_state, worth)
    used = sorted({variable for scope in scopes for variable in scope})
    partly_missing = [variable for variable in used if variable in free and variable in seen]
    planned = [*(tuple(v for v in scope if v in free) for scope in scopes), *zip(partly_missing)]
    tree = junction_tree(tuple(planned), sizes, _SHARED_CELLS)
    if tree is None and rows == 1:
        poll_cancel()
        return _infer_row(network, target, codes[:, 0], ~unknown[:, 0], was_set[:, 0])
    if tree is None:
        # Alone, a row's known cells drop out of the tree, which is then mostly small.
        singles = (np.s_[:, row : row + 1] for row in range(rows))
        found = [
            predict(network, target, codes[s], unknown[s], was_set[s], poll_cancel) for s in singles
        ]
        return RowPosteriors(
            np.vstack([p.probabilities for p in found]),
            np.hstack([p.effective_sizes for p in found]),
        )
    probabilities = np.empty((rows, sizes[target]))
    step = max(1, _CELLS_AT_ONCE // (tree.cells + len(used)))
    for part in (slice(start, start + step) for start in range(0, rows, step)):
        poll_cancel()
        states: dict[int, Ints] = {
            v: (codes[v, part] * ~unknown[v, part]).astype(np.int64) for v in used if v not in free
        }
        tables = [factor(scope, network.tables[scope[-1]], states)[1] for scope in scopes]
        for place, (*_, child) in enumerate(scopes):
            if was_set[child, part].any():
                tables[place] = np.where(was_set[child, part], 1.0, tables[place])
        for v in partly_missing:
            tables.append(1.0 * (unknown[v, part] | (np.c_[: sizes[v]] == codes[v, part])))
        probabilities[part] = tree.solve(tables, [target])[0][target].T
    return RowPosteriors(probabilities, np.full(rows, np.inf))


def _relevant_families(dag: Dag, target: int, free: set[int], relevant: set[int]) -> list[Scope]:
    """The families that the target reaches through variables that are not always known."""
    reached, families = [target], set()
    for variable in reached:
        for child in relevant.intersection((variable, *dag.children[variable])):
            families.add(child)
            reached += free.intersection((child, *dag.parents[child])).difference(reached)
    return [(*dag.parents[child], child) for child in sorted(families)]


def _infer_row(
    network: Factorisation, target: int, row: Codes, known: Flags, was_set: Flags
) -> RowPosteriors:
    """One row by general inference, which samples if it must."""
    name = network.names[target]
    given, do = (
        {v.name: v.states[row[place]] for place, v in enumerate(network.variables) if mask[place]}
        for mask in (known, was_set)
    )
    try:
        beliefs = infer(network, given, do, targets=[name], effort=_EACH_ROW)
    except ImpossibleEvidenceError:
        return RowPosteriors(np.zeros((1, network.sizes[target])), np.full(1, np.inf))
    worth = np.inf if beliefs.exact else beliefs.margin**-2
    return RowPosteriors(np.array([list(beliefs.marginals[name].values())]), np.full(1, worth))
