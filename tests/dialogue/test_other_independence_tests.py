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


def judgement_of(text):
    context = GaussianContext(
        parse_knowledge(text), SCHEMA, FREE, None, len(ROWS), list, Dag.empty(5), (0,), True, ()
    )
    (judgement,) = StatementChecker(GaussianBic(ROWS)).review(context).values()
    return judgement


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("require v2 -- v3", Status.SUPPORTED),
        ("forbid v2 -- v3", Status.CONTRADICTED),
        # These two go together, but only through v2.
        ("require v0 -- v3", Status.CONTRADICTED),
        ("forbid v0 -- v3", Status.SUPPORTED),
        ("require v0 -> v2", Status.SUPPORTED),
    ],
)
def test_statements_are_judged_without_counts(text, status):
    assert judgement_of(text).status is status


def test_turning_an_arc_of_a_collider_costs_the_arc_that_makes_up_for_it():
    finding = judgement_of("require v2 -> v0").finding
    assert (2, 0) in finding.obedient.arcs
    # BIC's price of one parameter, less what that gains by chance.
    assert 0 < finding.nats <= np.log(len(ROWS)) / 2


def test_suggestions_are_made_without_counts():
    rows = ROWS.copy()
    rows[:, 3] = rows[:, 2] + np.random.default_rng(1).normal(0, 0.1, len(rows))
    found = study_data(GaussianBic(rows), PartialCorrelation(rows), FREE, SCHEMA.names)
    assert [each.kind for each in found] == ["unrelated", "duplicate", "order"]
    assert [each.statement for each in found[:2]] == [Ignore(("v4",)), Ignore(("v3",))]
