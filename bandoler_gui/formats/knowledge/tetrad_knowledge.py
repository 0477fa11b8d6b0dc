"""Tetrad's knowledge files. Its tiers ban direct arcs only, and keep that meaning here."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product

from bandoler_gui.formats.graphs.tetrad_graph import ADVICE_ON_NAMES, NAME_RULES
from bandoler_gui.formats.knowledge.knowledge_arcs import is_arc_constraint, reduce_to_arcs
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Forbid, Order, Require, Statement, Term, Wildcard
from bandoler_gui.support.errors import BandolerError, did_you_mean
from bandoler_gui.support.phrases import listed

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_COMMENT = re.compile(r"\s*(//|#|$)")
_TIER = re.compile(r"([0-9]{1,6})([*-]{0,2})")
# A line's number and its words.
_Line = tuple[int, list[str]]
_Numbered = tuple[int, Statement]


def is_tetrad(text: str) -> bool:
    """Whether the text starts as Tetrad's knowledge does."""
    first = next((line for line in text.splitlines() if not _COMMENT.match(line)), "")
    return first.strip(" \t,;").lower() in ("/knowledge", *_SECTIONS)


def parse_tetrad(text: str, columns: Sequence[str]) -> list[_Numbered]:
    """Each statement with its line. A full stop in a name may stand for a space in a column's."""
    dotted = (re.sub(r'[\s"*,]|^[#/]', ".", name) for name in columns)
    spellings = (dotted, NAME_RULES.names(columns), columns)
    original = {new: old for each in spellings for new, old in zip(each, columns, strict=True)}

    def terms(words: list[str]) -> tuple[Term, ...]:
        return tuple(
            original.get(word) or (Wildcard(tuple(word.split("*"))) if "*" in word else word)
            for word in words
        )

    sections = _sections(text)
    tiers = [(line, words[0], terms(words[1:])) for line, words in sections["addtemporal"]]
    found = list(_tiers(tiers))
    for kind, direct, grouped in (
        (Forbid, "forbiddirect", "forbiddengroup"),
        (Require, "requiredirect", "requiredgroup"),
    ):
        for line, words in sections[direct]:
            if len(words) != 2:
                advice = did_you_mean(words[0], _SECTIONS) if len(words) == 1 else ""
                raise BandolerError(f"line {line}: an arc under {direct} takes two names.{advice}")
            found.append((line, kind(*terms(words))))  # type: ignore[arg-type]
        lines = sections[grouped]
        if len(lines) % 2:
            raise BandolerError(
                f"line {lines[-1][0]}: a group takes two lines, causes and effects."
            )
        for (line, tails), (_, heads) in zip(lines[::2], lines[1::2], strict=True):
            found.append((line, kind(terms(tails), terms(heads))))
    return sorted(found, key=lambda numbered: numbered[0])


def format_tetrad(knowledge: Sequence[Statement], scope: Scope) -> tuple[str, tuple[str, ...]]:
    """Tetrad's text, and notes on what is lost. A second order becomes forbidden arcs."""
    arcs, lines = reduce_to_arcs(knowledge, scope), ["/knowledge", "addtemporal", ""]
    arcs.lost += arcs.linked.values()
    order = next((s for s in knowledge if isinstance(s, Order) and is_arc_constraint(s)), None)
    spelled = dict(zip(scope.names, NAME_RULES.names(scope.names), strict=True))
    written: list[str] = []
    skipping: list[tuple[str, str]] = []
    if order is not None:
        tiers = [[scope.names[variable] for variable in tier] for tier in scope.tiers(order)]
        for index, members in enumerate(tiers):
            marks = "*" * (index in order.apart)
            lines.append(" ".join([f"{index + 1}{marks}", *(spelled[name] for name in members)]))
            # Tetrad writes a tier that causes only the next as "1-", but cannot load that.
            if index in order.next_only:
                skipping += product(members, chain(*tiers[index + 2 :]))
            written += members
    for section, pairs in (("forbiddirect", arcs.forbidden), ("requiredirect", arcs.required)):
        kept = [pair for pair, statement in pairs.items() if statement is not order]
        kept = list(dict.fromkeys(kept + skipping * (section == "forbiddirect")))
        lines += ["", section, *(f"{spelled[a]} {spelled[b]}" for a, b in kept)]
        written += [name for pair in kept for name in pair]
    notes = arcs.notes("Tetrad")
    if renamed := [name for name in dict.fromkeys(written) if spelled[name] != name]:
        changes = listed([f'"{name}" as {spelled[name]}' for name in renamed])
        notes += (
            f"Tetrad's names have no spaces or signs, so it has {changes}. {ADVICE_ON_NAMES}",
        )
    return "\n".join(lines) + "\n", notes


def _sections(text: str) -> dict[str, list[_Line]]:
    sections: dict[str, list[_Line]] = defaultdict(list)
    section = None
    for number, line in enumerate(text.splitlines(), start=1):
        words = [word.strip('"') for word in re.findall(r'"[^"]+"|[^\s,"]+', line)]
        if _COMMENT.match(line) or not words or words[0].lower() == "/knowledge":
            continue
        if len(words) == 1 and words[0].lower() in _SECTIONS:
            section = words[0].lower()
        elif section is None:
            raise BandolerError(f"line {number}: expected {listed(_SECTIONS, 'or')}.")
        else:
            sections[section].append((number, words))
    return sections


def _tiers(lines: list[tuple[int, str, tuple[Term, ...]]]) -> Iterator[_Numbered]:
    members: dict[int, tuple[Term, ...]] = defaultdict(tuple)
    marks: dict[int, str] = defaultdict(str)
    for line, head, terms in lines:
        if (found := _TIER.fullmatch(head)) is None:
            raise BandolerError(
                f'line {line}: a tier starts with its number, as in 1, 2* or 3-, not "{head}".'
                + did_you_mean(head, _SECTIONS)
            )
        members[int(found[1])] += terms
        marks[int(found[1])] += found[2]
    numbers = sorted(number for number, terms in members.items() if terms)
    apart, next_only = (
        frozenset(index for index, number in enumerate(numbers) if mark in marks[number])
        for mark in "*-"
    )
    if len(numbers) > 1 or apart:
        tiers = tuple(members[number] for number in numbers)
        yield lines[0][0], Order(tiers, apart, next_only, arcs_only=True)
    for number, following in pairwise(numbers):
        # A tier whose next one is empty may cause nothing later at all.
        if "-" in marks[number] and following > number + 1:
            yield lines[0][0], Forbid(members[number], members[following])
