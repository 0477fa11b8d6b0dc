"""The expert's probabilities reach regressions as they reach tables."""

from itertools import product

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.knowledge.statements import NoEffects, PriorNetwork, PriorTable
from tests.worlds import mixed_frame


def links(frame, knowledge):
    arcs = Study(frame, Settings(dialogue=False), knowledge).run().network.arcs
    return {" ".join(sorted(arc)) for arc in arcs}


def even_tables(frame, names):
    states = {name: Study(frame).schema.column(name).variable.states for name in names}
    return [PriorTable(name, own, (), (1 / len(own),) * len(own)) for name, own in states.items()]


def test_a_mild_and_true_expectation_costs_no_true_arc():
    frame = mixed_frame(300)
    assert "ill ward" in links(frame, "")
    assert links(frame, "expect ill: yes 0.9 given dose = 5 worth 20") == links(frame, "")


def test_a_strong_prior_gives_a_number_more_parents_than_its_table_may_have():
    frame = pa.table(dict(zip("abcy", np.random.default_rng(0).normal(size=(4, 60)), strict=True)))
    *roots, own = even_tables(frame, "abcy")
    centres = np.mean(list(product(*(range(len(root.states)) for root in roots))), axis=1)
    lines = np.exp(-2 * np.square(np.arange(len(own.states)) - centres[:, None]))
    lines /= lines.sum(axis=1, keepdims=True)
    table = PriorTable("y", own.states, ("a", "b", "c"), tuple(lines.ravel().tolist()))
    knowledge = [PriorNetwork((*roots, table), 5000), NoEffects("y")]
    assert links(frame, knowledge) == {"a y", "b y", "c y"}


@pytest.mark.parametrize("names", [("age", "dose"), ("dose", "ill"), ("dose", "pain")])
def test_only_a_strong_prior_of_independence_removes_an_arc(names):
    frame = mixed_frame(300).select(names)
    assert links(frame, [PriorNetwork(even_tables(frame, names), 20)])
    assert not links(frame, [PriorNetwork(even_tables(frame, names), 50_000)])


@pytest.mark.parametrize("form", ["weight linear", "ill logistic"])
def test_expectations_link_independent_columns_under_a_fixed_form(form):
    name, low, high = ("ill", "no", "yes") if "ill" in form else ("weight", 0, 200)
    frame = mixed_frame(300).select(["age"]).append_column(name, mixed_frame(300, 1)[name])
    fixed = f"form {form}\nno causes of age\n"
    line = "expect {}: {} 0.9 given age = {} worth 200\n"
    assert not links(frame, fixed)
    assert links(frame, fixed + line.format(name, low, 0) + line.format(name, high, 99))
