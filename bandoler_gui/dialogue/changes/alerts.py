"""Tells the expert of a shift in a variable's behaviour."""

from functools import partial

import numpy as np

from bandoler_gui.dialogue.changes.drift_detection import THRESHOLD, Drift
from bandoler_gui.dialogue.changes.regression_change import Change, regression_change
from bandoler_gui.dialogue.changes.regression_drift import RegressionDrift
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.prompts import FOR_GOOD, Answer, Frequencies, Prompt, Settled
from bandoler_gui.knowledge.statements import Exclude
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.phrases import listed


def alert_for(drift: Drift, context: DialogueContext, *, forgetting: bool) -> Prompt:
    """The prompt for a drift. It does not pause if forgetting lets the network follow by itself."""
    variables, child = context.schema.variables, drift.variables[0]
    # Excluded rows are taken to lie before the shift.
    earlier = drift.row + context.rows - context.counts.stop
    row, name, states = earlier + 1, variables[child].name, variables[child].states
    if isinstance(drift.witness, RegressionDrift):
        change = regression_change(drift.witness, context.shown.families[child], drift.row, context)
        test = "A score test of its regression finds a change in the last {} rows, by"
    else:
        change = _table_change(*drift.witness, child, context)
        test = "A changed table predicts the last {} rows better by"
    others = [variables[variable].name for variable in drift.variables[1:]]
    names = (name, *others)
    return Prompt(
        kind="change",
        row=row,
        statements=(),
        variables=names,
        message=(
            f"{name} has behaved differently since about row {row:,}. {change.sentence}"
            + (f" {listed(others)} changed too." if others else "")
        ),
        details=(
            f"{test.format(f'{context.rows - earlier:,}')} "
            f"{drift.nats:,.1f} nats. The threshold is {THRESHOLD:g}."
        ),
        frequencies=Frequencies(
            change.where or "Rows",
            (f"before row {row:,}", "since"),
            name,
            states,
            (tuple(change.before.tolist()), tuple(change.since.tolist())),
        ),
        answers=_answers(earlier, context.rows, names),
        pauses=not forgetting,
    )


def _table_change(before: Floats, since: Floats, child: int, context: DialogueContext) -> Change:
    """The line of a table that has changed most."""
    states, shape = context.schema.variables[child].states, since.shape[:-1]
    before, since = (counts.reshape(-1, len(states)) for counts in (before, since))
    old, new = ((c + 0.5) / (c + 0.5).sum(axis=1, keepdims=True) for c in (before, since))
    line = int((since * np.log(new / old)).sum(axis=1).argmax())
    state = int((new[line] - old[line]).argmax())
    where = context.condition_text(context.shown.parents[child], np.unravel_index(line, shape))
    sentence = (
        f"{f'When {where}, it' if where else 'It'} was {states[state]} "
        f"in {old[line, state]:.0%} of rows, and is now in {new[line, state]:.0%}."
    )
    return Change(sentence, where, before[line].clip(0), since[line])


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
