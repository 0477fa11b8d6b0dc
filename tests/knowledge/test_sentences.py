import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import Study
from bandoler_gui.__main__ import main
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.language.parser import parse_knowledge, parse_lines
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.language.printer import format_knowledge
from bandoler_gui.support.errors import BandolerError
from tests.worlds import random_form, random_statement

COLUMNS = ["age", "sex", "disease", "cp", "thal", "Chest pain type", "Blood_pressure"]
AWKWARD = [
    *(
        "a b",
        'say "no"',
        "x->y",
        "a-",
        "Patient # id",
        "a*",
        "@a",
        "-5",
        "1",
        "年龄",
        "Dr.",
        "x, y",
    ),
    *("order", "fact", "off", "from", "because", "causes", "and", "not", "is", "then", "Only"),
    *("salt and pepper", "comes before", "the rest period", "Dose (mg)", "before lunch", "Age"),
]


@pytest.mark.parametrize(
    ("sentence", "keywords"),
    [
        ("disease causes cp, thal", "require disease -> cp, thal"),
        ("Disease causes cp and thal.", "require disease -> cp, thal"),
        ("Age, sex, and thal affect the disease", "require age, sex, thal -> disease"),
        ("cp is caused by disease", "require disease -> cp"),
        ("age raises blood pressure", "require age -> Blood_pressure"),
        ("disease causes chest pain type", 'require disease -> "Chest pain type"'),
        ("“Chest pain type” causes cp", 'require "Chest pain type" -> cp'),
        ("age leads to cp", "require age ~> cp"),
        ("age->cp  # seen", "require age -> cp"),
        ("cp <- age, sex", "require age, sex -> cp"),
        ("age → disease -> cp", "require age -> disease -> cp"),
        ("forbid Chest pain type -> age", 'forbid "Chest pain type" -> age'),
        ("forbid cp -> age.", "forbid cp -> age"),
        ("cp does not cause age or sex", "forbid cp ~> age, sex"),
        ("cp doesn’t affect age", "forbid cp ~> age"),
        ("age is not caused by cp", "forbid cp ~> age"),
        ("Neither cp nor thal causes age", "forbid cp, thal ~> age"),
        ("age does not directly cause cp", "forbid age -> cp"),
        ("age is unrelated to sex", "forbid age -- sex"),
        ("age and sex are independent", "forbid age -- sex"),
        ("age and sex come before disease, then cp", "order age, sex < disease < cp"),
        ("age comes before everything else", "order age < *"),
        ("cp comes after disease", "order disease < cp"),
        ("Nothing causes age or sex", "no causes of age, sex"),
        ("age causes nothing", "no effects of age"),
        ("Only age causes cp", "only age -> cp"),
        ("Ignore cp and thal.", "ignore cp, thal"),
        ("age causes cp (12.3% likely)", "believe 0.123 age -> cp"),
        ("@Early causes th*", "require @Early -> th*"),
        ("2. age causes cp;", "require age -> cp"),
        ("- Fact: age causes cp because trials show it.",
         'fact require age -> cp because "trials show it"'),
        ('off age causes cp from 5 until 1,000 rows because "a # b"',
         'off require age -> cp from 5 until 1000 because "a # b"'),
        ("Leave out the rows where sex = male.", "exclude rows where sex = male"),
        ("cp is 1 to 2 (the bin that holds 1.5) in 20% of cases (worth 9 rows)",
         "expect cp: 1.5 0.2 worth 9"),
    ],
)  # fmt: skip
def test_a_sentence_means_its_keyword_form(sentence, keywords):
    assert parse_knowledge(sentence, names=COLUMNS) == parse_knowledge(keywords)


def test_the_manuals_sentences_mean_what_it_says():
    page = (Path(__file__).parents[2] / "docs" / "knowledge.md").read_text()
    rows = re.findall(r"^\| `(.*?)` \|.*\| `(.*?)` \|$", page.split("## Any")[0], re.MULTILINE)
    assert len(rows) > 10
    for sentence, keywords in rows:
        assert parse_knowledge(sentence) == parse_knowledge(keywords)


def sayable_statements(names, random):
    """Every kind but a prior network, of which the plain words give only the size."""
    a, b, c, d, *_ = random.permutation(names).tolist()
    terms = [a, (a, c), said.Members("Early signs"), said.Wildcard(("Lab ", "")), said.Wildcard()]
    some, others = terms[random.integers(len(terms))], [b, (b, d)][random.integers(2)]
    chance, fading = int(random.integers(1, 1000)) / 1000, [None, 2000][random.integers(2)]
    conditions = [said.Condition(a, "=", (b, c)), said.Condition(d, "<", ("-1.5",))]
    return [
        *(random_statement(names, random) for _ in range(8)),
        *(kind(some, others, way) for kind in (said.Require, said.Forbid) for way in said.Relation),
        said.Believe(chance, some, others, fading=fading),
        said.Believe(chance, some, others, said.Relation.LINK, fading),
        said.HiddenCause(some, others),
        said.NoCauses(some),
        said.NoEffects(some),
        said.OnlyParents(some, others),
        said.Ignore(some),
        said.LimitParents(int(random.integers(3)), some),
        said.Group("Early signs", others),
        said.Order(((a, b),), {0}),
        said.Order(((a, b), (c,), (said.Wildcard(),)), {0}, {0, 1}, bool(random.integers(2))),
        said.Structure(said.Extent.GUESS, ((a, b), (b, c)), ((c, d),)),
        said.Structure(said.Extent.EXACTLY, lone=(a, b)),
        said.Expect(a, (("[1, 2)", chance), ("high", 1e-9)), 2500.5),
        said.Expect(a, (("yes", chance),), 1, ((b, "very low"), (c, "-3"))),
        said.Exclude(conditions, ((1, 5), (7, 7)), [1.0, chance][random.integers(2)]),
        said.Exclude(until=5000),
        said.Prefer(conditions, weight=[1.0, 2.5][random.integers(2)]),
        said.Intervention(a),
        said.ModelClass(forest=bool(random.integers(2))),
        random_form([some], random),
        said.Without(("add", "move", "kick")),
        *(said.Tune(dial, [1, 2000][random.integers(2)]) for dial in said.Dial),
    ]


@pytest.mark.parametrize(
    ("names", "known"), [(COLUMNS, ()), (AWKWARD, AWKWARD)], ids=["no table", "awkward names"]
)
def test_the_plain_words_of_a_statement_read_back_as_it(names, known):
    random, kinds = np.random.default_rng(0), set()
    for _ in range(12):
        for statement in sayable_statements(names, random):
            if random.random() < 0.2:
                statement = replace(statement, since=1500, until=[None, 9000][random.integers(2)])
            sentence = describe(statement) + random.choice(["", "."])
            assert parse_knowledge(sentence, names=known) == (statement,), sentence
            kinds.add(type(statement))
    assert kinds == set(said.Statement.__subclasses__()) - {said.PriorNetwork}


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("believe 0.2 A -- B",
         "A and B are probably not directly linked (20% chance that they are)"),
        ("believe 0.1 A -> B, C",
         "A is probably not a direct cause of B or C (10% chance that it is)"),
        ("believe 0.8 A -> B", "A is a direct cause of B (80% likely)"),
    ],
)  # fmt: skip
def test_a_belief_against_something_reads_as_a_doubt(text, sentence):
    assert [describe(each) for each in parse_knowledge(text)] == [sentence]


@pytest.mark.parametrize("names", [(), COLUMNS])
@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("age is bad for cp", "Try “A causes B”"),
        ("age no longer causes cp", "Try “A causes B”"),
        ("age indirectly causes cp", "Try “A causes B”"),
        ("age does not raise cp", "Try “A causes B”"),
        ("Does age cause cp?", "Say it as a statement"),
        ("age probably causes cp", "70% likely"),
        ("age causes cp or thal", "leaves open which"),
        ("age causes cp but not thal", "one thing on each line"),
        ("age causes cp, sex causes thal", "one thing on each line"),
        ("age -> cp, sex -> thal", "one thing on each line"),
        ("age is associated with cp", "without a direct link"),
        ("age causes cp, thal and 3 more", "summary"),
        ("Leave out rows 1 to 9", "leave out rows 1-100"),
        ("forbids cp -> age", 'Did you mean "forbid"'),
        ("require age -> cp sometimes", "The form is"),
        ("age causes " + "cp, " * 600, "at most 2,000 characters"),
    ],
)
def test_what_cannot_be_read_gets_a_short_hint_and_no_guess(text, hint, names):
    with pytest.raises(BandolerError, match=hint) as caught:
        parse_knowledge(text, names=names)
    assert len(str(caught.value)) < 260


def test_a_sentence_that_the_names_make_ambiguous_is_refused():
    names = ["salt", "pepper", "salt and pepper", "Taste", "taste"]
    for text in ("salt and pepper cause taste", "salt causes TASTE"):
        with pytest.raises(BandolerError, match=r"could mean .* double quotes"):
            parse_knowledge(text, names=names)
    assert parse_knowledge('"salt and pepper" causes Taste', names=names) == (
        said.Require("salt and pepper", "Taste"),
    )


@pytest.mark.parametrize(
    "line", ["form causes table", "require AGE -> b.", "off ignore b.", "exclude where age = b."]
)
def test_the_keyword_form_keeps_its_meaning_whatever_the_columns(line):
    names = ["form", "table", "age", "b"] + ["b."] * line.startswith("require")
    assert parse_knowledge(line, names=names) == parse_knowledge(line)
    assert not next(parse_lines(line, names=names)).is_sentence


def test_python_takes_sentences_about_the_tables_own_names():
    table = pa.table({"salt and pepper": list("ab") * 9, "taste": list("aab") * 6})
    study = Study(table, knowledge="Salt and pepper comes before taste.")
    study.state("Taste is caused by salt and pepper")
    study.withdraw(describe(study.knowledge[0]))
    assert format_knowledge(study.knowledge) == 'require "salt and pepper" -> taste\n'
    with pytest.raises(BandolerError, match='Did you mean "taste"'):
        study.state("salt and pepper causes tast")


def test_the_command_line_says_how_a_file_was_understood_and_saves_keywords(tmp_path, capsys):
    table, typed, saved = (tmp_path / name for name in ("t.csv", "k.txt", "k.knowledge"))
    table.write_text("age,chest pain,thal\n" + "a,b,a\nb,a,a\na,a,b\n" * 5)
    typed.write_text("no causes of age\n\nAge causes chest pain.\nage causes thal\n")
    assert main(["learn", str(table), "-k", str(typed), "-o", str(saved), "--json"]) == 0
    first, second = (n for n in json.loads(capsys.readouterr().out)["notes"] if "understood" in n)
    assert first.startswith("k.txt, line 3, is understood as: age is a direct cause of chest pain")
    assert "say “leads to”" in first
    assert second.endswith("(require age -> thal).")
    assert saved.read_text().splitlines()[1] == 'require age -> "chest pain"'
