"""Refines a model's tables on rows, by EM where cells are unobserved."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.dialogue.refinement.posterior import expectation, line_chances
from bandoler_gui.dialogue.refinement.worth import TableEvidence, chances_of_doubts
from bandoler_gui.network.network import Network
from bandoler_gui.network.shrinkage import Cpt
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.phrases import counted
from bandoler_gui.support.workers import PollCancel

# The rows that the model is worth, by variable. None stands for every other variable.
Worths = Mapping[str | None, float]
# A table that is worth this many rows is not moved at all.
CERTAIN = 1e9
# EM stops once a step gains fewer nats than this, in all the rows or in each, or after many steps.
_SETTLED, _SETTLED_A_ROW, _MOST_STEPS = 0.1, 1e-4, 40


@dataclass(frozen=True, eq=False)
class Fit:
    """A model with its tables refined."""

    network: Network
    cpts: tuple[Cpt, ...]
    notes: tuple[str, ...] = ()


def fit_tables(
    model: Network, cases: Cases, worths: Worths, poll_cancel: PollCancel = lambda: None
) -> Fit:
    """The posterior mean of each table, with the model's as the prior.

    A stated worth is an equivalent sample size: each line gets the share of it that the model
    expects, but a row at least. Any other table's worth is estimated (see `worth.py`),
    and if it is a noisy-MAX, it stays as it is until the rows speak against it.
    """
    if not model.variables:
        return Fit(model, ())
    tables, stated = tuple(model.tables), _worths_by_line(model, worths)
    network, last = replace(model, tables=tables, regressions={}, noisy={}), -np.inf
    evidence: dict[int, TableEvidence] = {}
    for _ in range(_MOST_STEPS if cases.missing.any() else 1):
        poll_cancel()
        expected = expectation(network, cases)
        for v, counts in enumerate(expected.counts):
            if not (v in stated or (v in evidence and (evidence[v].counts == counts).all())):
                evidence[v] = TableEvidence(tables[v], counts)
        chances, cpts = chances_of_doubts(list(evidence.values())), []
        for v, (table, counts) in enumerate(zip(tables, expected.counts, strict=True)):
            is_stated = v in stated
            cpt = (
                _posterior(table, stated[v], counts)
                if is_stated
                else evidence[v].posterior(chances)
            )
            stays_noisy = model.names[v] in model.noisy and not is_stated and evidence[v].keeps_form
            cpts.append(
                cpt if counts.any() and not stays_noisy else cpt._replace(probabilities=table)
            )
        network = replace(network, tables=tuple(cpt.probabilities for cpt in cpts))
        now = float(np.nansum(expected.log_likelihoods * cases.weights))
        if abs(now - last) < max(_SETTLED, _SETTLED_A_ROW * len(cases)):
            break
        last = now
    kept = {name for v, name in enumerate(model.names) if network.tables[v] is tables[v]}
    network = replace(network, noisy={name: n for name, n in model.noisy.items() if name in kept})
    costly = int(np.isnan(expected.log_likelihoods).sum())
    return Fit(network if len(cases) else model, tuple(cpts), _notes(costly))


def stated_worth(worths: Worths, name: str) -> float | None:
    """The worth that a variable's table was given, if any."""
    return worths.get(name, worths.get(None))


def _worths_by_line(model: Network, worths: Worths) -> dict[int, Floats]:
    found = {v: stated_worth(worths, name) for v, name in enumerate(model.names)}
    stated = {variable: rows for variable, rows in found.items() if rows is not None}
    chances = line_chances(model) if min(stated.values(), default=CERTAIN) < CERTAIN else []
    return {
        v: np.maximum(rows * chances[v], min(rows, 1.0)) if rows < CERTAIN else np.array(CERTAIN)
        for v, rows in stated.items()
    }


def _posterior(table: Floats, worths: Floats, counts: Floats) -> Cpt:
    # A line with no worth and no rows stays the model's.
    worths = worths.clip(1e-9)
    totals = worths + counts.sum(axis=-1, keepdims=True)
    means = table if worths.min() >= CERTAIN else (worths * table + counts) / totals
    return Cpt(counts, means, np.broadcast_to(totals, table.shape))


def _notes(costly: int) -> tuple[str, ...]:
    if not costly:
        return ()
    return (
        f"Too much is unobserved in {counted(costly, 'row')} to work it out exactly. There, a "
        "table is refined and tested only if its variable and all its parents are observed.",
    )
