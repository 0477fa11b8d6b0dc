"""Finds the rows without which the data would not contradict the expert."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bandoler_gui.biases.data_filter import quasi_random
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.contradiction import Contradiction
from bandoler_gui.dialogue.contradictions.row_evidence import RowEvidence, TableEvidence
from bandoler_gui.dialogue.prompts import Answer
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Condition, Exclude, Knowledge
from bandoler_gui.support.arrays import Flags, Floats

# Setting aside more than this share of the rows is advised against.
ADVISABLE = 0.1
_MOST = 0.5
# The contradiction counts as gone when its link shows fewer standard deviations than this.
_GONE = 2.3
_PIECES, _SUBGROUPS, _MOST_PATTERNS, _EXAMPLES = 400, 3, 12, 20
_Candidate = tuple[Flags, Knowledge]


def set_aside_answer(contradiction: Contradiction, context: DialogueContext) -> Answer | None:
    """The answer that excludes the rows behind a contradiction, if there are such rows.

    They are a stretch of the table or a subgroup, or else the rows that fit the expert worst.
    """
    if (evidence := RowEvidence.of(contradiction, context)) is None:
        return None
    pull = evidence.weighing.pull(np.ones(len(evidence.row_ids), np.bool_))
    candidates = (_stretch(evidence, pull), *_subgroups(evidence, pull, contradiction, context))
    explaining = [
        (rows, statements)
        for rows, statements in candidates
        if 0 < rows.mean() <= _MOST and evidence.weighing.strength(~rows) < _GONE
    ]
    chosen = min(explaining, key=lambda candidate: candidate[0].sum(), default=None)
    if (found := chosen or _most_awkward(evidence, context)) is None:
        return None
    aside, statements = found
    count, share = int(aside.sum()), float(aside.mean())
    if chosen:
        which = f"{describe(statements[0])}: the contradiction comes from there."
    else:
        which = "No stretch or subgroup explains it, so these are just the rows that fit you worst."
    warning = "" if chosen else "Unless you know these rows to be faulty, this is cherry-picking."
    if share > ADVISABLE:
        warning = f"Advised against: this is {share:.0%} of the rows. {warning}".strip()
    note = f"They contradicted “{describe(contradiction.statements[0])}”."
    return Answer(
        "set aside",
        f"Set aside {count:,} rows",
        f"{which} That is {count:,} rows so far ({share:.1%}). Later rows pass the same rule.",
        tuple(replace(statement, note=note) for statement in statements),
        warning=warning,
        rows=count,
        examples=tuple((np.sort(evidence.row_ids[aside])[:_EXAMPLES] + 1).tolist()),
    )


def _stretch(evidence: RowEvidence, pull: Floats) -> _Candidate:
    """The run of the table whose rows stand out most, found coarsely and then to the row."""
    order = evidence.row_ids.argsort(kind="stable")
    # With its own probabilities, a stretch stands out more sharply than the whole table shows.
    start, stop = _standing_out(pull[order])
    for _ in range(2):
        inside = np.zeros(len(order), np.bool_)
        inside[order[start:stop]] = True
        start, stop = _best_run(evidence.weighing.contrast(inside)[order])
    first, last = evidence.row_ids[order[[start, stop - 1]]].tolist()
    inside = (evidence.row_ids >= first) & (evidence.row_ids <= last)
    return inside, (Exclude(ranges=((first + 1, last + 1),)),)


def _standing_out(values: Floats) -> tuple[int, int]:
    edges = np.unique(np.linspace(0, len(values), _PIECES + 1).astype(np.int64))
    sums = np.append(0, (values - values.mean()).cumsum())[edges]
    lengths = edges - edges[:, None]
    spread = np.sqrt(np.maximum(lengths * (1 - lengths / len(values)), 1))
    first, last = divmod(
        int(np.where(lengths > 0, (sums - sums[:, None]) / spread, -1).argmax()), len(edges)
    )
    return int(edges[first]), int(edges[last])


def _best_run(values: Floats) -> tuple[int, int]:
    """The run that has the largest sum."""
    sums = np.append(0, values.cumsum())
    stop = 1 + int((sums[1:] - np.minimum.accumulate(sums[:-1])).argmax())
    return int(sums[:stop].argmin()), stop


def _subgroups(
    evidence: RowEvidence, pull: Floats, contradiction: Contradiction, context: DialogueContext
) -> Iterator[_Candidate]:
    """The states of other columns whose rows pull hardest."""
    pull, ranked = pull - pull.mean(), []
    for variable in set(range(len(evidence.codes))) - set(contradiction.preferred):
        rows = np.bincount(evidence.codes[variable])
        spread = np.sqrt(np.maximum(rows * (1 - rows / len(pull)), 1))
        z_scores = np.bincount(evidence.codes[variable], pull) / spread
        ranked += [(-float(z), variable, state) for state, z in enumerate(z_scores)]
    for _, variable, state in sorted(ranked)[:_SUBGROUPS]:
        conditions = _conditions([variable], [state], context)
        yield evidence.rows_with([variable], [state]), (Exclude(conditions),)


def _most_awkward(evidence: RowEvidence, context: DialogueContext) -> _Candidate | None:
    """Thin out, a tenth at a time, the pattern of states that most favours the free network."""
    if not isinstance(tables := evidence.weighing, TableEvidence):
        return None  # A link between numbers lies within their bins too, where no rule can reach.
    tenths: dict[tuple[int, ...], int] = {}
    aside, drawn = np.zeros(len(evidence.row_ids), np.bool_), quasi_random(evidence.row_ids)
    while tables.strength(~aside) >= _GONE:
        row = int(np.where(aside | ~tables.seen, -np.inf, tables.pull(~aside)).argmax())
        pattern = tuple(evidence.codes[tables.members, row].tolist())
        tenths[pattern] = tenths.get(pattern, 0) + 1
        aside |= evidence.rows_with(tables.members, pattern) & (drawn < tenths[pattern] / 10)
        if len(tenths) > _MOST_PATTERNS or tenths[pattern] > 10 or aside.mean() > _MOST:
            return None
    statements = tuple(
        Exclude(_conditions(tables.members, pattern, context), share=count / 10)
        for pattern, count in tenths.items()
    )
    return (aside, statements) if statements else None


def _conditions(
    variables: Sequence[int], states: Sequence[int], context: DialogueContext
) -> tuple[Condition, ...]:
    pairs = zip((context.schema.variables[v] for v in variables), states, strict=True)
    return tuple(Condition(each.name, "=", (each.states[state],)) for each, state in pairs)
