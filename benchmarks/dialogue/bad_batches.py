"""Whether the rows that a prompt offers to set aside are those of a corrupted batch."""

from collections.abc import Sequence

import numpy as np

from bandoler_gui import Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.knowledge.statements import Relation
from benchmarks import cases
from benchmarks.dialogue.expert import Expert
from benchmarks.printing import print_header, print_row, share

_BATCH, _TRIALS = 0.05, 4


def measure_bad_batches(names: Sequence[str], seeds: Sequence[int]) -> None:
    """In the batch, one column is a copy of another, which a true statement keeps apart from it."""
    columns = ("Prompted", "Offered rows in the batch, mean", "Lowest", "Batch offered, mean")
    print_header("A corrupted batch of 5% of 20,000 rows", "The batch", *columns)
    for is_stretch in (True, False):
        trials = [
            _offered(cases.sampled(name, cases.ROWS, seed), 100 * seed + trial, is_stretch)
            for name in names
            for seed in seeds
            for trial in range(_TRIALS)
        ]
        right, found = np.array([trial for trial in trials if trial]).T
        figures = (f"{value:.0%}" for value in (right.mean(), right.min(), found.mean()))
        prompted = share([trial is not None for trial in trials])
        print_row("One stretch" if is_stretch else "Scattered", prompted, *figures)


def _offered(case: cases.Case, seed: int, is_stretch: bool) -> tuple[float, float] | None:
    expert, codes = Expert(case, seed), case.table.block.codes.copy()
    names, variables = case.table.schema.names, case.table.schema.variables
    size = round(_BATCH * cases.ROWS)
    while (ban := expert.true_kinds["forbidden"]()).relation is not Relation.LINK:
        pass
    source, target = names.index(ban.first), names.index(ban.second)
    stretch = expert.random.integers(cases.ROWS - size) + np.arange(size)
    batch = stretch if is_stretch else expert.random.permutation(cases.ROWS)[:size]
    codes[target, batch] = codes[source, batch] % len(variables[target].states)
    study = Study(Table.from_codes(variables, codes), knowledge=[ban])
    study.run()
    if not any(a.kind == "set aside" for prompt in study.prompts for a in prompt.answers):
        return None
    study.answer(study.prompts[0], "set aside")
    kept = np.concatenate([block.row_ids for block in study.model.admitted(())])
    aside = np.setdiff1d(np.arange(cases.ROWS), kept)
    return float(np.isin(aside, batch).mean()), float(np.isin(batch, aside).mean())
