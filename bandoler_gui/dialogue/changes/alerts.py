"""Tells the expert of a shift in a variable's behaviour."""

import numpy as np

from bandoler_gui.dialogue.changes.drift_detection import THRESHOLD, Drift
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.prompts import FOR_GOOD, Answer, Frequencies, Prompt, Settled
from bandoler_gui.knowledge.statements import Exclude
from bandoler_gui.support.phrases import listed


def alert_for(drift: Drift, context: DialogueContext, *, forgetting: bool) -> Prompt:
    """With forgetting on, the network follows by itself, so the alert does not pause."""
    variables, child = context.schema.variables, drift.variables[0]
    # Excluded rows are taken to lie before the shift.
    earlier = drift.row + context.rows - context.counts.stop
    row, name, states = earlier + 1, variables[child].name, variables[child].states
    before, since = (counts.reshape(-1, len(states)) for counts in (drift.before, drift.since))
    old, new = ((c + 0.5) / (c + 0.5).sum(axis=1, keepdims=True) for c in (before, since))
    line = int((since * np.log(new / old)).sum(axis=1).argmax())
    state = int((new[line] - old[line]).argmax())
    given = zip(
        context.shown.parents[child], np.unravel_index(line, drift.since.shape[:-1]), strict=True
    )
    where = " and ".join(
        f"{variables[parent].name} is {variables[parent].states[s]}" for parent, s in given
    )
    others = [variables[variable].name for variable in drift.variables[1:]]
    names, note = (name, *others), f"{name} changed at row {row:,}."
    settled = Settled(("change", *sorted(names), str(row)), FOR_GOOD)
    older, newer = Exclude(until=earlier, note=note), Exclude(since=earlier, note=note)
    return Prompt(
        kind="change",
        row=row,
        statements=(),
        variables=names,
        message=(
            f"{name} has behaved differently since about row {row:,}. "
            f"{f'When {where}, it' if where else 'It'} was {states[state]} "
            f"in {old[line, state]:.0%} of rows, and is now in {new[line, state]:.0%}."
            + (f" {listed(others)} changed too." if others else "")
        ),
        details=(
            f"A changed table predicts the last {context.rows - earlier:,} rows better by "
            f"{drift.nats:,.1f} nats. The threshold is {THRESHOLD:g}."
        ),
        frequencies=Frequencies(
            where or "Rows",
            (f"before row {row:,}", "since"),
            name,
            states,
            (tuple(before[line].clip(0).tolist()), tuple(since[line].tolist())),
        ),
        answers=(
            Answer(
                "forget",
                "Forget the older rows",
                f"Learn only from row {row:,} on.",
                (older,),
                (),
                settled,
                rows=earlier,
            ),
            Answer(
                "keep", "Keep them all", "Learn one network for before and since.", settles=settled
            ),
            Answer(
                "set aside",
                "Set the new rows aside",
                f"Leave out row {row:,} and all after it.",
                (newer,),
                (),
                settled,
                rows=context.rows - earlier,
            ),
        ),
        pauses=not forgetting,
    )
