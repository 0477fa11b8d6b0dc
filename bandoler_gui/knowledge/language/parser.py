"""Reads statements from the knowledge language."""

import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, UnexpectedInput
from lark.exceptions import VisitError

from bandoler_gui.knowledge.language.grammar import FORMS, GRAMMAR, PREFIXES
from bandoler_gui.knowledge.language.transformer import NetworkOpener, StatementBuilder
from bandoler_gui.knowledge.statements import Knowledge, Statement
from bandoler_gui.support.errors import BandolerError, did_you_mean

_LONGEST_ECHO = 120


def parse_knowledge(text: str, files: NetworkOpener | None = None) -> Knowledge:
    """The statements in the text, one a line. `files` opens the networks that they name."""
    return tuple(statement for _, statement in numbered_statements(text, files))


def numbered_statements(
    text: str, files: NetworkOpener | None = None
) -> Iterator[tuple[int, Statement]]:
    """Each statement with its line number. An error in a text of several lines names the line."""
    lines = re.split(r"\r\n|\r|\n", text)
    builder = StatementBuilder(files)
    for number, line in enumerate(lines, start=1):
        try:
            statements = _parse_line(line, builder)
        except BandolerError as error:
            if len(lines) == 1:
                raise
            raise BandolerError(f"line {number}: {error}") from None
        for statement in statements:
            yield number, statement


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr")


def _parse_line(line: str, builder: StatementBuilder) -> Knowledge:
    words = re.findall(r'[^\s"“]+', line.partition("#")[0])[:3]
    verb = next((word for word in words if word.lower() not in PREFIXES), "")
    if verb and verb.lower() not in FORMS:
        suggestion = did_you_mean(verb, FORMS) or f" They start with {', '.join(FORMS)}."
        raise BandolerError(f'No statement starts with "{_echo(verb)}".{suggestion}')
    try:
        return builder.transform(_parser().parse(line))
    except UnexpectedInput:
        form = FORMS.get(verb.lower(), FORMS["require"])
        raise BandolerError(
            f"Cannot read “{_echo(line)}”. The form is: {form}. "
            "A name with spaces or signs takes double quotes."
        ) from None
    except VisitError as error:
        raise error.orig_exc from None


def _echo(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _LONGEST_ECHO else f"{text[:_LONGEST_ECHO]}…"
