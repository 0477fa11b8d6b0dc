"""A network respelled for one format, so that its writer has only to lay out the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandoler_gui.formats.common.identifiers import PADDING_STATE, NameRules, Originals
from bandoler_gui.formats.common.positions import point_text
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.phrases import listed


@dataclass(frozen=True, eq=False)
class ExportedVariable:
    """A variable and its family, under legal identifiers."""

    name: str
    states: tuple[str, ...]
    parents: tuple[Variable, ...]
    table: Floats
    original: Variable
    originals: Originals
    position: Point | None

    def family(self, separator: str) -> str:
        """The variable's name, and after a bar any parents' names."""
        parents = separator.join(parent.name for parent in self.parents)
        return f"{self.name} | {parents}" if parents else self.name

    def properties(self) -> list[str]:
        """The position and the original names, as the properties of BIF and XMLBIF."""
        position = [f"position = ({point_text(self.position)})"] if self.position else []
        return [*position, *self.originals.records()]

    def rows(self, separator: str) -> list[str]:
        """The CPT's rows as text at full precision. The last parent's state changes fastest."""
        rows = self.table.reshape(-1, len(self.states)).tolist()
        return [separator.join(map(repr, row)) for row in rows]

    def nested_rows(self, separator: str, indent: str) -> str:
        """The CPT as text: a row to a line, in a pair of brackets for each parent."""
        parts = [f"({row})" for row in self.rows(separator)]
        for depth, size in reversed(list(enumerate(self.table.shape[:-1], start=1))):
            between = f"{separator.strip()}\n{indent}{' ' * depth}"
            parts = [f"({between.join(parts[i : i + size])})" for i in range(0, len(parts), size)]
        return parts[0]


def export_variables(
    network: Network, rules: NameRules, notes: list[str], *, parents_first: bool = False
) -> list[ExportedVariable]:
    """The variables in the order of writing. Adds notes on what had to change."""
    order = _parents_first(network) if parents_first else range(len(network.variables))
    before = [network.variables[place] for place in order]
    names = export_names([variable.name for variable in before], rules, notes)
    after = {
        place: Variable(name, rules.states(variable.states))
        for place, name, variable in zip(order, names, before, strict=True)
    }
    notes += _state_notes(before, list(after.values()), rules)
    found = []
    for old, (place, new) in zip(before, after.items(), strict=True):
        parents = tuple(after[parent] for parent in network.dag.parents[place])
        table = network.tables[place]
        if added := new.states[len(old.states) :]:
            table = np.concatenate([table, np.zeros_like(table)], axis=-1)
        # A parent's padding state repeats the rows of its real one.
        table = np.broadcast_to(table, [len(variable.states) for variable in (*parents, new)])
        originals = Originals(
            (old.name,) if old.name != new.name else (),
            old.states if old.states + added != new.states else (),
            added,
        )
        position = network.positions.get(old.name)
        found.append(
            ExportedVariable(new.name, new.states, parents, table, old, originals, position)
        )
    return found


def export_names(names: Sequence[str], rules: NameRules, notes: list[str]) -> tuple[str, ...]:
    """The names as the format allows them. Adds a note on those that had to change."""
    legal = rules.names(names)
    notes += _rename_note("names", list(zip(names, legal, strict=True)), rules)
    return legal


def _parents_first(network: Network) -> Sequence[int]:
    """An order that is the network's own if that already puts parents first."""
    # Imported late, so that the window opens sooner.
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph(network.dag.arcs)
    graph.add_nodes_from(range(len(network.variables)))
    return list(nx.lexicographical_topological_sort(graph))


def _rename_note(what: str, pairs: Sequence[tuple[str, str]], rules: NameRules) -> Iterator[str]:
    changes = list(dict.fromkeys(f'"{old}" as {new}' for old, new in pairs if old != new))
    if not changes:
        return
    start = f"To suit {rules.language}, wrote the {what}"
    if rules.keeps_originals:
        yield f"{start} {listed(changes)}. The file keeps the originals."
    else:
        # The note is the only record, so it is never cut short.
        yield f"{start} {', '.join(changes)}."


def _state_notes(
    before: Sequence[Variable], after: Sequence[Variable], rules: NameRules
) -> Iterator[str]:
    pairs = list(zip(before, after, strict=True))
    states = [pair for old, new in pairs for pair in zip(old.states, new.states, strict=False)]
    yield from _rename_note("states", states, rules)
    if padded := [f'"{old.name}"' for old, new in pairs if len(new.states) > len(old.states)]:
        yield (
            f"Some tools refuse a variable with one state, so {listed(padded)} got a second "
            f"one, {PADDING_STATE}, with probability 0."
        )
