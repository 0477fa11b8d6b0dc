"""A statement is split at a pair, against an oracle that tries every network."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from bandoler_gui.dialogue.contradictions.narrowing import split_at_pair
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.checks.validation import check_statement
from bandoler_gui.knowledge.compile.scope import Scope, terms_in
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.language.printer import format_knowledge
from tests.obedience import obeys
from tests.worlds import network_of, random_statement, table_of

NAMES = list("ABCD")
SCHEMA = table_of(network_of([2] * 4, [], names=NAMES), 50).schema
PAIRS = list(combinations(NAMES, 2))
GRAPHS = [
    frozenset(pair[::way] for pair, way in zip(PAIRS, ways, strict=True) if way)
    for ways in product((0, 1, -1), repeat=len(PAIRS))
]
DAGS = [arcs for arcs in GRAPHS if obeys(arcs, (), NAMES)]
SWEEPING = """
require A, B -> C, D
require A -- B, C, D
forbid A, B, C -> A, B, D
forbid A, B -- B, C, D
forbid A, B ~> C, D
no causes of A, B
no effects of A, B
only A -> B, C
order A < B < C < D
order A, B < C < D
order A < B < C, D
order A, B (apart) < C, D
order A (next only) < B < C, D
tiers A, B (apart) < C < D
structure exactly A -> B, B -- C, D
structure at least A -> B, B -- C, A -> D
"""


def statements():
    random = np.random.default_rng(0)
    drawn = (random_statement(NAMES, random) for _ in range(25))
    return [*parse_knowledge(SWEEPING), *filter(said.is_structural, drawn)]


@pytest.mark.parametrize("statement", statements())
def test_the_two_parts_allow_the_same_networks_as_the_whole(statement):
    statement = replace(statement, fact=not statement.fact, note="why", until=900)
    scope, allowed = Scope((), SCHEMA), [obeys(arcs, [statement], NAMES) for arcs in DAGS]
    for pair in PAIRS:
        split = split_at_pair(statement, pair, scope)
        parts = (*split.of_pair, *split.rest)
        if parts == (statement,):
            continue
        assert [obeys(arcs, parts, NAMES) for arcs in DAGS] == allowed, pair
        assert all(set(terms_in(part)) == set(pair) for part in split.of_pair)
        assert not any(split_at_pair(part, pair, scope).of_pair for part in split.rest)
        assert {(part.fact, part.note, part.until) for part in parts} == {
            (statement.fact, "why", 900)
        }
        assert parse_knowledge(format_knowledge(parts)) == parts
        for part in parts:
            check_statement(part, scope)


@pytest.mark.parametrize(
    ("text", "pair", "rest"),
    [
        ("require A -> B, C, D", "CA", "require A -> B, D"),
        ("require A -> B", "CD", "require A -> B"),
        ("group G = C, D\nforbid A -> B, @G", "AB", "forbid A -> @G"),
        ("forbid A -> *", "AB", "forbid A -> A, C, D"),
        ("no causes of A, B", "AC", "no causes of B\nfact only C -> A"),
        ("order A < B < C, D", "BC", "order A < B < D\norder A < C"),
        ("tiers A, B, C < D", "DA", "tiers B, C < D"),
    ],
)
def test_what_is_left_without_the_pair(text, pair, rest):
    knowledge = parse_knowledge(text)
    split = split_at_pair(knowledge[-1], tuple(pair), Scope(knowledge, SCHEMA))
    assert split.rest == parse_knowledge(rest)
