"""The format of the UAI inference competitions, which numbers its variables and states."""

import re
from functools import partial

from bandoler_gui.formats.common.assembly import assemble
from bandoler_gui.formats.common.declarations import Declaration, Definition
from bandoler_gui.formats.common.export import export_variables
from bandoler_gui.formats.common.file_errors import FormatError, check_state_count, unsupported
from bandoler_gui.formats.common.identifiers import NameRules
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import quoted

_NAME_RULES = NameRules("UAI", keeps_originals=False)


def parse(text: str, notes: list[str]) -> Network:
    """The network in a UAI text, with variables named var_0, var_1 and so on."""
    words = _Words(text)
    [kind] = words.take(1, "the word BAYES")
    if kind.upper() == "MARKOV":
        raise unsupported(words.line, "the file says MARKOV", "a Markov network")
    if kind.upper() != "BAYES":
        raise FormatError(words.line, f"a UAI file starts with BAYES, not {quoted(kind)}.")
    declarations = []
    for place in range(words.count("the number of variables")):
        size = words.count("a number of states")
        check_state_count(words.line, _name(place), size)
        declarations.append(Declaration(words.line, _name(place), tuple(map(str, range(size)))))
    scopes = []
    for _ in range(words.count("the number of tables")):
        scope = [_name(words.count("a variable")) for _ in range(words.count("a family's size"))]
        if not scope:
            raise FormatError(words.line, "a table is over no variables.")
        scopes.append((words.line, scope))
    definitions = []
    # The child comes last in its scope, and the last of a scope changes fastest.
    for line, (*parents, child) in scopes:
        size = words.count(f"the size of the table of {child}")
        fill = partial(
            TableDraft.set_rows, line=words.line, words=words.take(size, "a probability")
        )
        definitions.append(Definition(line, child, tuple(parents), fill))
    words.check_ended()
    if "#" in text and any(len(scope) > 2 for _, scope in scopes):
        notes.append(
            "The file has comments, as pyAgrum's do. If pyAgrum wrote it, the tables with several "
            "parents are in another order than UAI's and have been misread: save it as BIF instead."
        )
    return assemble("", declarations, definitions, _NAME_RULES, notes)


def serialise(network: Network, notes: list[str]) -> str:
    """The network as UAI. A note records which number each variable got."""
    variables = export_variables(network, _NAME_RULES, notes)
    size = str(len(variables))
    lines = ["BAYES", size, " ".join(str(len(variable.states)) for variable in variables), size]
    for child, parents in network.dag.families:
        lines.append(" ".join(map(str, (len(parents) + 1, *parents, child))))
    for variable in variables:
        lines += ["", str(variable.table.size), *(f" {row}" for row in variable.rows(" "))]
    numbers = ", ".join(f'"{name}" as {place}' for place, name in enumerate(network.names))
    lacks = "names or positions" if network.positions else "names"
    notes.append(f"UAI has no {lacks}. Numbered the states in order from 0, and wrote {numbers}.")
    return "\n".join(lines) + "\n"


def _name(place: int) -> str:
    return f"var_{place}"


class _Words:
    """Hands out a file's words in turn. `line` is that of the last one taken."""

    def __init__(self, text: str) -> None:
        self._words: list[str] = []
        self._lines: list[int] = []
        for number, line in enumerate(text.split("\n"), start=1):
            # The specification has no comments, but pyAgrum writes them.
            words = line.partition("#")[0].split()
            self._words += words
            self._lines += [number] * len(words)
        self._taken = 0

    @property
    def line(self) -> int:
        return self._lines[self._taken - 1] if self._taken else 1

    def take(self, count: int, what: str) -> list[str]:
        start, self._taken = self._taken, min(self._taken + count, len(self._words))
        if self._taken - start < count:
            raise FormatError(self.line, f"the file ends where {what} should be.")
        return self._words[start : self._taken]

    def count(self, what: str) -> int:
        [word] = self.take(1, what)
        if not re.fullmatch("[0-9]{1,9}", word):
            raise FormatError(self.line, f"{quoted(word)} stands where {what} should be.")
        return int(word)

    def check_ended(self) -> None:
        if rest := self._words[self._taken :]:
            raise FormatError(
                self._lines[self._taken], f"{quoted(rest[0])} follows the last table."
            )
