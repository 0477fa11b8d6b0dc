"""Turns names into the identifiers that a format allows, and back by a record kept in the file."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Self
from urllib.parse import quote, unquote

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
_PUNCTUATION = str.maketrans(
    {"≤": "<=", "≥": ">=", "±": "+/-", "°": " deg ", "µ": "u"}
    | dict(zip("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---", strict=True))
)

# In the order of the fields of `Originals`.
RECORD_KEYS = (
    "original_name",
    "original_states",
    "added_state",
    "original_cuts",
    "original_label",
    "original_comment",
    "original_colour",
    "original_submodel",
    "original_state_labels",
)
_RECORD = re.compile(rf'\b({"|".join(RECORD_KEYS)})\s*=\s*("[^"]*"(?:\s*,\s*"[^"]*")*)')
# The identifiers that editors hand out, which say nothing: Node3, node_3, C3, n1::n3 and 3.
PLACEHOLDER = re.compile(r"(n[0-9]+::)*([Nn]ode_?|C|n)?[0-9]+")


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
    # Makes a label or a comment legal.
    text: Callable[[str], str] = str
    # The fields of an `Annotation` for which the format has a place of its own.
    holds: tuple[str, ...] = ()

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


def in_ascii(text: str) -> str:
    """Prose in ASCII: accents go, and other letters and signs are spelled out."""
    text = text.translate(_LETTERS | _PUNCTUATION)
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(letter if letter.isascii() else f"<u{ord(letter):04x}>" for letter in letters)


def without_controls(text: str) -> str:
    """Prose with a space for each control character but the line feed and the tab."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", text)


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
    """A variable's name, states and annotation before export, if the file cannot spell them."""

    name: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    cuts: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    comment: tuple[str, ...] = ()
    colour: tuple[str, ...] = ()
    submodel: tuple[str, ...] = ()
    state_labels: tuple[str, ...] = ()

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
        return cls(*(found.get(key, ()) for key in RECORD_KEYS))

    @staticmethod
    def is_all_of(text: str) -> bool:
        """Whether the text is nothing but records."""
        return bool(text.strip(" ;")) and not _RECORD.sub("", text).strip(" ;")

    def records(self, safe: str = " <>()+:") -> Iterator[str]:
        """Lines of `key = "a,b"`. Percent escapes hide every sign that is not `safe`."""
        for key, texts in zip(RECORD_KEYS, astuple(self), strict=True):
            if texts:
                yield f'{key} = "{",".join(quote(text, safe=safe) for text in texts)}"'


def restore_names(
    variables: Sequence[tuple[str, str, Originals]], rules: NameRules
) -> tuple[str, ...]:
    """The name to use for each identifier, given its label and its record."""
    identifiers = tuple(name for name, _, _ in variables)
    recorded = [(*originals.name, name)[0] or name for name, _, originals in variables]
    names = []
    for (name, label, originals), original, spelled in zip(
        variables, recorded, rules.names(recorded), strict=True
    ):
        # A record that does not spell the identifier is stale: another tool has renamed it.
        if originals.name and spelled == name:
            names.append(original)
        else:
            names.append(" ".join(label.split() or [name]) if PLACEHOLDER.fullmatch(name) else name)
    return tuple(names) if len(set(names)) == len(names) else identifiers


def restore_states(
    states: tuple[str, ...], originals: Originals, rules: NameRules, *, is_last_unused: bool
) -> tuple[str, ...]:
    """The states as they were, matched by identifier since another tool may have moved them."""
    if len(states) == 2 and originals.added == states[1:] and is_last_unused:
        states = states[:1]
    recorded = dict(zip(rules.states(originals.states), originals.states, strict=False))
    restored = tuple(recorded.get(state, state) for state in states)
    return restored if len(set(restored)) == len(states) else states
