"""Tells the expert of a shift in a variable's behaviour."""

from functools import partial

import numpy as np

from bandoler_gui.dialogue.changes.drift_detection import THRESHOLD, Drift
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.prompts import FOR_GOOD, Answer, Frequencies, Prompt, Settled
from bandoler_gui.knowledge.statements import Exclude
from bandoler_gui.support.phrases import listed


def alert_for(drift: Drift, context: DialogueContext, *, forgetting: bool) -> Prompt:
    """The prompt for a drift. It does not pause if forgetting lets the network follow by itself."""
    variables, child = context.schema.variables, drift.variables[0]
    # Excluded rows are taken to lie before the shift.
    earlier = drift.row + context.rows - context.counts.stop
    row, name, states = earlier + 1, variables[child].name, variables[child].states
    before, since = (counts.reshape(-1, len(states)) for counts in (drift.before, drift.since))
    old, new = ((c + 0.5) / (c + 0.5).sum(axis=1, keepdims=True) for c in (before, since))
    line = int((since * np.log(new / old)).sum(axis=1).argmax())
    state = int((new[line] - old[line]).argmax())
    given = np.unravel_index(line, drift.since.shape[:-1])
    where = context.condition_text(context.shown.parents[child], given)
    others = [variables[variable].name for variable in drift.variables[1:]]
    names = (name, *others)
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
        answers=_answers(earlier, context.rows, names),
        pauses=not forgetting,
    )


def _answers(earlier: int, rows: int, names: tuple[str, ...]) -> tuple[Answer, ...]:
    """To a change in these variables that came after `earlier` of the `rows`."""
    row = earlier + 1
    note = f"{names[0]} changed at row {row:,}."
    answer = partial(Answer, settles=Settled(("change", *sorted(names), str(row)), FOR_GOOD))
    older, newer = Exclude(until=earlier, note=note), Exclude(since=earlier, note=note)
    forget, aside = f"Learn only from row {row:,} on.", f"Leave out row {row:,} and all after it."
    return (
        answer("forget", "Forget the older rows", forget, (older,), rows=earlier),
        answer("keep", "Keep them all", "Learn one network for before and since."),
        answer("set aside", "Set the new rows aside", aside, (newer,), rows=rows - earlier),
    )
