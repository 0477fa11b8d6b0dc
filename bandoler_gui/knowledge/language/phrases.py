"""Reads the parts of a plain sentence, such as a list of names, as the keyword form spells them.

A name may hold spaces, commas and the sentence's own words, so a part can often be read in several
ways. Each reading has a cost, which is lowest where the words are the table's own names.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from unicodedata import normalize

from bandoler_gui.knowledge.language.grammar import QUOTED
from bandoler_gui.knowledge.language.plain_words import FORM_WORDS, OPERATOR_WORDS
from bandoler_gui.knowledge.language.printer import BARE_NAME, quote, spell_term
from bandoler_gui.knowledge.statements import Wildcard

# What a reading pays for words that stand for no name, such as "the rest"; for a name in another
# case; and for each letter of a name that the table lacks.
IDIOM_COST, _RESPELLING_COST, LETTER_COST = 1, 2, 4
# Two readings are enough to show that a sentence is ambiguous.
_MOST_READINGS = 2
_MOST_SEPARATORS_IN_AN_ITEM = 12

# A pattern for each thing that may separate items, and what joins them in the keyword form.
_Separators = dict[str, str]
_AND = dict.fromkeys((",", r",\s*(?:and|&)(?=\s)", r"(?<=\s)(?:and|&)(?=\s)"), ", ")
_AND_OR = _AND | dict.fromkeys((r",\s*n?or(?=\s)", r"(?<=\s)n?or(?=\s)"), ", ")
_THEN = dict.fromkeys(
    (r",\s*(?:(?:and\s+)?then|which\s+comes?\s+before)(?=\s)", r"(?<=\s)(?:then|before)(?=\s)",
     r"(?<=\s)and\s+then(?=\s)"),
    " < ",
)  # fmt: skip
_SIGNS = {"--?>|=>|→": " -> ", "--(?!>)|—": " -- ", "~>": " ~> "}
_EVERYTHING = r"(?:each|every|any) (?:other )?variable|(?:every|any)thing(?: else)?|the rest|\*"
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*\.?[0-9]+(?:e[-+]?[0-9]{1,3})?)(?:\.[0-9]+)?"
# Words that could change what a sentence means must never pass as part of an unknown name.
_GRAMMAR_WORDS = re.compile(
    r"(?<!\S)(?:and|n?or|but|if|unless|except|when|which|that|then|before|after|because|until|only"
    r"|not?|never|neither|cannot|\w+n['’]t|is|are|do|does|has|have|may|might|can|could|probably"
    r"|possibly|perhaps|rarely|seldom|indirectly|causes?|affects?|more|rows|where)(?!\S)",
    re.IGNORECASE,
)
_NOT_IN_A_NAME = re.compile(r'[,;:"“”#?<>=→←↔—~*@]|--')


@dataclass(frozen=True)
class Reading:
    """One way to read some words."""

    # The same in the keyword form.
    text: str
    cost: int = 0


_Reader = Callable[[str], list[Reading]]


class PhraseReader:
    """Reads templates and their parts. `names` are the table's columns, as far as they are known.

    A template is a regular expression with slots such as `{names}`, each named after its reader.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)
        self._respelled: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self.names):
            self._respelled[_folded(name)].append(name)
        self._remembered: dict[tuple[str, str], list[Reading]] = {}
        self._guesses_phrases = True
        term, tier = partial(self._read, "term"), partial(self._read, "tier")
        given = self._either(("{name} is {state}", "{0} = {1}"))
        chance = self._either(("{state} in {percent}", "{0} {1}"))
        self._readers: dict[str, _Reader] = {
            "name": self._name,
            "group": self._new_name,
            "term": self._term,
            "names": partial(_sequence, term, _AND),
            # "A or B" means both only after a "not".
            "any": partial(_sequence, term, _AND_OR),
            "chain": partial(_sequence, term, _SIGNS),
            "tier": self._either(
                ("{names}", "{0}"),
                (r"{names} \(no arcs within\)", "{0} (apart)"),
                (r"{names} \(acting on the next tier only\)", "{0} (next only)"),
                (r"{names} \(no arcs within; acting on the next tier only\)",
                 "{0} (apart, next only)"),
            ),
            "tiers": partial(_sequence, tier, _THEN),
            "arcs": partial(_sequence, partial(_sequence, self._name, _SIGNS), _AND),
            "state": _state,
            "givens": partial(_sequence, given, {r"(?<=\s)and(?=\s)": " and "}),
            "chances": partial(_sequence, chance, _AND),
            "number": _number,
            "percent": _percent,
            "form": partial(_word_for, {words: form for form, words in FORM_WORDS.items()}),
            "operators": partial(
                _sequence,
                partial(_word_for, {words: word for word, words in OPERATOR_WORDS.items()}),
                _AND_OR,
            ),
            # Rows are printed in the keyword form already.
            "rows": lambda text: [Reading(text, LETTER_COST * len(text))],
        }  # fmt: skip

    def start_line(self, *, guesses_phrases: bool) -> None:
        """Begin a new line. Unless it `guesses_phrases`, an unknown name is a single word."""
        self._remembered.clear()
        self._guesses_phrases = guesses_phrases

    def readings(self, template: str, keywords: str, text: str) -> list[Reading]:
        """The cheapest ways in which the text fits the template, whose slots fill `keywords`."""
        return cheapest(
            Reading(keywords.format(*(it.text for it in slots)), sum(it.cost for it in slots))
            for slots in self._slots(*_compiled(template), text)
        )

    def _slots(
        self, literals: tuple[re.Pattern[str], ...], kinds: tuple[str, ...], text: str
    ) -> Iterator[tuple[Reading, ...]]:
        def from_place(index: int, start: int) -> Iterator[tuple[Reading, ...]]:
            if index == len(kinds):
                yield ()
                return
            place = start
            while place < len(text) and (found := literals[index + 1].search(text, place + 1)):
                place = found.start()
                for reading in self._read(kinds[index], text[start:place]):
                    yield from ((reading, *rest) for rest in from_place(index + 1, found.end()))

        if opening := literals[0].match(text):
            yield from from_place(0, opening.end())

    def _read(self, kind: str, text: str) -> list[Reading]:
        if (key := (kind, text.strip())) not in self._remembered:
            self._remembered[key] = self._readers[kind](key[1]) if key[1] else []
        return self._remembered[key]

    def _either(self, *ways: tuple[str, str]) -> _Reader:
        return lambda text: cheapest(it for way in ways for it in self.readings(*way, text))

    def _term(self, text: str) -> list[Reading]:
        found, plain = list(self._read("name", text)), " ".join(text.split())
        if re.fullmatch(_EVERYTHING, plain, re.IGNORECASE):
            found.append(Reading("*", IDIOM_COST))
        elif like := re.fullmatch(r"(?i)each variable like (.*\*.*)|([\w.*-]*\*[\w.*-]*)", plain):
            wildcard = Wildcard(tuple((like[1] or like[2]).split("*")))
            found.append(Reading(spell_term(wildcard), LETTER_COST * len(like[1] or like[2])))
        elif group := re.fullmatch(r"(?i)(?:the group |@)(.+)", plain):
            found += [Reading(f"@{it.text}", it.cost) for it in self._new_name(group[1])]
        return cheapest(found)

    def _name(self, text: str) -> list[Reading]:
        if text in self.names:
            return [Reading(quote(text))]
        folded = _folded(text)
        if near := self._respelled.get(folded) or self._respelled.get(folded.removeprefix("the ")):
            return [Reading(quote(name), _RESPELLING_COST) for name in near]
        return self._new_name(text)

    def _new_name(self, text: str) -> list[Reading]:
        if re.fullmatch(QUOTED, text):
            return [Reading(text)]
        is_phrase = self._guesses_phrases and not _NOT_IN_A_NAME.search(text)
        if _GRAMMAR_WORDS.search(text) or not (is_phrase or re.fullmatch(BARE_NAME, text)):
            return []
        return [Reading(quote(text), LETTER_COST * len(text))]


def cheapest(readings: Iterable[Reading]) -> list[Reading]:
    """The readings that cost least."""
    different = list(dict.fromkeys(readings))
    least = min((reading.cost for reading in different), default=0)
    return [reading for reading in different if reading.cost == least][:_MOST_READINGS]


@cache
def _compiled(template: str) -> tuple[tuple[re.Pattern[str], ...], tuple[str, ...]]:
    """The patterns before, between and after a template's slots, and the kind of each slot."""
    parts = re.split(r"\{([a-z]+)\}", template)
    literals = [part.replace(" ", r"\s+") for part in parts[::2]]
    literals[-1] = rf"(?:{literals[-1]})\Z"
    # A slot ends with its last word, and not at each space after that.
    literals[1:] = [rf"(?<!\s)(?:{literal})" for literal in literals[1:]]
    return tuple(re.compile(literal, re.IGNORECASE) for literal in literals), tuple(parts[1::2])


def _sequence(item: _Reader, separators: _Separators, text: str) -> list[Reading]:
    """Items with separators between them. An item may hold a separator too, or even be one."""
    gaps = sorted(
        (gap.start(), gap.end(), joiner)
        for pattern, joiner in separators.items()
        for gap in re.finditer(pattern, text, re.IGNORECASE)
    )
    # Each place where an item may start, with the best readings of all that comes before it.
    heads = [(0, [Reading("")])]
    for end, start_of_next, joiner in [*gaps, (len(text), len(text), "")]:
        found = cheapest(
            Reading(head.text + tail.text + joiner, head.cost + tail.cost)
            for start, readings in heads[-_MOST_SEPARATORS_IN_AN_ITEM:]
            if (words := text[start:end].strip())
            for tail in item(words)
            for head in readings
        )
        heads += [(start_of_next, found)] * bool(found)
    return found


def _state(text: str) -> list[Reading]:
    if re.fullmatch(QUOTED, text):
        return [Reading(text)]
    state = re.sub(r".* \(the bin that holds (.+)\)", r"\1", text)
    return [Reading(quote(state), LETTER_COST * len(text))]


def _number(text: str) -> list[Reading]:
    return [Reading(text.replace(",", ""))] if re.fullmatch(_NUMBER, text) else []


def _percent(text: str) -> list[Reading]:
    found = re.fullmatch(r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]{1,3})?)\s*%", text)
    return [Reading(f"{Decimal(found[1]) / 100:f}")] if found else []


def _word_for(keywords: dict[str, str], text: str) -> list[Reading]:
    return [Reading(str(keywords[words]))] if (words := _folded(text)) in keywords else []


def _folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).replace("_", " ").casefold().split())
