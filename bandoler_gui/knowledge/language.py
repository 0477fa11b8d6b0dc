"""The knowledge language: text to statements, and back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import cast

from lark import Lark, Token, Tree, UnexpectedInput

from bandoler_gui.errors import BandolerError, did_you_mean
from bandoler_gui.knowledge.statements import (
    Forbid,
    Ignore,
    Knowledge,
    Order,
    Relation,
    Require,
    Statement,
)

# A hyphen may stand inside a bare name, as in capital-gain, but cannot start a sign.
_BARE_NAME = r"[\w.]+(?:-[\w.]+)*"
_GRAMMAR = rf"""
    start: [STANDING] (require | forbid | order | ignore) | -> blank
    require: "require"i NAME SIGN NAME
    forbid: "forbid"i NAME SIGN NAME
    order: "order"i names ("<" names)+
    ignore: "ignore"i names
    names: NAME ("," NAME)*
    STANDING: "fact"i | "tentative"i
    SIGN: "->" | "--" | "→"
    NAME: /{_BARE_NAME}|"(?:[^"\\]|\\.)*"|“[^”]*”/
    %ignore /\s+/
    %ignore /#.*/
"""
_FORMS = {
    "require": "require A -> B, or require A -- B",
    "forbid": "forbid A -> B, or forbid A -- B",
    "order": "order A, B < C < D",
    "ignore": "ignore A, B",
}
KEYWORDS = (*_FORMS, "fact", "tentative")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()}


def parse_knowledge(text: str) -> Knowledge:
    """The statements in the text, one a line."""
    return tuple(statement for _, statement in numbered_statements(text))


def numbered_statements(text: str) -> Iterator[tuple[int, Statement]]:
    """Each statement with its line number. An error in a text of several lines names the line."""
    lines = re.split(r"\r\n|\r|\n", text)
    for number, line in enumerate(lines, start=1):
        try:
            statement = _parse_line(line)
        except BandolerError as error:
            if len(lines) == 1:
                raise
            raise BandolerError(f"line {number}: {error}") from None
        if statement is not None:
            yield number, statement


def format_knowledge(knowledge: Iterable[Statement]) -> str:
    return "".join(f"{format_statement(statement)}\n" for statement in knowledge)


def format_statement(statement: Statement) -> str:
    """The line that reads back as this statement."""
    match statement:
        case Require(first, second, relation) | Forbid(first, second, relation):
            verb = "require" if isinstance(statement, Require) else "forbid"
            text = f"{verb} {quote(first)} {relation.value} {quote(second)}"
            return f"fact {text}" if statement.fact else text
        case Order(tiers):
            text = "order " + " < ".join(", ".join(map(quote, tier)) for tier in tiers)
        case Ignore(names):
            text = "ignore " + ", ".join(map(quote, names))
    return text if statement.fact else f"tentative {text}"


def quote(name: str) -> str:
    """A variable's name as a statement spells it."""
    if re.fullmatch(_BARE_NAME, name):
        return name
    return '"' + "".join(_ESCAPES.get(letter, letter) for letter in name) + '"'


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _parse_line(line: str) -> Statement | None:
    _check_keyword(line)
    try:
        tree = _parser().parse(line)
    except UnexpectedInput:
        raise BandolerError(_explain(line)) from None
    if tree.data == "blank":
        return None
    standing, body = tree.children
    statement = _build(cast(Tree[Token], body))
    return replace(statement, fact=str(standing).lower() == "fact") if standing else statement


def _build(body: Tree[Token]) -> Statement:
    if body.data in ("require", "forbid"):
        first, sign, second = map(str, body.children)
        relation = Relation.LINK if sign == "--" else Relation.ARC
        kind = Require if body.data == "require" else Forbid
        return kind(_unquote(first), _unquote(second), relation)
    groups = tuple(
        tuple(_unquote(str(name)) for name in group.children) for group in body.find_data("names")
    )
    return Order(groups) if body.data == "order" else Ignore(groups[0])


def _unquote(text: str) -> str:
    if text.startswith("“"):
        return text[1:-1]
    if text.startswith('"'):
        return re.sub(r"\\.", lambda found: _UNESCAPES.get(found[0], found[0]), text[1:-1])
    return text


def _verb(line: str) -> str:
    words = re.findall(r'[^\s"“]+', line.partition("#")[0])
    if len(words) > 1 and words[0].lower() in ("fact", "tentative"):
        del words[0]
    return words[0] if words else ""


def _check_keyword(line: str) -> None:
    verb = _verb(line)
    if verb and verb.lower() not in _FORMS:
        raise BandolerError(
            f'A statement starts with require, forbid, order or ignore, not "{verb}".'
            + did_you_mean(verb, _FORMS)
        )


def _explain(line: str) -> str:
    form = _FORMS.get(_verb(line).lower(), _FORMS["require"])
    return (
        f"Cannot read “{line.strip()}”. The form is: {form}. "
        "A name with spaces or signs takes double quotes."
    )
