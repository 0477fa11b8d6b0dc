"""Gathers the rows for the study of the data that comes before learning."""

from collections.abc import Iterable

from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.block import Block, join_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.dialogue.context import checks_by_regression
from bandoler_gui.dialogue.g_test import GTest
from bandoler_gui.dialogue.independence_test import IndependenceTest
from bandoler_gui.dialogue.measured_rows import MeasuredRows
from bandoler_gui.dialogue.prompts import Suggestion
from bandoler_gui.dialogue.regression_test import RegressionTest
from bandoler_gui.dialogue.suggestions import study_data
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.statements import Knowledge, meaning
from bandoler_gui.scores.catalogue import make_scorer
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.workers import PollCancel

STUDIED_ROWS = 20_000


def suggest(
    blocks: Iterable[tuple[int, Block]],
    schema: Schema,
    knowledge: Knowledge,
    settings: Settings,
    poll_cancel: PollCancel,
) -> tuple[Suggestion, ...]:
    """Statements that the first rows suggest. Each block comes with the number of rows before."""
    counts = Counts([len(variable.states) for variable in schema.variables], terms=schema.terms)
    biases = compile_knowledge(knowledge, schema)
    for start, block in blocks:
        if (wanted := STUDIED_ROWS - counts.stop) <= 0:
            break
        for part in biases.data.apply(join_blocks([block.rows(0, wanted)], schema), start):
            counts.append(part)
    scorer = make_scorer(settings.score_in_use, counts, settings.cache_bytes, poll_cancel)
    said = set(map(meaning, knowledge))
    test: IndependenceTest = GTest(counts)
    if counts.retained and checks_by_regression(settings.score_in_use, counts):
        test = RegressionTest(MeasuredRows(counts, *counts.sample(STUDIED_ROWS)), test)
    found = study_data(scorer, test, biases, schema.names)
    return tuple(each for each in found if meaning(each.statement) not in said)
