"""The dialogue on real tables, where hidden causes, selection and bins are at work."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.data.encoded.schema import Column
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.reading import read_table
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.knowledge.statements import Forbid, Order, Relation, Require, Statement, Wildcard
from bandoler_gui.network.variable import Variable
from benchmarks import cases
from benchmarks.printing import print_header, print_row, share

# Each table, and where age, sex and the outcome stand among its variables.
_TABLES = {
    "titanic/titanic_train.csv": ("Age", "Sex", "Survived"),
    "titanic/titanic3.xlsx": ("age", "sex", "survived"),
    "adult/adult.data": (0, 9, -1),
    "heart/processed.cleveland.data": (0, 1, -1),
}
# Abalone's knowledge file has other names for its columns than its table.
_ABALONE = {
    "ShkW": "Shucked",
    "ShlW": "Shell",
    "VisW": "Viscera",
    "WhW": "Whole",
    "Len": "Length",
    "Hei": "Height",
}


def measure_real_tables(seeds: Sequence[int]) -> None:
    columns = ("“Age and sex first”: prompts", "Denied sex–outcome link caught", "Coin supported")
    print_header("Real tables, over the seeds", "Table", *columns, "Change alerts, `--in-order`")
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
        # Shuffled rows are not watched for changes.
        alerts = len(_finished(table, Settings(in_order=True)).raised)
        print_row(name, len(first), share(denied), share(coin), alerts)


def measure_tiers(seeds: Sequence[int]) -> None:
    print_header("Published tiers, over the seeds", "Table", "Prompts", "Statements under tension")
    for name in ("abalone", "auto-mpg", "pima", "wine-red"):
        path = cases.DATA / "tables" / "tiers" / f"{name}.txt"
        table, text = read_table([path]), path.with_suffix(".knowledge.txt").read_text()
        for short, column in _ABALONE.items() if name == "abalone" else ():
            text = text.replace(short, column)
        with TemporaryDirectory() as folder:
            (renamed := Path(folder, "knowledge.txt")).write_text(text)
            said = read_knowledge(renamed, table.schema)
        studies = [_finished(table, Settings(seed=seed), *said) for seed in seeds]
        statuses = [report.status for each in studies for report in each.snapshot().statements]
        print_row(name, sum(len(each.raised) for each in studies), statuses.count(Status.TENSION))


def _finished(table: Table, settings: Settings, *statements: Statement) -> Study:
    study = Study(table, settings, statements)
    study.run()
    return study


def _with_coin(table: Table, seed: int) -> Table:
    block, coin = table.block, Column(Variable("coin", ("heads", "tails")))
    tosses = np.random.default_rng(seed).integers(0, 2, (1, len(block)), np.uint8)
    gaps = (
        None if block.missing is None else np.vstack([block.missing, np.zeros_like(tosses, bool)])
    )
    block = replace(block, codes=np.vstack([block.codes, tosses]), missing=gaps)
    schema = replace(table.schema, columns=(*table.schema.columns, coin))
    return replace(table, schema=schema, block=block)
