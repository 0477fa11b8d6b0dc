import pickle

import numpy as np
import pytest

from bandoler_gui.data.schema import Column, Schema, SetAside
from bandoler_gui.errors import BandolerError
from bandoler_gui.knowledge.compiler import compile_knowledge
from bandoler_gui.knowledge.consistency import ClashError, check_knowledge
from bandoler_gui.knowledge.language import parse_knowledge
from bandoler_gui.knowledge.statements import Ignore
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.variable import Variable
from tests.oracles import all_dags, obeys
from tests.worlds import random_statement

NAMES = ["Age", "B", "C", "D"]
DAGS = {dag: [(NAMES[a], NAMES[b]) for a, b in dag] for dag in all_dags(4)}


def schema_of(states=2):
    labels = tuple(map(str, range(states)))
    columns = tuple(Column(Variable(name, labels)) for name in NAMES)
    return Schema(columns, (SetAside("id", "every row has a different value"),))


def satisfiable(knowledge):
    ignored = {name for s in knowledge if isinstance(s, Ignore) for name in s.names}
    return len(ignored) < 4 and any(obeys(arcs, knowledge) for arcs in DAGS.values())


def test_exactly_the_unsatisfiable_is_refused_with_a_minimal_clash():
    random, refused = np.random.default_rng(0), 0
    for _ in range(120):
        knowledge = [random_statement(NAMES, random) for _ in range(random.integers(2, 7))]
        if satisfiable(knowledge):
            check_knowledge(knowledge, schema_of())
            continue
        with pytest.raises(ClashError) as caught:
            check_knowledge(knowledge, schema_of())
        clash = list(caught.value.statements)
        assert not satisfiable(clash)
        assert all(satisfiable(clash[:i] + clash[i + 1 :]) for i in range(len(clash)))
        refused += 1
    assert 20 < refused < 100


def test_the_compiled_space_holds_exactly_the_obedient_networks():
    random = np.random.default_rng(1)
    for _ in range(25):
        knowledge = [random_statement(NAMES, random) for _ in range(3)]
        if satisfiable(knowledge):
            space = compile_knowledge(knowledge, NAMES).space
            for dag, arcs in DAGS.items():
                assert space.contains(Dag.from_arcs(4, dag)) == obeys(arcs, knowledge)


def test_a_clash_names_each_statement_in_it_and_no_other():
    text = "require Age -> B\nforbid Age -- D\nrequire B -> C\norder C < Age"
    with pytest.raises(ClashError) as caught:
        check_knowledge(parse_knowledge(text), schema_of())
    lines = str(pickle.loads(pickle.dumps(caught.value))).splitlines()
    assert lines[1:] == ["  require Age -> B", "  require B -> C", "  order C < Age"]


def test_a_bias_names_the_statements_behind_it():
    space = compile_knowledge(parse_knowledge("require Age -- B\nforbid Age -> B"), NAMES).space
    assert space.required == {(1, 0): ("require Age -- B", "forbid Age -> B")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("require age -> B", 'not a column. Did you mean "Age"'),
        ("require B -> B", "twice"),
        ("order B < C, B", "twice"),
        ("require id -> B", "left out: every row has a different value"),
        ("ignore Age, B, C, D", "no column to learn from"),
        ("require Age -> D\nrequire B -> D\nrequire C -> D", "6,250,000 probabilities"),
    ],
)
def test_a_senseless_statement_is_explained(text, message):
    with pytest.raises(BandolerError, match=message):
        check_knowledge(parse_knowledge(text), schema_of(states=50))
