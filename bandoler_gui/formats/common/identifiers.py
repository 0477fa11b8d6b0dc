"""What each format allows as a name, and how a free-form name becomes a readable identifier."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
