from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.language.printer import format_knowledge
from bandoler_gui.knowledge.statements import Forbid, Ignore, Order, Relation, Require
from bandoler_gui.support.errors import BandolerError
from tests.worlds import random_form, random_statement

AWKWARD = [
    "a b",
    'say "no"',
    "x->y",
    "a--b",
    "a-b",
    "a-",
    "#1",
    "order",
    "fact",
    "from",
    "because",
    "file",
    "a*",
    "@a",
    "-5",
    "1",
    "“",
    "年龄",
    "a\\n",
    "a\nb",
]


@pytest.mark.parametrize(
    ("line", "statement"),
    [
        ("require Smoking -> Cancer  # a direct cause", Require("Smoking", "Cancer")),
        ("forbid Age--Sex", Forbid("Age", "Sex", Relation.LINK)),
        ("Require capital-gain->income", Require("capital-gain", "income")),
        ("fact forbid A → B", Forbid("A", "B", fact=True)),
        ("order Age, Sex < Smoking < Cancer", Order((("Age", "Sex"), ("Smoking",), ("Cancer",)))),
        ("tentative order order < fact", Order((("order",), ("fact",)), fact=False)),
        ('ignore "Patient # id", “Ward name”', Ignore(("Patient # id", "Ward name"))),
        (
            'off require A ~> B until 5,000 rows because "Why?"',
            Require("A", "B", Relation.PATH, enabled=False, until=5000, note="Why?"),
        ),
        (
            'forbid @Lab, G* -> "Lab "*x',
            Forbid((said.Members("Lab"), said.Wildcard(("G", ""))), said.Wildcard(("Lab ", "x"))),
        ),
        (
            "believe 80% A -- B fading 500 from 10",
            said.Believe(0.8, "A", "B", Relation.LINK, 500, since=10),
        ),
        ("tiers A, B (apart, next only) < C", Order((("A", "B"), ("C",)), {0}, {0}, True)),
        (
            "structure exactly A -> B -- C, D",
            said.Structure(said.Extent.EXACTLY, [("A", "B")], [("B", "C")], ["D"]),
        ),
        (
            "expect B: 1 0.3, no 70% given A = yes worth 1,000",
            said.Expect("B", [("1", 0.3), ("no", 0.7)], 1000, [("A", "yes")]),
        ),
        (
            "exclude rows 1-100, 250 where T ≥ -5.5 and A != x, y",
            said.Exclude(
                [said.Condition("T", ">=", ("-5.5",)), said.Condition("A", "!=", ("x", "y"))],
                [(1, 100), (250, 250)],
            ),
        ),
        (
            "prefer where A = x weight 2.5",
            said.Prefer([said.Condition("A", "=", ("x",))], weight=2.5),
        ),
        ("limit 1 parent for A", said.LimitParents(1, "A")),
        ("FORM table, B Linear", said.FixForm(("table", "B"), "linear")),
        (
            "expect A: -1.5 0.2 given B = -3 worth 9",
            said.Expect("A", (("-1.5", 0.2),), 9, (("B", "-3"),)),
        ),
        ("search step  kick 3", said.Tune(said.Dial.KICK_STEP, 3)),
    ],
)
def test_each_form_is_read(line, statement):
    assert parse_knowledge(f"# heading\n\n{line}\n") == (statement,)


def other_statements(random):
    a, b, c, *_ = random.permutation(AWKWARD).tolist()
    chance, conditions = float(random.random()), [said.Condition(a, "=", (b, c))] * 2
    return [
        said.Believe(chance, a, (b, said.Members(c)), fading=[None, 7][random.integers(2)]),
        said.Group(a, (said.Wildcard((b, "", c)), said.Wildcard(("", a)))),
        said.Structure(said.Extent.GUESS, ((a, b),), lone=(c,)),
        said.Expect(a, ((b, chance), (c, 1e-9)), 2.5, ((b, c), (c, a))),
        said.PriorNetwork((said.PriorTable(a, (b, c), (b,), (chance, 1 - chance)),) * 2, 1e5),
        said.Exclude(conditions, ((1, 5), (7, 7)), chance),
        said.Prefer(conditions, weight=chance),
        said.Intervention(a),
        said.ModelClass(forest=False),
        random_form([a, "linear", (b, said.Members("table"))], random),
        said.Without(("add", "kick")),
        *(said.Tune(dial, 3) for dial in said.Dial),
    ]


def test_a_required_pathway_is_a_statement_for_each_step():
    steps = ("A -> B, C", "B, C -- D", "D ~> E")
    apart = "\n".join(f'fact require {step} from 5 because "known"' for step in steps)
    pathway = parse_knowledge('fact require A -> B, C -- D ~> E from 5 because "known"')
    assert pathway == parse_knowledge(apart)
    assert [(each.fact, each.since, each.note) for each in pathway] == [(True, 5, "known")] * 3


def test_statements_read_back_identically():
    random = np.random.default_rng(0)
    bare = [random_statement(AWKWARD, random) for _ in range(300)]
    bare += [statement for _ in range(40) for statement in other_statements(random)]
    knowledge = tuple(
        replace(
            statement,
            fact=bool(random.integers(2)),
            enabled=bool(random.integers(2)),
            note=["", *AWKWARD][random.integers(len(AWKWARD))],
            since=int(random.integers(2)),
            until=[None, 10_000][random.integers(2)],
        )
        for statement in bare
    )
    assert parse_knowledge(format_knowledge(knowledge)) == knowledge
    assert all(map(describe, knowledge))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("requier A -> B", 'Did you mean "require"'),
        ("requireA B", 'Did you mean "require"'),
        ("require A B", "The form is: require A -> B"),
        ("form A quadratic", "The form is: form A, B linear, or the same with table, curved"),
        ("order A <", "The form is: order A, B"),
        ("ignore Patient id", "double quotes"),
        ('ignore "Patient', "Cannot read"),
        ("require A -> B\n\nforbid A", "line 3"),
    ],
)
def test_a_bad_line_is_explained(text, message):
    with pytest.raises(BandolerError, match=message):
        parse_knowledge(text)


def test_mangled_text_gives_statements_or_a_clear_error():
    random = np.random.default_rng(1)
    text = 'fact require "a b" -> c\norder a, b < c # why\nexpect x: y 0.5 worth 9\nexclude 1-9'
    outcomes = set()
    for _ in range(500):
        letters = list(text)
        for place in random.integers(len(letters), size=2):
            letters[place] = random.choice(["", '"', "<", ",", "\n", "\\", "-", " ", "é"])
        try:
            outcomes.add(type(parse_knowledge("".join(letters))))
        except BandolerError:
            outcomes.add(BandolerError)
    assert outcomes == {tuple, BandolerError}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "knowledge.txt"
    path.write_bytes("require Âge -> Café\r\n".encode(encoding))
    assert read_knowledge(path) == (Require("Âge", "Café"),)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("order @Early < age", "The group Early comes before age"),
        ("no causes of age", "age has no causes here"),
        ('ignore "the rest period"', "the rest period is left out"),
        ('require "the group size" -> age', "the group size is a direct cause of age"),
        ("order *, a, b < age", "The rest, a and b come before age"),
        ("form age, dose curved", "age and dose depend on their causes through smooth curves"),
        ("form * linear", "Each variable depends on its causes linearly, where that suits"),
        ("limit 3 parents", "Each variable has at most 3 direct causes"),
    ],
)
def test_the_capital_depends_on_the_subject_and_not_on_its_words(text, sentence):
    assert [describe(each) for each in parse_knowledge(text)] == [sentence]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("search beam 1", "The search pursues 1 network at once"),
        ("search step move 2000", "A move takes a variable at most 2,000 places"),
        ("search effort 0.5", "The search makes 0.5 times the usual effort"),
        ("expect A: x 0.5 worth 1", "A is x in 50% of cases (worth 1 row)"),
        ("expect A: x 0.5 worth 1.5", "A is x in 50% of cases (worth 1.5 rows)"),
    ],
)
def test_a_noun_agrees_with_its_number(text, sentence):
    assert [describe(each) for each in parse_knowledge(text)] == [sentence]
