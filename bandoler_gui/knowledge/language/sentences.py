"""The plain sentences that can be typed, and what each is in the keyword form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from bandoler_gui.knowledge.language.grammar import QUOTED
from bandoler_gui.knowledge.language.phrases import IDIOM_COST, LETTER_COST, PhraseReader, Reading
from bandoler_gui.knowledge.language.plain_words import DIAL_WORDS
from bandoler_gui.knowledge.language.printer import quote_text


@dataclass(frozen=True)
class Sentence:
    """A template for `PhraseReader`, and the keyword form that its slots fill."""

    template: str
    keywords: str
    # Which meaning was chosen, where the words have more than one.
    remark: str = ""


_DIRECT = "This means a direct cause. If it may act through other variables, say “leads to”."
_UNSIGNED = "This means a direct cause. Whether it raises or lowers is left to the data."
_ANY_PATH = (
    "This rules out any effect, even through other variables. To rule out only an arc, say "
    "“is not a direct cause of”."
)
_NO_LINK = (
    "This rules out a direct link, either way. They may still go together through other variables."
)

_IS, _HAS = "(?:is|are)", "(?:has|have)"
_IS_NOT = "(?:(?:is|are) not|isn['’]t|aren['’]t)"
_DOES_NOT = "(?:do(?:es)? not|do(?:es)?n['’]t|cannot|can not|can['’]t|never)"
_CAUSES = "(?:causes?|affects?|influences?|determines?|drives?)"
_CAUSED = "(?:caused|affected|influenced|determined|driven)"
_MOVES = "(?:raises?|increases?|lowers?|decreases?|reduces?|prevents?)"
_A_CAUSE, _A_DIRECT_CAUSE = "(?:a cause|causes) of", "(?:a direct cause|direct causes) of"
_LINKED = "(?:directly )?(?:linked|connected)"
_UNRELATED = f"(?:{_IS} (?:unrelated|independent)|{_IS_NOT} (?:related|associated|correlated))"
_ANY_WAY = "(?:,? directly or through others)?"
_BEFORE, _AFTER = "(?:(?:comes?|happens?|is|are) before|precedes?)", "(?:comes?|happens?) after"
_ROWS = "rows?"

# Each of these may be required, or be given a probability.
_CLAIMS = (
    Sentence(f"{{names}} {_CAUSES} {{names}}", "{0} -> {1}", _DIRECT),
    Sentence(f"{{names}} {_IS} {_A_CAUSE} {{names}}", "{0} -> {1}", _DIRECT),
    Sentence(f"{{names}} (?:{_IS} {_CAUSED} by|depends? on) {{names}}", "{1} -> {0}", _DIRECT),
    Sentence(f"{{names}} {_MOVES} {{names}}", "{0} -> {1}", _UNSIGNED),
    Sentence(f"{{names}} (?:directly {_CAUSES}|{_IS} {_A_DIRECT_CAUSE}) {{names}}", "{0} -> {1}"),
    Sentence(f"{{names}} {_CAUSES} {{names}} directly", "{0} -> {1}"),
    Sentence(f"{{names}} {_IS} directly {_CAUSED} by {{names}}", "{1} -> {0}"),
    Sentence(f"{{term}} and {{term}} are {_LINKED}", "{0} -- {1}"),
    Sentence(f"{{names}} {_IS} {_LINKED} (?:with|to) {{names}}", "{0} -- {1}"),
    Sentence(r"{names}\s*(?:--?>|=>|→)\s*{names}", "{0} -> {1}"),
    Sentence(r"{names}\s*(?:<--?|←)\s*{names}", "{1} -> {0}"),
    Sentence(r"{names}\s*(?:--|—)\s*{names}", "{0} -- {1}"),
)
_DOUBTS = (
    Sentence(f"{{names}} {_IS} probably not {_A_DIRECT_CAUSE} {{any}}", "{0} -> {1}"),
    Sentence(f"{{term}} and {{term}} are probably not {_LINKED}", "{0} -- {1}"),
    Sentence(f"{{names}} {_IS} probably not {_LINKED} (?:with|to) {{any}}", "{0} -- {1}"),
)
_OTHERS = (
    Sentence(f"{{names}} leads? to {{names}}{_ANY_WAY}", "require {0} ~> {1}"),
    Sentence(r"{names}\s*~>\s*{names}", "require {0} ~> {1}"),
    Sentence("(?:require )?{chain}", "require {0}"),
    Sentence("forbid {chain}", "forbid {0}"),
    Sentence(f"{{names}} {_DOES_NOT} {_CAUSES} {{any}}", "forbid {0} ~> {1}", _ANY_PATH),
    Sentence(f"neither {{any}} {_CAUSES} {{any}}", "forbid {0} ~> {1}", _ANY_PATH),
    Sentence(f"{{names}} (?:{_IS_NOT} {_A_CAUSE}|{_HAS} no (?:effect|influence) on) {{any}}",
             "forbid {0} ~> {1}", _ANY_PATH),
    Sentence(f"{{names}} (?:{_IS_NOT} {_CAUSED} by|{_DOES_NOT} depends? on) {{any}}",
             "forbid {1} ~> {0}", _ANY_PATH),
    Sentence(f"{{names}} {_DOES_NOT} leads? to {{any}}{_ANY_WAY}", "forbid {0} ~> {1}"),
    Sentence(f"{{names}} (?:{_IS_NOT} {_A_DIRECT_CAUSE}|{_DOES_NOT} directly {_CAUSES}) {{any}}",
             "forbid {0} -> {1}"),
    Sentence(f"{{names}} {_DOES_NOT} {_CAUSES} {{any}} directly", "forbid {0} -> {1}"),
    Sentence(f"{{names}} {_IS_NOT} directly {_CAUSED} by {{any}}", "forbid {1} -> {0}"),
    Sentence(f"{{term}} and {{term}} {_IS_NOT} {_LINKED}", "forbid {0} -- {1}"),
    Sentence(f"{{names}} {_IS_NOT} {_LINKED} (?:with|to) {{any}}", "forbid {0} -- {1}"),
    Sentence(f"{{term}} and {{term}} {_UNRELATED}", "forbid {0} -- {1}", _NO_LINK),
    Sentence(f"{{names}} {_UNRELATED} (?:to|of|with) {{any}}", "forbid {0} -- {1}", _NO_LINK),
    Sentence("{term} and {term} (?:share|have) a hidden (?:common )?cause", "hidden {0} <-> {1}"),
    Sentence("{names} shares? a hidden (?:common )?cause with {names}", "hidden {0} <-> {1}"),
    Sentence(r"{names}\s*(?:<->|↔)\s*{names}", "hidden {0} <-> {1}"),
    Sentence(f"{{names}} {_HAS} no causes?(?: here)?", "no causes of {0}"),
    Sentence(f"nothing {_CAUSES} {{any}}", "no causes of {0}"),
    Sentence(f"{{names}} (?:{_HAS} no effects?|{_CAUSES} nothing)(?: here)?", "no effects of {0}"),
    Sentence(f"only {{any}} (?:may |can )?(?:directly )?{_CAUSES} {{names}}", "only {0} -> {1}"),
    Sentence("the group {group} is {names}", "group {0} = {1}"),
    Sentence(f"{{tier}} {_BEFORE} {{tiers}}", "order {0} < {1}"),
    Sentence(f"{{names}} {_AFTER} {{names}}", "order {1} < {0}"),
    Sentence("{names} comes? first", "order {0} < *"),
    Sentence("{names} comes? last", "order * < {0}"),
    Sentence(f"as direct causes, {{tier}} {_BEFORE} {{tiers}}", "tiers {0} < {1}"),
    Sentence("there are no arcs among {names}", "order {0} (apart)"),
    Sentence("among {names}, the arcs are exactly: none", "structure exactly {0}"),
    Sentence("among {names}, the arcs are exactly: {arcs}", "structure exactly {1}, {0}"),
    Sentence("the network has at least these arcs: {arcs}", "structure at least {0}"),
    Sentence("start from this guess: {arcs}", "structure guess {0}"),
    Sentence(rf"{{name}} is {{chances}} of cases \(worth {{number}} {_ROWS}\)",
             "expect {0}: {1} worth {2}"),
    Sentence(rf"when {{givens}}, {{name}} is {{chances}} of cases \(worth {{number}} {_ROWS}\)",
             "expect {1}: {2} given {0} worth {3}"),
    Sentence(f"{{names}} {_IS} (?:left out|ignored)", "ignore {0}"),
    Sentence("(?:ignore|leave out) {names}", "ignore {0}"),
    Sentence("leave out (?:the )?rows {rows}", "exclude rows {0}"),
    Sentence("leave out the rows", "exclude rows"),
    Sentence("leave out {percent} of (?:the )?rows {rows}", "exclude {0} of rows {1}"),
    Sentence("leave out {percent} of the rows", "exclude {0} of rows"),
    Sentence("learn first the (?=rows){rows}", "prefer {0}"),
    Sentence("learn first the (?=rows){rows}, each counting as {number}", "prefer {0} weight {1}"),
    Sentence("{name} says which variable was set by intervention", "intervention {0}"),
    Sentence(f"{{names}} {_HAS} at most {{number}} (?:(?:direct )?causes?|parents?)",
             "limit {1} parents for {0}"),
    Sentence("the network is a forest", "model forest"),
    Sentence("the network may have any shape", "model dag"),
    Sentence("{names} depends? on (?:its|their) causes {form}(?:, where that suits)?",
             "form {0} {1}"),
    Sentence("the search does not {operators}", "search without {0}"),
)  # fmt: skip


def _beliefs(claims: tuple[Sentence, ...], words: str) -> Iterator[Sentence]:
    """The claims, each followed by its probability and these words in brackets."""
    for claim in claims:
        opening, keywords = (
            rf"{claim.template} \({{percent}} {words}",
            f"believe {{2}} {claim.keywords}",
        )
        yield Sentence(rf"{opening}\)", keywords)
        yield Sentence(
            rf"{opening}, halving every {{number}} {_ROWS}\)", f"{keywords} fading {{3}}"
        )


SENTENCES = (
    *(Sentence(it.template, f"require {it.keywords}", it.remark) for it in _CLAIMS),
    *_beliefs(_CLAIMS, "(?:likely|sure)"),
    *_beliefs(_DOUBTS, "chance that (?:it is|they are)"),
    *_OTHERS,
    *(
        Sentence(
            words.format(f"{{number}} {noun}s?" if noun else "{number}"), f"{dial.value} {{0}}"
        )
        for dial, (words, noun) in DIAL_WORDS.items()
    ),
)

# What may stand round any sentence: a list's bullet or number, and what any statement may have.
_OPENING = re.compile(
    r"(?:(?:[-*•–]|[0-9]{1,4}[.)])\s+)?(?P<off>off\s+)?(?P<certainty>(?:fact|tentative):?\s+)?",
    re.IGNORECASE,
)
_CLOSINGS_TRIED = 6
_COUNT = r"(?:row\s+)?[0-9]+(?:,[0-9]{3})*(?:\s+rows)?"
_CLOSING = re.compile(
    rf"(?<!\s)(?:,?\s+(?P<since>from\s+{_COUNT}))?(?:,?\s+(?P<until>until\s+{_COUNT}))?"
    rf"(?:,?\s+because\s+(?:(?P<quoted>{QUOTED})|(?P<note>[^\s\"“#][^#]*?)))?"
    r"(?:\s*[.;,!])?(?:\s*#.*)?\Z",
    re.IGNORECASE | re.DOTALL,
)


def translations(line: str, reader: PhraseReader) -> list[tuple[Reading, str]]:
    """The keyword lines that a sentence could stand for, each with its remark; cheapest first."""
    found = [
        (Reading(around.text.replace("\0", reading.text, 1), around.cost + reading.cost), it.remark)
        for core, around in _cores(line.strip())
        for it in SENTENCES
        for reading in reader.readings(it.template, it.keywords, core)
    ]
    return sorted(found, key=lambda each: each[0].cost)


def _cores(line: str) -> Iterator[tuple[str, Reading]]:
    """Each part of the line that could be the sentence itself, and the rest, with NUL in its place.

    The whole line is among them, since a name may start with "off" or end with a full stop.
    """
    ends = (word.end() for word in re.finditer(r"\S+\s+", line[:40]))
    openings = filter(None, (_OPENING.fullmatch(line, 0, end) for end in (0, *ends)))
    closings = [it for place in range(len(line) + 1) if (it := _CLOSING.match(line, place))]
    # Each # could start the comment, and a line of them must not take long.
    del closings[_CLOSINGS_TRIED:-_CLOSINGS_TRIED]
    for opening, closing in product(openings, closings):
        note = closing["quoted"] or (closing["note"] and quote_text(closing["note"]))
        flags = (opening["off"], (opening["certainty"] or "").replace(":", ""))
        words = (*flags, "\0", closing["since"], closing["until"], note and f"because {note}")
        cost = IDIOM_COST * (bool(opening[0]) + bool(closing[0]))
        # A note without quotes could swallow anything, so it is the last resort.
        cost += 2 * LETTER_COST * len(closing["note"] or "")
        yield line[opening.end() : closing.start()], Reading(" ".join(filter(None, words)), cost)
