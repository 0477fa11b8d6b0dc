"""The hill climber of algorithms B and FG: its models are networks, and its parts are families."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.counts.families import NO_PARENT, toggled
from bandoler_gui.graphs.dag import Arc, Dag, Family
from bandoler_gui.learners.hill_climbing.arc_moves import legal_moves, rules_of
from bandoler_gui.learners.papers.climbing import Move
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.arrays import Flags, Floats, Ints

# Move `(child, 3 * parent + operator)` acts on the arc from that parent to that child.
_ADD, _DELETE, _REVERSE = range(3)
# Gives each family's score, or minus infinity for one that cannot be scored.
Scores = Callable[[Sequence[Family]], Floats]


def addition(arc: Arc) -> Move:
    """The move that adds the arc."""
    return arc[1], 3 * arc[0] + _ADD


def additions_only(biases: Biases) -> Biases:
    """The biases, with no deletion or reversal allowed."""
    return replace(biases, operators=replace(biases.operators, delete=False, reverse=False))


class ArcClimber:
    """A `Climber` that changes one arc at a time. It is valid until the rows change."""

    def __init__(self, biases: Biases, scorer: TableScorer, scores: Scores) -> None:
        self._rules, self._scorer, self._scores = rules_of(biases), scorer, scores
        size = biases.space.size
        # The network that these two describe.
        self._dag = Dag.empty(size)
        self._parents = np.full((size, self._rules.parent_limits.max()), NO_PARENT)
        # `_toggles[child, v]`: the gain of toggling v as a parent, or NaN until it is wanted.
        self._toggles = np.full((size, size), np.nan)

    def parts(self, model: Dag) -> Sequence[Family]:
        return model.families

    def legal(self, model: Dag) -> Flags:
        self._go_to(model)
        sizes, most_cells = self._scorer.counts.sizes, float(self._scorer.most_cells)
        return legal_moves(self._rules, self._parents, sizes, most_cells).reshape(len(model), -1)

    def gains(self, model: Dag, wanted: Flags) -> Floats:
        self._go_to(model)
        child, pair = np.divmod(np.flatnonzero(wanted), wanted.shape[1])
        parent, turns = pair // 3, pair % 3 == _REVERSE
        turned = parent[turns], child[turns]
        self._score(model, np.append(child, turned[0]), np.append(parent, turned[1]))
        found = self._toggles[child, parent]
        found[turns] += self._toggles[turned]
        gains = np.full(wanted.shape, -np.inf)
        gains[child, pair] = found
        return gains

    def after(self, model: Dag, move: Move) -> Dag:
        child, (parent, operator) = move[0], divmod(move[1], 3)
        model = model.toggled(parent, child)
        return model.toggled(child, parent) if operator == _REVERSE else model

    def _go_to(self, model: Dag) -> None:
        if model is not self._dag:
            for child, (old, new) in enumerate(zip(self._dag.parents, model.parents, strict=True)):
                if old != new:
                    self._parents[child], self._toggles[child] = NO_PARENT, np.nan
                    self._parents[child, : len(new)] = new
            self._dag = model

    def _score(self, model: Dag, children: Ints, variables: Ints) -> None:
        if (unknown := np.isnan(self._toggles[children, variables])).any():
            children, variables = children[unknown], variables[unknown]
            bases = [model.families[child] for child in children.tolist()]
            scores = self._scores([*bases, *map(toggled, bases, variables.tolist())])
            before, after = scores[: len(bases)], scores[len(bases) :]
            # Nothing can be compared with a family that has no score.
            self._toggles[children, variables] = after - np.where(before > -np.inf, before, np.inf)
