"""Records in a file what had to be renamed or added, and puts it back on reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.support.arrays import Floats

_KEYS = ("original_name", "original_states", "added_state")
_RECORD = re.compile(rf'\b({"|".join(_KEYS)})\s*=\s*("[^"]*"(?:\s*,\s*"[^"]*")*)')
# The identifiers that editors hand out, which say nothing: Node3, node_3, C3, n1::n3 and 3.
_PLACEHOLDER = re.compile(r"(n[0-9]+::)*([Nn]ode_?|C|n)?[0-9]+")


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
