"""The errors that readers raise for a faulty file, and the checks that several of them share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput

from bandoler_gui.network.variable import MAX_STATES
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import quoted

_Builder = Transformer[Token, Any]


class FormatError(BandolerError):
    """A fault in a file's text, at a `line` or else at 0. `cause` is a sentence with no capital."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.line = line


@contextmanager
def naming_the_file(file: str) -> Iterator[None]:
    """Puts the file's name on any fault."""
    try:
        yield
    except FormatError as fault:
        raise BandolerError(f"{file}{',' if fault.line else ':'} {fault}") from None


def unsupported(line: int, subject: str, kind: str) -> FormatError:
    """The refusal of another kind of model, which `subject` gives away."""
    return FormatError(
        line, f"{subject}, so this is {kind}. BANDOLER opens discrete Bayesian networks only."
    )


def node_kind(line: int, name: str, word: str) -> str:
    """A node's `Declaration.kind`, from the file's word for it. A continuous one is refused."""
    if word == "continuous":
        raise unsupported(line, f'"{name}" is continuous', "a continuous or hybrid network")
    return word if word in ("decision", "utility") else "chance"


def parse_text(text: str, language: str, grammar: str, builder: _Builder | None = None) -> Any:  # noqa: ANN401
    """The text's tree under a lark grammar, or what `builder` makes of it."""
    try:
        return _parser(grammar, builder).parse(text)
    except UnexpectedInput as error:
        if getattr(error, "token", None) == "":
            cause = "the file ends in the middle of a block"
        else:
            rest = text[error.pos_in_stream :].partition("\n")[0]
            cause = f"{quoted(rest)} is not valid {language} here"
        raise FormatError(error.line, f"{cause}.") from None


@cache
def _parser(grammar: str, builder: _Builder | None) -> Lark:
    return Lark(grammar, parser="lalr", transformer=builder)


def check_state_count(line: int, name: str, count: int) -> None:
    """Refuses a variable with no states, or with too many."""
    if not 1 <= count <= MAX_STATES:
        raise FormatError(line, f'"{name}" has {count} states; 1 to {MAX_STATES} are allowed.')
