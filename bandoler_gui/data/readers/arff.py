"""Reads Weka's ARFF, dense or sparse, with the states that it declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from bandoler_gui.data.cells import limits
from bandoler_gui.data.cells.arrow import from_texts
from bandoler_gui.data.cells.cells import Cells, ColumnCells, ColumnHints
from bandoler_gui.data.readers.header import unique_names
from bandoler_gui.data.readers.source import Source
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, quoted

_PREAMBLE = re.compile(r"(?:\s++|%[^\n]*+)*+")
_KEYWORDS = ("@relation", "@attribute")
_VALUE = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%'"][^\s,{}%]*+"""
# Anything else is a brace, a comment, a comma that stands for an empty value, or a stray quote.
_TOKEN = re.compile(rf"\s*+(?:({_VALUE})\s*+,?|([{{}}])\s*+,?|(%.*)|(\S))")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_PLAIN_TYPES = ("numeric", "real", "integer", "string", "date")
_BATCH_CELLS = 200_000


class _BrokenLineError(Exception):
    """The cause, without the place."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    # The declared states, as the keys; empty for other types.
    states: dict[str, None]

    @property
    def zero(self) -> str:
        """What a sparse row holds where it says nothing."""
        return next(iter(self.states), "0")


def starts_arff(head: str) -> bool | None:
    """Whether the text is ARFF, or None if too little of it has come to tell."""
    preamble = _PREAMBLE.match(head)
    start = head[preamble.end() if preamble else 0 :][:12].lower()
    if start.startswith(_KEYWORDS):
        return True
    may_be = any(word.startswith(start) for word in _KEYWORDS)
    return None if may_be and len(head) < limits.MAX_LINE_CHARACTERS else False


def arff_batches(source: Source, text: Iterator[str], notes: list[str]) -> Iterator[Cells]:
    """An ARFF text's rows in batches. An empty one says that a live source has no more just now."""
    parser, rest, number = _Parser(source.name, notes), "", 0
    try:
        for piece in chain(text, ["\n"]):
            *lines, rest = (rest + piece).split("\n")
            for line in lines:
                number += 1
                if parser.read(line):
                    yield from parser.batch()
            if len(rest) > limits.MAX_LINE_CHARACTERS:
                number += 1
                raise _BrokenLineError(limits.LONG_LINE)
            yield from parser.batch()
            if not piece and source.is_live:
                yield Cells({})
    except _BrokenLineError as error:
        yield from parser.batch()
        raise BandolerError(f"{source.name}, line {number}: {error}.") from None
    if not parser.names:
        raise BandolerError(f"{source.name} has no @data line.")


class _Parser:
    def __init__(self, file: str, notes: list[str]) -> None:
        # Empty until the header has ended.
        self.names: tuple[str, ...] = ()
        self._file = file
        self._notes = notes
        self._attributes: list[_Attribute] = []
        self._cells: list[str] = []

    def read(self, line: str) -> bool:
        """Parse a line, and return whether a batch is full."""
        if tokens := _tokens(line):
            (self._read_row if self.names else self._read_header)(tokens)
        return len(self._cells) >= _BATCH_CELLS

    def batch(self) -> Iterator[Cells]:
        """The rows that have been read since the last batch, if there are any."""
        if not self._cells:
            return
        cells, self._cells, width = self._cells, [], len(self.names)
        attributes = zip(self.names, self._attributes, strict=True)
        yield Cells(
            {n: ColumnCells.of(from_texts(cells[at::width])) for at, n in enumerate(self.names)},
            declared={name: ColumnHints.of_states(each.states) for name, each in attributes},
        )

    def _read_header(self, tokens: list[str]) -> None:
        keyword = tokens[0].lower()
        if keyword == "@attribute":
            self._attributes.append(_attribute(tokens[1:]))
            limits.check_width(len(self._attributes), self._file)
        elif keyword == "@data":
            if not self._attributes:
                raise _BrokenLineError("no @attribute comes before @data")
            self.names = unique_names([a.name for a in self._attributes], self._file, self._notes)
        elif keyword != "@relation":
            raise _BrokenLineError(f"expected @attribute or @data, not {quoted(tokens[0])}")

    def _read_row(self, tokens: list[str]) -> None:
        if tokens[-1] == "}" and tokens[-3:-2] == ["{"] and len(tokens) > 3:
            note = f"{self._file} gives its rows weights, which are not used."
            if note not in self._notes:
                self._notes.append(note)
            tokens = tokens[:-3]
        row = self._sparse(tokens) if tokens[0] == "{" else [*map(_value, tokens)]
        if len(row) != len(self.names):
            found = counted(len(row), "value")
            raise _BrokenLineError(f"{found}, but the header declares {len(self.names):,}")
        for cell, attribute in zip(row, self._attributes, strict=True):
            if cell and attribute.states and cell not in attribute.states:
                name = quoted(attribute.name)
                raise _BrokenLineError(f"{quoted(cell)} is not a declared state of {name}")
        self._cells += row

    def _sparse(self, tokens: list[str]) -> list[str]:
        if tokens[-1] != "}" or len(tokens) % 2:
            raise _BrokenLineError("a sparse row is written {number value, number value}")
        row = [attribute.zero for attribute in self._attributes]
        for place, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            if not (place.isdecimal() and len(place) < 9 and int(place) < len(row)):
                raise _BrokenLineError(f"there is no attribute number {quoted(place)}")
            row[int(place)] = _value(token)
        return row


def _tokens(line: str) -> list[str]:
    """Values as they are written, quotes and all, and braces."""
    tokens = []
    for value, brace, comment, stray in _TOKEN.findall(line.rstrip()):
        if stray and stray != ",":
            raise _BrokenLineError("a quote opens here and is not closed")
        if len(value) > limits.MAX_CELL_CHARACTERS:
            raise _BrokenLineError(limits.LONG_CELL)
        if not comment:
            tokens.append(value or brace or "?")
    return tokens


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    inside = token[1:-1]
    if "\\" in inside:
        inside = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), inside)
    return inside.strip()


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 2:
        raise _BrokenLineError("an attribute needs a name and a type")
    name, kind = _value(tokens[0]), tokens[1].lower()
    if kind in _PLAIN_TYPES:
        return _Attribute(name, {})
    if kind != "{":
        raise _BrokenLineError(f"{quoted(name)} has the type {quoted(kind)}, which cannot be read")
    if tokens[-1] != "}":
        raise _BrokenLineError(f"the states of {quoted(name)} lack their closing brace")
    return _Attribute(name, dict.fromkeys(filter(None, map(_value, tokens[2:-1]))))
