"""Finds a sparse network that obeys a model space, which shows that there is one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandoler_gui.biases.draft import Draft
from bandoler_gui.biases.feasible_orders import sparsest, starting_order
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.support.arrays import Floats

# The dead ends allowed to each attempt. The question is NP-hard, so the effort is bounded.
_PATIENCE = (20, 20, 20, 50, 50, 100, 400)
# Of two equally cheap paths, this makes the shorter win.
_STEP = 1e-3


class UndecidedError(Exception):
    """The search neither found a network nor showed that there is none."""


@dataclass(frozen=True)
class _Need:
    first: int
    second: int
    is_path: bool

    def is_met(self, draft: Draft) -> bool:
        if self.is_path:
            return bool(draft.leads[self.first, self.second])
        return bool(draft.arcs[self.first, self.second] or draft.arcs[self.second, self.first])


def find_witness(space: ModelSpace, costs: Floats | None = None) -> Dag | None:
    """A network of what is required, or None. It favours arcs of low `costs[parent, child]`."""
    if space.precedes.diagonal().any() or space.ordered.diagonal().any():
        return None
    if space.is_local:
        order = None if (space.is_required & ~space.allowed).any() else starting_order(space)
        return None if order is None else sparsest(space, order)
    draft = Draft(space)
    for arc in space.fixed_arcs:
        if not draft.can_add(*arc):
            return None
        draft.add(*arc)
    needs = [_Need(*pair, is_path=True) for pair in space.required_paths]
    needs += [_Need(*pair, is_path=False) for pair in space.open_links]
    costs = np.ones((space.size, space.size)) if costs is None else costs
    for patience in _PATIENCE:
        outcome = _backtrack(space, draft, needs, costs, patience)
        if not isinstance(outcome, _Need):
            return outcome
        # What could not be met is tried first next time, before other choices get in its way.
        needs.sort(key=lambda need: need != outcome)
    raise UndecidedError


def _backtrack(
    space: ModelSpace, start: Draft, needs: list[_Need], costs: Floats, patience: int
) -> Dag | _Need | None:
    """A network; or None if there is none; or, out of patience, the furthest need that failed."""
    # Each level offers drafts, with the need that it works on and the tip of its growing path.
    levels: list[tuple[int, Iterator[tuple[Draft, int]]]] = [(-1, iter([(start, 0)]))]
    furthest = 0
    while levels:
        worked_on, choices = levels[-1]
        if (choice := next(choices, None)) is None:
            levels.pop()
            patience -= 1
            if patience < 0 and levels:
                return needs[furthest]
            continue
        draft, tip = choice
        unmet = (i for i in range(max(worked_on, 0), len(needs)) if not needs[i].is_met(draft))
        if (index := next(unmet, None)) is None:
            return draft.dag
        need, furthest = needs[index], max(furthest, index)
        if need.is_path:
            tip = tip if index == worked_on else need.first
            levels.append((index, _next_steps(space, draft, need, tip, costs)))
        else:
            levels.append((index, _directions(draft, need, costs)))
    return None


def _directions(draft: Draft, link: _Need, costs: Floats) -> Iterator[tuple[Draft, int]]:
    for arc in sorted([(link.first, link.second), (link.second, link.first)], key=costs.item):
        if draft.can_add(*arc):
            yield draft.with_arc(*arc), arc[1]


def _next_steps(
    space: ModelSpace, draft: Draft, path: _Need, tip: int, costs: Floats
) -> Iterator[tuple[Draft, int]]:
    """Each arc that carries a path on from its tip to somewhere new, most promising first."""
    # Paths that all entered one variable would give it a table too large to count.
    crowding = _STEP * draft.arcs.sum(axis=0)
    steps = np.where(draft.addable_causes(), costs + _STEP + crowding, np.inf)
    steps[draft.arcs & ~space.is_confounded] = 0.0
    to_go = np.where(draft.leads[:, path.second], 0.0, np.inf)
    while (shorter := (steps + to_go).min(axis=1) < to_go).any():
        to_go[shorter] = (steps[shorter] + to_go).min(axis=1)
    tails, heads = np.flatnonzero(draft.leads[tip]), np.flatnonzero(~draft.leads[path.first])
    totals = (steps[np.ix_(tails, heads)] + to_go[heads]).ravel()
    for index in totals.argsort(kind="stable")[: np.isfinite(totals).sum()]:
        head = int(heads[index % len(heads)])
        yield draft.with_arc(int(tails[index // len(heads)]), head), head
