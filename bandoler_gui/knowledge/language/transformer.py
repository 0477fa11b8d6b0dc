"""Builds statements from the grammar's trees."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Protocol

from lark import Token, Transformer, v_args

from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.language.grammar import FORMS, QUOTED
from bandoler_gui.knowledge.language.printer import ESCAPES
from bandoler_gui.knowledge.statements import Condition, Knowledge, Relation, Statement, Term
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.support.errors import BandolerError

_UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()}
_SIGNS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
_Terms = tuple[Term, ...]
_Rows = tuple[tuple[Condition, ...], tuple[tuple[int, int], ...]]


class NetworkOpener(Protocol):
    """Turns a network file into a statement that no longer needs it."""

    def structure(self, path: str, extent: said.Extent) -> said.Structure: ...

    def prior(self, path: str, rows: float) -> said.PriorNetwork: ...


@v_args(inline=True)
class StatementBuilder(Transformer[Token, Knowledge]):
    """A lark transformer from a line's tree to its statements, with a method for each rule."""

    # These rules have the same parts as their classes, in the same order.
    hidden = staticmethod(said.HiddenCause)
    no_causes = staticmethod(said.NoCauses)
    no_effects = staticmethod(said.NoEffects)
    group = staticmethod(said.Group)
    ignore = staticmethod(said.Ignore)
    intervention = staticmethod(said.Intervention)
    members = staticmethod(said.Members)

    def __init__(self, files: NetworkOpener | None) -> None:
        super().__init__()
        self._files = files

    def blank(self) -> Knowledge:
        return ()

    def start(
        self,
        off: str | None,
        certainty: str | None,
        body: Statement | Knowledge,
        *extras: tuple[str, Any],
    ) -> Knowledge:
        changes = dict(extras)
        if len(changes) < len(extras):
            raise BandolerError("A statement takes from, until and because once each.")
        if certainty:
            changes["fact"] = certainty.lower() == "fact"
        statements = body if isinstance(body, tuple) else (body,)
        return tuple(replace(each, enabled=not off, **changes) for each in statements)

    def since(self, rows: int) -> tuple[str, int]:
        return "since", rows

    def until(self, rows: int) -> tuple[str, int]:
        return "until", rows

    def note(self, text: str) -> tuple[str, str]:
        return "note", text

    def require(self, *chain: _Terms | Relation) -> Knowledge:
        """A statement for each step, so that the data can question one alone."""
        return tuple(said.Require(first, second, sign) for first, sign, second in _steps(chain))

    def forbid(self, first: _Terms, relation: Relation, second: _Terms) -> Statement:
        return said.Forbid(first, second, relation)

    def believe(
        self, chance: float, first: _Terms, relation: Relation, second: _Terms, fading: int | None
    ) -> Statement:
        return said.Believe(chance, first, second, relation, fading)

    def only(self, parents: _Terms, relation: Relation, children: _Terms) -> Statement:
        if relation is not Relation.ARC:
            raise BandolerError(f"The form is: {FORMS['only']}.")
        return said.OnlyParents(parents, children)

    def order(self, word: str, *tiers: tuple[_Terms, set[str]]) -> Statement:
        apart, next_only = (
            frozenset(index for index, (_, flags) in enumerate(tiers) if flag in flags)
            for flag in ("apart", "next only")
        )
        members = tuple(terms for terms, _ in tiers)
        return said.Order(members, apart, next_only, arcs_only=word.lower() == "tiers")

    def tier(self, terms: _Terms, *flags: str) -> tuple[_Terms, set[str]]:
        return terms, set(map(_words, flags))

    def structure(self, extent: str, *chains: tuple[Any, ...]) -> Statement:
        steps = [step for chain in chains for step in _steps(chain)]
        if any(sign is Relation.PATH for _, sign, _ in steps):
            raise BandolerError(
                "A structure has arcs (->) and links (--). For a path, use require."
            )
        arcs, links = (
            tuple((first, second) for first, sign, second in steps if sign is wanted)
            for wanted in (Relation.ARC, Relation.LINK)
        )
        lone = tuple(chain[0] for chain in chains if len(chain) == 1)
        return said.Structure(said.Extent(_words(extent)), arcs, links, lone)

    def structure_file(self, extent: str, path: str) -> Statement:
        return self._opener().structure(path, said.Extent(_words(extent)))

    def expect(
        self,
        variable: str,
        chances: tuple[tuple[str, float], ...],
        given: tuple[tuple[str, str], ...] | None,
        rows: float,
    ) -> Statement:
        return said.Expect(variable, chances, rows, given or ())

    def prior(self, rows: float, *tables: said.PriorTable) -> Statement:
        return said.PriorNetwork(tables, rows)

    def prior_file(self, rows: float, path: str) -> Statement:
        return self._opener().prior(path, rows)

    def table(
        self, name: str, states: tuple[str, ...], parents: tuple[str, ...] | None, *numbers: float
    ) -> said.PriorTable:
        return said.PriorTable(name, states, parents or (), numbers)

    def exclude(self, share: str | None, rows: _Rows) -> Statement:
        return said.Exclude(*rows, self.NUMBER(share.split()[0]) if share else 1.0)

    def prefer(self, rows: _Rows, weight: float | None) -> Statement:
        return said.Prefer(*rows, 1.0 if weight is None else weight)

    def rows(
        self, ranges: tuple[tuple[int, int], ...] | None, conditions: tuple[Condition, ...] | None
    ) -> _Rows:
        return conditions or (), ranges or ()

    def condition(self, column: str, sign: str, *values: str) -> Condition:
        return Condition(column, _SIGNS.get(sign, str(sign)), values)

    def limit(self, most: int, variables: _Terms | None) -> Statement:
        return said.LimitParents(most, variables or said.Wildcard())

    def model(self, word: str) -> Statement:
        return said.ModelClass(forest=word.lower() == "forest")

    def form(self, variables: _Terms, word: str) -> Statement:
        return said.FixForm(variables, Form(word.lower()))

    def without(self, operators: tuple[str, ...]) -> Statement:
        return said.Without(tuple(operator.lower() for operator in operators))

    def tune(self, dial: str, value: float) -> Statement:
        return said.Tune(said.Dial(_words(dial)), value)

    def term(self, text: str) -> Term:
        parts = [""]
        for piece in re.findall(rf'{QUOTED}|\*|[^*"“]+', text):
            if piece == "*":
                parts.append("")
            else:
                parts[-1] += _unquote(piece)
        return said.Wildcard(tuple(parts)) if len(parts) > 1 else parts[0]

    def terms(self, *items: object) -> tuple[object, ...]:
        return items

    names = chain = ranges = conditions = terms

    def chances(self, *items: object) -> tuple[tuple[object, object], ...]:
        return tuple(zip(items[::2], items[1::2], strict=True))

    givens = chances

    def NAME(self, text: str) -> str:
        return _unquote(text)

    VALUE = TEXT = NAME

    def FILE(self, text: str) -> str:
        # Taken as typed, since a Windows path is full of backslashes.
        return text[len("file") :].strip()[1:-1]

    def SIGN(self, text: str) -> Relation:
        return Relation.ARC if text == "→" else Relation(str(text))

    def COUNT(self, text: str) -> int:
        return int(text.replace(",", ""))

    def NUMBER(self, text: str) -> float:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text.replace(",", ""))

    GROUPED = NUMBER

    def RANGE(self, text: str) -> tuple[int, int]:
        ends = re.findall(r"[0-9]+", text)
        return int(ends[0]), int(ends[-1])

    def _opener(self) -> NetworkOpener:
        if self._files is None:
            raise BandolerError("A statement cannot open a file here.")
        return self._files


def _steps(chain: tuple[Any, ...]) -> Iterator[tuple[Any, Relation, Any]]:
    return zip(chain[::2], chain[1::2], chain[2::2], strict=False)


def _words(text: str) -> str:
    return " ".join(text.lower().split())


def _unquote(text: str) -> str:
    if text.startswith("“"):
        return text[1:-1]
    if text.startswith('"'):
        return re.sub(r"\\.", lambda found: _UNESCAPES.get(found[0], found[0]), text[1:-1])
    return str(text)
