from math import log

import numpy as np
import pytest

from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.knowledge.checks.effects import effects_of
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.network.variable import Variable

NAMES = ("Age", "G1", "G2", "Sex")
SCHEMA = Schema(tuple(Column(Variable(name, ("no", "yes"))) for name in NAMES))


def compiled(text, rows=0):
    return compile_knowledge(parse_knowledge(text), SCHEMA, rows)


def banned(text):
    allowed = compiled(text).space.allowed | np.eye(4, dtype=bool)
    return {f"{NAMES[parent]}>{NAMES[child]}" for child, parent in np.argwhere(~allowed)}


def test_groups_and_wildcards_stand_for_their_variables():
    assert banned("group Born = Age, Sex\nforbid G* -> @Born") == {
        f"{a}>{b}" for a in ("G1", "G2") for b in ("Age", "Sex")
    }
    assert banned("order * < G* < G2") == banned("order Age, Sex < G1 < G2")


@pytest.mark.parametrize(
    ("text", "forward", "backward"),
    [
        ("believe 0.8 Age -> G1", 0.8, 0.1),
        ("believe 0.8 G1 -- Age", 0.4, 0.4),
        ("believe 0.5 Age -> G1\nbelieve 0.2 G1 -> Age", 0.5, 0.2),
        ("believe 0.5 G1 -> Age\nbelieve 0.9 G1 -- Age", 0.4, 0.5),
    ],
)
def test_beliefs_make_a_prior_over_the_three_states_of_a_pair(text, forward, backward):
    priors = compiled(text).score.arc_priors
    weights = np.exp([priors[0, 1].nats, priors[1, 0].nats, 0])
    assert weights / weights.sum() == pytest.approx([forward, backward, 1 - forward - backward])


def test_a_belief_halves_from_its_start_and_then_goes():
    text = "believe 0.9 Age -> G1 fading 100 from 50"
    found = [compiled(text, rows).score.arc_priors.get((0, 1)) for rows in (49, 50, 250, 900)]
    assert [prior and prior.nats for prior in found] == pytest.approx(
        [None, log(18), log(18) / 4, None]
    )


@pytest.mark.parametrize(
    ("states", "written", "expected"),
    [
        (("0", "1"), "(1.0, 0.0) = 0.1 0.9", [0.9, 0.1]),
        (("1", "1.5", "2"), "(1.0, 1.5, 2.0) = 0.2 0.3 0.5", [0.2, 0.3, 0.5]),
        (("1", "1.0", "2"), "(1, 2) = 0.2 0.8", [0.2, 0, 0.8]),
        (("1", "2"), "(1, 1.0, 2) = 0.1 0.5 0.4", [0.2, 0.8]),
    ],
)
def test_a_prior_networks_states_match_by_name_or_else_by_number(states, written, expected):
    schema = Schema((Column(Variable("Dose", states)),))
    biases = compile_knowledge(parse_knowledge(f"prior worth 5: Dose {written}"), schema)
    assert biases.score.pseudo_counts[0].network.tables[0] == pytest.approx(expected)


def test_filters_differ_over_past_rows_when_a_weight_is_given_twice():
    def effect(*lines):
        return compiled("\n".join(lines)).data.effect_before(100)

    prefer, exclude = "prefer rows 1-50 weight 2", "exclude rows 1-50"
    assert effect(prefer) == effect(f"{prefer} until 500") != effect(prefer, f"{prefer} until 500")
    assert effect(exclude) == effect(exclude, f"{exclude} until 500")


def test_each_bias_names_the_statements_behind_it():
    lines = [
        "exclude rows 1-5",
        "require Age -> G1",
        "search without kick",
        "penalty 2",
        "search beam 3",
    ]
    biases = compiled("\n".join(lines))
    assert [
        biases.data.excluded[0].sources,
        biases.space.required[0, 1],
        biases.operators.sources["kick"],
        biases.score.penalty_sources,
        biases.strategy.sources["beam"],
    ] == [(line,) for line in lines]


@pytest.mark.parametrize(
    ("text", "touched", "words"),
    [
        ("require Age -> G1", {"Model space", "Operators"}, "Rules out 1 arc: G1 → Age"),
        ("off believe 0.9 Age -> G1 from 70", {"Score"}, "18 to 1 for Age → G1"),
        ("expect Sex: yes 0.5 worth 30", {"Score"}, "30 imagined rows for Sex"),
        ("ignore Sex", {"Data filter", "Model space"}, "Leaves out Sex"),
        ("forbid Age ~> G1", {"Model space", "Search"}, "paths"),
        ("structure guess Age -> G1", {"Search"}, "starts from Age → G1"),
    ],
)
def test_a_statements_effects_are_told_for_each_of_the_five(text, touched, words):
    effects = effects_of(*parse_knowledge(text), (), SCHEMA)
    assert len(effects) == 5
    assert {effect.bias for effect in effects if effect.sentences} == touched
    assert any(words in sentence for effect in effects for sentence in effect.sentences)
