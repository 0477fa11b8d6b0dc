"""Beam search over changes of one arc, each checked against the whole model space."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import leads_to
from bandoler_gui.learners.hill_climbing.arc_moves import Rules, arc_gains, rules_of
from bandoler_gui.scores.scorer import TOLERANCE, Scorer


def beam_search(start: Dag, biases: Biases, scorer: Scorer, width: int, step: int) -> Dag:
    """The best network found by a beam of `width`, which ends after `step` rounds with no gain."""
    rules, seen = rules_of(biases), {start}
    best, best_gain, beam, idle = start, 0.0, {start: 0.0}, 0
    while beam and idle < step:
        found: dict[Dag, float] = {}
        for dag, gain in beam.items():
            # In the last round only a record is of any use.
            least = best_gain - gain + TOLERANCE if idle + 1 == step else -np.inf
            moves = _neighbours(dag, biases, scorer, rules, least)
            for neighbour, change in islice((move for move in moves if move[0] not in seen), width):
                found[neighbour] = gain + change
        beam = dict(sorted(found.items(), key=lambda item: -item[1])[:width])
        seen.update(beam)
        idle += 1
        for dag, gain in beam.items():
            if gain > best_gain + TOLERANCE:
                best, best_gain, idle = dag, gain, 0
    return best


def _neighbours(
    dag: Dag, biases: Biases, scorer: Scorer, rules: Rules, least: float
) -> Iterator[tuple[Dag, float]]:
    """The legal networks one change away that gain more than `least`, best first."""
    space, size = biases.space, len(dag)
    gains = arc_gains(list(dag.families), scorer.scores_of(dag), space, scorer)
    present = np.zeros((size, size), np.bool_)
    for parent, child in dag.arcs:
        present[child, parent] = True
    has_room = (present.sum(axis=1) < rules.parent_limits)[:, None]
    may_toggle = np.where(present, rules.may_delete, rules.may_add & has_room & ~present.T)
    may_turn = present & rules.may_reverse & has_room.T
    changes = np.where([may_toggle, may_turn], [gains, gains + gains.T], -np.inf).ravel()
    hopeful = np.flatnonzero(changes > least)
    # Rounding keeps the noise in equal scores from choosing among them.
    for index in hopeful[np.argsort(-changes[hopeful].round(5), kind="stable")].tolist():
        turning, (child, parent) = index >= size * size, divmod(index % (size * size), size)
        changed = dag.toggled(parent, child)
        if turning:
            changed, is_cyclic = changed.toggled(child, parent), leads_to(changed, parent, child)
        else:
            is_cyclic = not present[child, parent] and leads_to(dag, child, parent)
        if not is_cyclic and space.contains(changed):
            yield changed, float(changes[index])
