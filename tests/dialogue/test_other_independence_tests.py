"""Statements are checked, and suggestions made, with a scorer and a test that have no tables."""

import numpy as np
import pytest

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.contradictions.statement_checker import StatementChecker
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.dialogue.suggestions import study_data
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.statements import Ignore
from tests.scores.gaussian import GaussianBic, PartialCorrelation, linear_rows
from tests.worlds import network_of, table_of

ROWS = linear_rows(5, [(0, 2), (1, 2), (2, 3)], 30_000, 0)
SCHEMA = table_of(network_of([2] * 5, []), 1).schema
FREE = Biases(ModelSpace(5))


class GaussianContext(DialogueContext):
    independence_test = PartialCorrelation(ROWS)


def weakest_finding(text):
    context = GaussianContext(
        parse_knowledge(text), SCHEMA, FREE, None, len(ROWS), list, Dag.empty(5), (0,), True, ()
    )
    (findings,) = StatementChecker(GaussianBic(ROWS)).review(context).values()
    return min(findings, key=lambda finding: finding.standing)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("require v2 -- v3", Status.SUPPORTED),
        ("forbid v2 -- v3", Status.CONTRADICTED),
        # These two go together, but only through v2.
        ("require v0 -- v3", Status.CONTRADICTED),
        ("forbid v0 -- v3", Status.SUPPORTED),
        ("require v0 -> v2", Status.SUPPORTED),
        ("require v2 -> v0", Status.CONTRADICTED),
    ],
)
def test_statements_are_judged_without_counts(text, status):
    assert weakest_finding(text).status is status


def test_suggestions_are_made_without_counts():
    rows = ROWS.copy()
    rows[:, 3] = rows[:, 2] + np.random.default_rng(1).normal(0, 0.1, len(rows))
    found = study_data(GaussianBic(rows), PartialCorrelation(rows), FREE, SCHEMA.names)
    assert [each.kind for each in found] == ["unrelated", "duplicate", "order"]
    assert [each.statement for each in found[:2]] == [Ignore(("v4",)), Ignore(("v3",))]
