from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.knowledge_file import read_knowledge
from bandoler_gui.knowledge.language import format_knowledge, parse_knowledge
from bandoler_gui.knowledge.statements import Forbid, Ignore, Order, Relation, Require
from tests.worlds import random_statement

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
    ],
)
def test_each_form_is_read(line, statement):
    assert parse_knowledge(f"# heading\n\n{line}\n") == (statement,)


def test_statements_read_back_identically():
    random = np.random.default_rng(0)
    knowledge = tuple(
        replace(random_statement(AWKWARD, random), fact=bool(random.integers(2)))
        for _ in range(300)
    )
    assert parse_knowledge(format_knowledge(knowledge)) == knowledge


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("requier A -> B", 'Did you mean "require"'),
        ("requireA -> B", "starts with require"),
        ("require A B", "The form is: require A -> B"),
        ("order A", "The form is: order A, B < C"),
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
    text = 'fact require "a b" -> c\norder a, b < c # why\nignore x'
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
