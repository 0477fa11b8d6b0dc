"""The dialogue on real tables, where hidden causes, selection and bins are at work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.data.reading import read_table
from bandoler_gui.data.schema import Column
from bandoler_gui.data.table import Table
from bandoler_gui.dialogue.verdict import Status
from bandoler_gui.knowledge.statements import Forbid, Order, Relation, Require, Wildcard
from bandoler_gui.network.variable import Variable
from benchmarks import cases
from benchmarks.dialogue.expert import Expert
from benchmarks.printing import print_header, print_row, share

# Each table, and where age, sex and the outcome stand among its variables.
_TABLES = {
    "titanic/titanic_train.csv": ("Age", "Sex", "Survived"),
    "titanic/titanic3.xlsx": ("age", "sex", "survived"),
    "adult/adult.data": (0, 9, -1),
    "heart/processed.cleveland.data": (0, 1, -1),
}
_BATCH, _TRIALS = 0.05, 4


def measure_real_tables(seeds: Sequence[int]) -> None:
    columns = ("“Age and sex first”: prompts", "Denied sex–outcome link caught", "Coin supported")
    print_header("Real tables, over the seeds", "Table", *columns, "Change alerts")
    for name, members in _TABLES.items():
        table = read_table([cases.DATA / "tables" / name])
        age, sex, outcome = (m if isinstance(m, str) else table.schema.names[m] for m in members)
        first, denied, coin = [], [], []
        for seed in seeds:
            settings = Settings(seed=seed)
            first += _finished(table, settings, Order(((age, sex), (Wildcard(),)))).raised
            denied.append(
                bool(_finished(table, settings, Forbid(sex, outcome, Relation.LINK)).raised)
            )
            tossed = _finished(_with_coin(table, seed), settings, Require("coin", outcome))
            coin.append(tossed.snapshot().statements[0].status is Status.SUPPORTED)
        alerts = sum(prompt.kind == "change" for prompt in first)
        print_row(name, len(first) - alerts, share(denied), share(coin), alerts)


def _finished(table: Table, settings: Settings, statement: object) -> Study:
    study = Study(table, settings, [statement])
    study.run()
    return study


def _with_coin(table: Table, seed: int) -> Table:
    block, coin = table.block, Column(Variable("coin", ("heads", "tails")))
    tosses = np.random.default_rng(seed).integers(0, 2, (1, len(block)), np.uint8)
    gaps = None if block.gaps is None else np.vstack([block.gaps, np.zeros_like(tosses, bool)])
    block = replace(block, codes=np.vstack([block.codes, tosses]), gaps=gaps)
    schema = replace(table.schema, columns=(*table.schema.columns, coin))
    return replace(table, schema=schema, block=block)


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
    size, names, variables = (
        round(_BATCH * cases.ROWS),
        case.table.schema.names,
        case.table.schema.variables,
    )
    while (ban := expert.true_kinds["forbidden"]()).relation is not Relation.LINK:
        pass
    source, target = names.index(ban.first), names.index(ban.second)
    stretch = expert.random.integers(cases.ROWS - size) + np.arange(size)
    batch = stretch if is_stretch else expert.random.permutation(cases.ROWS)[:size]
    codes[target, batch] = codes[source, batch] % len(variables[target].states)
    study = _finished(Table.from_codes(variables, codes), Settings(), ban)
    if not any(a.kind == "set aside" for prompt in study.prompts for a in prompt.answers):
        return None
    study.answer(study.prompts[0], "set aside")
    kept = np.concatenate([block.places for block in study.bench.situation().blocks])
    aside = np.setdiff1d(np.arange(cases.ROWS), kept)
    return float(np.isin(aside, batch).mean()), float(np.isin(batch, aside).mean())
