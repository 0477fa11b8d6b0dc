"""Finds each variable's column by its name or label, where only one column can be meant."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

# The first range has the vowel signs of Indic and other scripts; the second, arrows and symbols.
_WORD = re.compile(r"[0-9]+|(?:[^\W\d_]|[\u0300-\u1cff])+|[+<>=%#\u2190-\u2bff]|^-|-$")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Other words in brackets, as in "pressure (systolic)", may change the meaning.
_UNIT = re.compile(
    r"\s*[(\[](?:[^\s/()]+/[^\s/()]+|years?|yrs?|months?|weeks?|days?|hours?|min|[kmµ]?g|[kcm]?m"
    r"|m?l|mmhg|bpm|°[cf]|%)[)\]]\s*$",
    re.IGNORECASE,
)
_FILLERS = frozenset({"of", "the"})
# British and American spellings, doubled consonants, and plurals.
_VARIANTS = (
    (r"[ao]e(?=...)", "e"),
    (r"(?<=...)our", "or"),
    (r"(?<=[iy])z", "s"),
    (r"(?<=.)y(?=.)", "i"),
    (r"([bcdfglmnprst])\1(?=.)", r"\1"),
    (r"(?<=....)s$", ""),
)
_SHORTEST_VARIED, _SHORTEST_MISTYPED = 5, 7
# A prefix may turn a word's meaning round, as in "asymptomatic" and "abduction".
_PREFIX = 3


@dataclass(frozen=True)
class Pairing:
    """The columns that names point to."""

    # By variable.
    columns: dict[str, str]
    # The variables whose columns are spelled a little differently.
    near: set[str]
    # The variables that have no column because it is unclear which is theirs, with the candidates.
    rivals: dict[str, list[str]]


@lru_cache(1 << 14)
def words_of(text: str) -> tuple[str, ...]:
    """The words, numbers and signs of a name, without case, accents or other punctuation."""
    decomposed = unicodedata.normalize("NFKD", _CAMEL_CASE.sub(" ", text.strip().replace("−", "-")))
    # Only Latin accents go, since other scripts' marks tell letters apart.
    bare = unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", decomposed))
    return tuple(_WORD.findall(bare.casefold()))


@lru_cache(1 << 14)
def folded(text: str) -> str:
    """A name as it is compared: its words run together, but for numbers that follow each other."""
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(words_of(text))) or text


def pair_columns(labels: Mapping[str, str], columns: Sequence[str]) -> Pairing:
    """Pair variables with columns, by the surest rule first. `labels` has every variable's."""
    pairing = Pairing({}, set(), {})
    free = list(columns)
    rules: tuple[tuple[Callable[[str, str], bool], bool], ...] = (
        (str.__eq__, False),
        (_is_alike, False),
        (_is_alike, True),
        (_is_near, True),
    )
    for fits, by_label in rules:
        candidates = {
            name: [c for c in free if fits(name, c) or (by_label and label and fits(label, c))]
            for name, label in labels.items()
            if name not in pairing.columns and name not in pairing.rivals
        }
        claimed = [column for found in candidates.values() for column in found]
        for name, found in candidates.items():
            if len(found) == 1 and claimed.count(found[0]) == 1:
                pairing.columns[name] = found[0]
                pairing.near.update([name] if fits is _is_near else [])
            elif found:
                pairing.rivals[name] = found
        free = [column for column in free if column not in claimed]
    return pairing


def _is_alike(name: str, column: str) -> bool:
    return folded(name) == folded(column)


def _is_near(name: str, column: str) -> bool:
    """Whether the names differ only by a unit, by variants of spelling, or by one slip."""
    first, second = _spelled(name), _spelled(column)
    if not first or len(first) != len(second):
        return False
    differing = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
    return not differing or (len(differing) == 1 and _is_slip(*differing[0]))


@lru_cache(1 << 14)
def _spelled(name: str) -> tuple[str, ...]:
    words = [word for word in words_of(_UNIT.sub("", name)) if word not in _FILLERS]
    for pattern, plain in _VARIANTS:
        words = [re.sub(pattern, plain, w) if len(w) >= _SHORTEST_VARIED else w for w in words]
    return tuple(words)


def _is_slip(first: str, second: str) -> bool:
    """Whether a long word lacks one inner letter of the other, or has two of them swapped.

    A changed letter is no slip: too many real words differ so, such as "ileum" and "ilium".
    """
    short, long = sorted((first, second), key=len)
    if len(long) < _SHORTEST_MISTYPED or not long.isalpha():
        return False
    return any(
        short in (long[:at] + long[at + 1 :], long[:at] + long[at + 1] + long[at] + long[at + 2 :])
        for at in range(_PREFIX, len(long) - 1)
    )
