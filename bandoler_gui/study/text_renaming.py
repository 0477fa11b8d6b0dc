"""Sentences that were written before some variables were renamed."""

import re
from collections.abc import Callable, Mapping

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge.language.printer import quote
from bandoler_gui.network.variable import as_number

_STATEMENT = re.compile("(“[^”]*”)")
# Words of the prompts' own that could also be a variable's name.
_PROSE = re.compile(
    "a|after|all|an|and|answer|arcs?|as|at|before|belief|bins|by|cause|chance|change|check|chi|"
    "confidence|correct|correlation|data|degrees|difference|direction|do|e|edge|effect|evidence|"
    "fact|false|fit|for|force|freedom|given|hidden|i|if|in|information|interval|intervention|is|"
    "it|kind|last|link|mean|network|new|no|not|numbers|of|on|one|open|or|order|other|p|pair|pass|"
    "path|place|points|rank|rest|risk|round|rows?|rule|runs|s|score|set|shape|share|square|stay|"
    "strata|structure|subgroup|t|table|test|the|threshold|times|to|true|two|use|values?|variable|"
    "with|yes",
    re.IGNORECASE,
)


class TextRenaming:
    """Puts new names into sentences.

    A name such as "A" or "risk" cannot be told from the word, nor one that is also a state's or a
    number. It changes only in quoted statements, and `explained` says what it has become.
    """

    def __init__(self, names: Mapping[str, str], before: Schema) -> None:
        """`names` has the new name for each old one."""
        self._names = {old: new for old, new in names.items() if old != new}
        self._known = {*before.names, *self._names}
        self._states = {state for variable in before.variables for state in variable.states}
        self._unclear = {
            old: new
            for old, new in self._names.items()
            if old in before.names and (self._is_unclear(old) or self._is_unclear(new))
        }

    def __call__(self, text: str) -> str:
        return self._rewritten(text, self._in_prose)

    def in_statements(self, text: str) -> str:
        """The text with new names only in the statements that it quotes."""
        return self._rewritten(text, lambda prose: prose)

    def explained(self, text: str) -> str:
        """The text under the new names, and a sentence for each old one that had to stay."""
        text = self(text)
        for old, new in self._unclear.items():
            if (undone := f" {new} is now called {old}.") in text:
                text = text.replace(undone, "")
            elif re.search(rf"(?<!\w){re.escape(old)}(?!\w)", _STATEMENT.sub("", text)):
                text += f" {old} is now called {new}."
        return text

    def _is_unclear(self, name: str) -> bool:
        return bool(_PROSE.fullmatch(name)) or name in self._states or as_number(name) is not None

    def _rewritten(self, text: str, in_prose: Callable[[str], str]) -> str:
        if not self._names:
            return text
        spellings = {quote(name): quote(self._names.get(name, name)) for name in self._known}
        return "".join(
            _replaced(part, spellings) if _STATEMENT.fullmatch(part) else in_prose(part)
            for part in _STATEMENT.split(text)
        )

    def _in_prose(self, text: str) -> str:
        # Other names are matched too, so that "Age" is not found in "Age group".
        spellings = {name: name for name in (*self._known, *self._states)}
        for old, new in self._names.items():
            if not (self._is_unclear(old) or self._is_unclear(new)):
                spellings |= {old: new, quote(old): new}
        return _replaced(text, spellings)


def _replaced(text: str, spellings: Mapping[str, str]) -> str:
    """The text with each spelling that stands as a word replaced, the longest first."""
    held = sorted((each for each in spellings if each and each in text), key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, held))})(?!\w)"
    return re.sub(pattern, lambda found: spellings[found[0]], text) if held else text
