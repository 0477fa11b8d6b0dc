"""A network respelled for one format, so that its writer has only to lay out the text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.formats.common.annotation_records import annotation_notes, recorded, shown
from bandoler_gui.formats.common.details import fitting, stamps
from bandoler_gui.formats.common.identifiers import PADDING_STATE, PLACEHOLDER, NameRules, Originals
from bandoler_gui.formats.common.positions import point_text
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.inference.value_model import over_values
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.phrases import listed, number_label


@dataclass(frozen=True, eq=False)
class ExportedVariable:
    """A variable and its family, under legal identifiers."""

    name: str
    states: tuple[str, ...]
    parents: tuple[Variable, ...]
    # Empty, if the family is written as `noisy`.
    table: Floats
    noisy: NoisyMax | None
    originals: Originals
    position: Point | None
    # For the format's own fields. Names stand in for missing labels.
    shown: Annotation
    is_labelled: bool
    # By name, the settings from a file of this format that still fit.
    details: Mapping[str, str]

    def family(self, separator: str) -> str:
        """The variable's name, and after a bar any parents' names."""
        parents = separator.join(parent.name for parent in self.parents)
        return f"{self.name} | {parents}" if parents else self.name

    def properties(self) -> list[str]:
        """The position and the records, as the properties of BIF and XMLBIF."""
        position = [f"position = ({point_text(self.position)})"] if self.position else []
        return [*position, *self.originals.records()]

    def rows(self, separator: str) -> list[str]:
        """The CPT's rows as text at full precision. The last parent's state changes fastest."""
        rows = self.table.reshape(-1, len(self.states)).tolist()
        return [separator.join(map(repr, row)) for row in rows]

    def nested_rows(self, separator: str, indent: str, outcomes: list[str] | None = None) -> str:
        """The CPT as text: a row to a line, in a pair of brackets for each parent.

        `outcomes` take the place of the rows of a deterministic variable.
        """
        parts = outcomes or [f"({row})" for row in self.rows(separator)]
        for depth, size in reversed(list(enumerate(self.table.shape[:-1], start=1))):
            between = f"{separator.strip()}\n{indent}{' ' * depth}"
            parts = [f"({between.join(parts[i : i + size])})" for i in range(0, len(parts), size)]
        return parts[0]


def export_variables(
    network: Network,
    rules: NameRules,
    notes: list[str],
    *,
    parents_first: bool = False,
    noisy: Mapping[str, NoisyMax] | None = None,
) -> list[ExportedVariable]:
    """The variables in the order of writing. Adds notes on what had to change.

    `noisy` has the families that the format holds without a table.
    """
    noisy = noisy or {}
    order = _parents_first(network) if parents_first else range(len(network.variables))
    before = [network.variables[place] for place in order]
    wanted = [_placeholder(network, variable, rules) or variable.name for variable in before]
    if len(set(wanted)) < len(wanted):
        wanted = [variable.name for variable in before]
    names = export_names(wanted, rules, notes)
    after = {
        place: Variable(name, rules.states(variable.states))
        for place, name, variable in zip(order, names, before, strict=True)
    }
    notes += _state_notes(before, list(after.values()), rules)
    notes += annotation_notes(network, rules)
    if expanded := [f'"{name}"' for name in network.noisy if name not in noisy]:
        notes.append(
            f"To suit {rules.language}, wrote the noisy-MAX of {listed(expanded)} as full tables."
        )
    if measured := [f'"{network.names[child]}"' for child in over_values(network).regressions]:
        notes.append(
            f"To suit {rules.language}, wrote the regression of {listed(measured)} as tables, "
            "which know a number only by its bin. A .json network keeps regressions."
        )
    found, stale = [], []
    for old, asked, (place, new) in zip(before, wanted, after.items(), strict=True):
        parents = tuple(after[parent] for parent in network.dag.parents[place])
        own, added = network.annotation(old.name), new.states[len(old.states) :]
        spelled, details = shown(own, old, rules), dict[str, str]()
        if own.details:
            details, is_stale = fitting(
                own.details, rules.language, stamps(network, place).values()
            )
            stale += [f'"{old.name}"'] * is_stale
        # Without a record, a label would take the place of a name that looks like a placeholder.
        is_outshone = own.label and asked == old.name and PLACEHOLDER.fullmatch(new.name)
        originals = replace(
            recorded(own, spelled, rules),
            name=(old.name,) if asked != new.name or is_outshone else (),
            states=old.states if old.states + added != new.states else (),
            added=added,
            cuts=tuple(map(number_label, old.unspelled_cuts)),
        )
        family = noisy[old.name].on(network.parent_names(place)) if old.name in noisy else None
        found.append(
            ExportedVariable(
                new.name,
                new.states,
                parents,
                np.empty(0) if family else _padded(network.tables[place], (*parents, new)),
                family,
                originals,
                network.positions.get(old.name),
                spelled,
                bool(own.label),
                details,
            )
        )
    if stale:
        notes.append(
            f"Left out the file's own settings for the states or tables of {listed(stale)}, since "
            "those have changed."
        )
    return found


def _placeholder(network: Network, variable: Variable, rules: NameRules) -> str:
    """The identifier that it had in a file of this format, if its label still names it."""
    own = network.annotation(variable.name)
    name = fitting(own.details, rules.language)[0].get("id", "")
    is_named = " ".join(shown(own, variable, rules).label.split()) == variable.name
    return name if is_named and PLACEHOLDER.fullmatch(name) and rules.name(name) == name else ""


def _padded(table: Floats, family: Sequence[Variable]) -> Floats:
    if len(family[-1].states) > table.shape[-1]:
        table = np.concatenate([table, np.zeros_like(table)], axis=-1)
    # A parent's padding state repeats the rows of its real one.
    return np.broadcast_to(table, [len(variable.states) for variable in family])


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
