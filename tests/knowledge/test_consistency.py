import pickle

import numpy as np
import pytest

from bandoler_gui.biases.feasible_network import find_witness
from bandoler_gui.data.encoded.schema import Column, Schema, SetAside
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.checks.consistency import ClashError, check_knowledge, why_not
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.statements import HiddenCause, Require
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from tests.obedience import obeys
from tests.oracles import all_dags
from tests.worlds import random_statement

NAMES = ["Age", "B", "C", "D"]
DAGS = {dag: [(NAMES[a], NAMES[b]) for a, b in dag] for dag in all_dags(4)}


def schema_of(states=2):
    labels = tuple(map(str, range(states)))
    columns = tuple(Column(Variable(name, labels)) for name in NAMES)
    return Schema(columns, (SetAside("id", "every row has a different value"),))


def satisfiable(knowledge):
    return any(obeys(arcs, knowledge, NAMES) for arcs in DAGS.values())


def draw(random, count):
    """A hidden cause is left out, since it clashes with more than what no network can obey."""
    drawn = (random_statement(NAMES, random) for _ in range(count))
    return list(dict.fromkeys(each for each in drawn if not isinstance(each, HiddenCause)))


def test_exactly_the_unsatisfiable_is_refused_with_a_minimal_clash():
    random, refused = np.random.default_rng(0), 0
    for _ in range(60):
        knowledge = draw(random, random.integers(2, 6))
        if satisfiable(knowledge):
            check_knowledge(knowledge, schema_of())
            continue
        with pytest.raises(ClashError) as caught:
            check_knowledge(knowledge, schema_of())
        clash = list(caught.value.statements)
        assert not satisfiable(clash)
        assert all(satisfiable(clash[:i] + clash[i + 1 :]) for i in range(len(clash)))
        refused += 1
    assert 15 < refused < 45


def test_the_compiled_space_holds_exactly_the_obedient_networks():
    random = np.random.default_rng(1)
    for _ in range(25):
        knowledge = draw(random, 3)
        first, second = random.permutation(NAMES)[:2].tolist()
        both = [HiddenCause(first, second), Require(first, second)]
        knowledge += both[: random.integers(3)]
        if satisfiable(knowledge):
            space = compile_knowledge(knowledge, schema_of()).space
            for dag, arcs in DAGS.items():
                assert space.contains(Dag.from_arcs(4, dag)) == obeys(arcs, knowledge, NAMES)


def test_a_clash_names_each_statement_in_it_and_no_other():
    text = "require Age -> B\nforbid Age -- D\nrequire B -> C\norder C < Age"
    with pytest.raises(ClashError) as caught:
        check_knowledge(parse_knowledge(text), schema_of())
    lines = str(pickle.loads(pickle.dumps(caught.value))).splitlines()
    assert lines[1:-1] == ["  require Age -> B", "  require B -> C", "  order C < Age"]


def test_an_arc_is_explained_exactly_when_no_obedient_network_has_it():
    random, explained = np.random.default_rng(2), 0
    for _ in range(25):
        if satisfiable(knowledge := draw(random, 3)):
            parent, child = random.permutation(NAMES)[:2].tolist()
            answer = why_not(parent, child, knowledge, schema_of())
            assert (answer is None) == satisfiable([*knowledge, Require(parent, child)])
            if answer is not None:
                assert not satisfiable([*answer.statements, Require(parent, child)])
                explained += 1
    assert explained > 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("forbid Age -- B", "Age and B would be directly linked, which is forbidden"),
        ("no causes of B", "Age would be a direct cause of B, which is forbidden"),
        ("ignore B", "B is left out, but would be linked"),
        ("require B -> Age", "the arcs would make a cycle, in which Age causes itself"),
    ],
)
def test_an_arc_that_is_only_supposed_is_not_called_required(text, reason):
    assert why_not("Age", "B", parse_knowledge(text), schema_of()).reason == reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("require Age -> B\nrequire B ~> Age", "make a cycle"),
        ("order Age < B\nrequire B -> Age", "B would lead to Age, against the order"),
        ("order Age < B\norder B < Age", "before itself"),
        (
            "require Age -- B\nforbid B -- Age",
            "Age and B would be directly linked, which is forbid",
        ),
        ("limit 1 parent\nrequire Age, B -> C", "C would have 2 parents, and the limit is 1"),
        ("no causes of B\nrequire Age ~> B", "no way for a path from Age to B"),
        ("model forest\nstructure at least Age -- B -- C -- Age", "cannot be given directions"),
        ("hidden Age <-> B\nforbid Age -- B", "which is forbidden"),
        ("believe 0.7 Age -> B\nbelieve 0.3 B -> Age", "cannot be shared out"),
        ("believe 0.7 Age -> B\nbelieve 0.6 B -- Age", "cannot be shared out"),
        ("penalty 2\npenalty 3", 'set "penalty" differently'),
        (
            "require B -> C until 200\nforbid B -> C from 150",
            "from row 150 B would be a direct cause",
        ),
    ],
)
def test_each_kind_of_clash_is_explained(text, reason):
    knowledge = parse_knowledge(text)
    with pytest.raises(ClashError, match=reason) as caught:
        check_knowledge(
            [*parse_knowledge("forbid D -> Age\nhidden C <-> D"), *knowledge], schema_of()
        )
    assert caught.value.statements == knowledge


@pytest.mark.parametrize(
    "text",
    [
        "require B -> C until 200\nforbid B -> C from 200",
        "require B -> C\noff forbid B -> C",
        "order Age < B\norder C < D\nrequire B -> C\nrequire D -> Age",
        "tiers Age < B\nrequire B -> C\nrequire C -> Age",
        "no causes of Age, B\nhidden Age <-> B\nrequire Age -- B",
        "hidden Age <-> B\nrequire Age -> B\nrequire B -> C\nrequire Age ~> C\nforbid Age -> C",
    ],
)
def test_statements_that_only_seem_to_clash_have_an_obedient_network(text):
    knowledge = parse_knowledge(text)
    check_knowledge(knowledge, schema_of())
    witness = find_witness(compile_knowledge(knowledge, schema_of()).space)
    holding = [statement for statement in knowledge if statement.holds_at(0)]
    assert obeys([(NAMES[a], NAMES[b]) for a, b in witness.arcs], holding, NAMES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("require age -> B", 'not a column. Did you mean "Age"'),
        ("require B -> B", "twice"),
        ("order B < C, B", "in two tiers"),
        ("order B", "at least two tiers"),
        ("forbid @Signs -> B", "not defined"),
        ("group G = @G, B", "contains itself"),
        ("forbid Z* -> B", "matches no column"),
        ("believe 1 B -> C", "For certainty, use require"),
        ("believe 0.5 B ~> C", "about an arc or a link"),
        ("structure guess B -> C -> B", "has a cycle"),
        ("require B -> C from 10 until 10", "would never hold"),
        ("expect B: 0 0.8, 1 0.4 worth 5", "add up to 1.2"),
        ("expect B: maybe 0.8 worth 5", 'Its states are "0", "1"'),
        ("prior worth 5: B (0, 1) given C = 0.5 0.5", 'no table for "C"'),
        ("prior worth 5: B (0, 1) = 0.5 0.4", "do not add up"),
        ("exclude rows", "does not say which rows"),
        ("exclude rows 9-3", "the smaller of a range first"),
        ("exclude rows where B < many", "not a number"),
        ("intervention B", 'finds "2" in "B"'),
        ("search beam 2.5", "a whole number from 1 to 64"),
        ("search without luck", "The operators are add"),
        ("require id -> B", "left out: every row has a different value"),
        ("ignore Age, B, C, D", "no column to learn from"),
        ("require Age -> D\nrequire B -> D\nrequire C -> D", "6,250,000 probabilities"),
    ],
)
def test_a_senseless_statement_is_explained(text, message):
    with pytest.raises(BandolerError, match=message):
        check_knowledge(parse_knowledge(text), schema_of(states=50))


def test_many_paths_to_one_effect_do_not_pile_up_in_one_table():
    names = [f"v{i}" for i in range(14)]
    schema = Schema(tuple(Column(Variable(name, tuple("abcdefgh"))) for name in names))
    knowledge = parse_knowledge("\n".join(f"require {name} ~> v0" for name in names[1:]))
    check_knowledge(knowledge, schema)
    witness = find_witness(compile_knowledge(knowledge, schema).space)
    assert obeys([(names[a], names[b]) for a, b in witness.arcs], knowledge, names)
