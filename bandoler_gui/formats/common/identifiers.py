"""Turns names into the identifiers that a format allows, and back by a record kept in the file."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from bandoler_gui.support.arrays import Floats

PADDING_STATE = "unused"
_SIGNS = {
    "<=": "le",
    ">=": "ge",
    "≤": "le",
    "≥": "ge",
    "<": "lt",
    ">": "gt",
    "=": "eq",
    "+": "plus",
    "%": "pct",
    "&": "and",
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_MINUS = re.compile(r"(?<!\w)[-−](?=\.?[0-9])|[-−]$|(?<=[0-9]e)-(?=[0-9])")
# Letters that Unicode does not take apart into a plain letter and an accent.
_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
    | dict(zip("øØłŁđĐı", "oOlLdDi", strict=True))
)

_KEYS = ("original_name", "original_states", "added_state")
_RECORD = re.compile(rf'\b({"|".join(_KEYS)})\s*=\s*("[^"]*"(?:\s*,\s*"[^"]*")*)')
# The identifiers that editors hand out, which say nothing: Node3, node_3, C3, n1::n3 and 3.
_PLACEHOLDER = re.compile(r"(n[0-9]+::)*([Nn]ode_?|C|n)?[0-9]+")


@dataclass(frozen=True)
class NameRules:
    """A format's rules for names. `name` and `state` make a text legal, if it is not already."""

    language: str
    name: Callable[[str], str] = str
    state: Callable[[str], str] = str
    # Whether some tool takes names that differ only in case for one variable.
    ignores_case: bool = False
    # Whether some tool refuses a variable with one state, which then gets a second.
    pads: bool = False
    keeps_originals: bool = True

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        """A legal and distinct name for each variable."""
        return unique_identifiers(names, self.name, str.lower if self.ignores_case else str)

    def states(self, states: Sequence[str]) -> tuple[str, ...]:
        """A legal and distinct name for each state, and for any padding state."""
        padding = [PADDING_STATE] if self.pads and len(states) == 1 else []
        return unique_identifiers([*states, *padding], self.state)


def identifier(text: str) -> str:
    """The text in ASCII letters, digits and underscores, with no digit first: `<5` is `lt_5`."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text):
        return text
    text = _MINUS.sub(" minus ", _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", text))
    letters = unicodedata.normalize("NFKD", text.translate(_LETTERS))
    spelled = "".join(_as_ascii(letter) for letter in letters if not unicodedata.combining(letter))
    words = "_".join(re.findall(r"[A-Za-z0-9]+", spelled)) or "unnamed"
    return f"_{words}" if words[0].isdigit() else words


def letter_first(text: str) -> str:
    """An identifier that starts with a letter: `5 to <10` becomes `x5_to_lt_10`."""
    name = identifier(text)
    return name if name[0].isalpha() else f"x{name[1:]}"


def one_line(text: str) -> str:
    """The text's printable words with single spaces between, for formats that quote names."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.split()) or "unnamed"


def unique_identifiers(
    texts: Sequence[str], legal: Callable[[str], str], key: Callable[[str], str] = str
) -> tuple[str, ...]:
    """`legal(text)` for each text, numbered where two would have the same `key`."""
    wanted = [legal(text) for text in texts]
    names = list(wanted)
    reserved = set(map(key, wanted))
    taken = set()
    # A text that is legal as it stands has the first claim on its name.
    for place in sorted(range(len(texts)), key=lambda place: wanted[place] != texts[place]):
        copy = 1
        while key(names[place]) in taken or (copy > 1 and key(names[place]) in reserved):
            copy += 1
            names[place] = legal(f"{wanted[place]}_{copy}")
        taken.add(key(names[place]))
    return tuple(names)


def _as_ascii(letter: str) -> str:
    return letter if letter.isascii() or not letter.isalnum() else f" u{ord(letter):04x} "


@dataclass(frozen=True)
class Originals:
    """A variable's name and states before export. Each field is empty where nothing changed."""

    name: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    added: tuple[str, ...] = ()

    @classmethod
    def found_in(cls, text: str) -> Self:
        """The originals that any `records` in the text give."""
        found = {
            key: tuple(
                unquote(value)
                for string in re.findall(r'"([^"]*)"', strings)
                for value in string.split(",")
            )
            for key, strings in _RECORD.findall(text)
        }
        return cls(*(found.get(key, ()) for key in _KEYS))

    def records(self, safe: str = " <>()+:") -> Iterator[str]:
        """Lines of `key = "a,b"`. Percent escapes hide every sign that is not `safe`."""
        for key, texts in zip(_KEYS, (self.name, self.states, self.added), strict=True):
            if texts:
                yield f'{key} = "{",".join(quote(text, safe=safe) for text in texts)}"'


def restore_names(
    variables: Sequence[tuple[str, str, Originals]], rules: NameRules
) -> tuple[str, ...]:
    """The name to use for each identifier, given its label and its record."""
    identifiers = tuple(name for name, _, _ in variables)
    recorded = [(*originals.name, name)[0] or name for name, _, originals in variables]
    names = []
    for (name, label, _), original, spelled in zip(
        variables, recorded, rules.names(recorded), strict=True
    ):
        # A record that does not spell the identifier is stale: another tool has renamed it.
        if original != name and spelled == name:
            names.append(original)
        else:
            names.append(
                " ".join(label.split() or [name]) if _PLACEHOLDER.fullmatch(name) else name
            )
    return tuple(names) if len(set(names)) == len(names) else identifiers


def restore_states(
    states: tuple[str, ...], originals: Originals, table: Floats, rules: NameRules
) -> tuple[str, ...]:
    """The states as they were, matched by identifier since another tool may have moved them."""
    if len(states) == 2 and originals.added == states[1:] and not table[..., 1].any():
        states = states[:1]
    recorded = dict(zip(rules.states(originals.states), originals.states, strict=False))
    restored = tuple(recorded.get(state, state) for state in states)
    return restored if len(set(restored)) == len(states) else states
