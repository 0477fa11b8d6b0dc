"""A working copy of a network, by name, on which one edit is made."""

from dataclasses import replace

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import shortest_path
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.editing.families import (
    Family,
    NoisyFamily,
    RegressionFamily,
    TableFamily,
    normalised,
)
from bandoler_gui.network.inference.marginals import Effort, infer
from bandoler_gui.network.inference.value_model import terms_of
from bandoler_gui.network.lazy_tables import tables_from
from bandoler_gui.network.network import Network
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError

_EFFORT = Effort(cells=4_000_000, samples=20_000)


class NetworkDraft:
    """A network's parts in dictionaries that an edit changes. The network itself stays as it is."""

    def __init__(self, network: Network) -> None:
        self.before = network
        self.variables = dict(zip(network.names, network.variables, strict=True))
        self.families = {name: _family(network, place) for place, name in enumerate(network.names)}
        self.terms = {name: terms_of(network, place) for place, name in enumerate(network.names)}
        self.positions = dict(network.positions)
        self.annotations = dict(network.annotations)

    def marginals(self, *names: str) -> dict[str, Floats]:
        """These variables' distributions before the edit."""
        found = infer(self.before, targets=names, effort=_EFFORT).marginals if names else {}
        return {name: np.array(list(chances.values())) for name, chances in found.items()}

    def parents(self, child: str) -> list[Variable]:
        return [self.variables[parent] for parent in self.families[child].parents]

    def children(self, parent: str) -> list[str]:
        return [child for child, family in self.families.items() if parent in family.parents]

    def check_arc(self, parent: str, child: str) -> None:
        """Refuses an arc that is not there."""
        for name in (parent, child):
            self.before.index(name)
        if parent not in self.families[child].parents:
            raise BandolerError(f"There is no arc {parent} → {child}.")

    def add_arc(self, parent: str, child: str) -> None:
        """Adds an arc that has no effect yet, unless it is there or would close a cycle."""
        start, end = self.before.index(child), self.before.index(parent)
        if parent == child:
            raise BandolerError(f'"{child}" cannot be its own parent.')
        if parent in self.families[child].parents:
            raise BandolerError(f"There is already an arc {parent} → {child}.")
        if path := shortest_path(self._dag(), start, end):
            cycle = " → ".join(self.before.names[place] for place in (end, *path))
            raise BandolerError(f"The arc {parent} → {child} would close a cycle: {cycle}.")
        self.families[child] = self.families[child].with_parent(parent, self.terms[parent])

    def restate(self, variable: Variable, shares: Floats, terms: Terms | None = None) -> None:
        """Gives a variable new states, among which each old one is shared, `[old, new]`.

        A number that only has new cuts comes with its new `terms`, and stays in its regressions.
        """
        name, children = variable.name, self.children(variable.name)
        mixtures = shares.T
        if children:
            marginal = self.marginals(name)[name]
            # States that never happen weigh alike. A state made of none is the average of all.
            mixtures = normalised(shares.T * marginal, normalised(shares.T, marginal))
        for member in (name, *children):
            family = self.families[member]
            if terms and isinstance(family, RegressionFamily):
                self.families[member] = family.with_bins(name, terms)
            elif member == name:
                self.families[member] = family.with_states(shares)
            else:
                self.families[member] = family.with_parent_states(name, mixtures)
        if labels := self.annotations.get(name, Annotation()).state_labels:
            kept = dict(zip(self.variables[name].states, labels, strict=False))
            labels = tuple(kept.get(state, "") for state in variable.states)
            labels = labels if any(labels) else ()
            self.annotations[name] = replace(self.annotations[name], state_labels=labels)
        self.variables[name], self.terms[name] = variable, terms or Terms(len(variable.states))

    def finish(self) -> Network:
        """The edited network."""
        families = list(self.families.values())
        return replace(
            self.before,
            variables=tuple(self.variables.values()),
            dag=self._dag(),
            tables=tables_from(list(self.variables), [family.entry for family in families]),
            positions=self.positions,
            terms=tuple(self.terms.values()) if self.before.terms else (),
            regressions={
                place: family.regression
                for place, family in enumerate(families)
                if isinstance(family, RegressionFamily)
            },
            noisy={f.child: f.noisy for f in families if isinstance(f, NoisyFamily)},
            annotations={
                name: own for name, own in self.annotations.items() if own != Annotation()
            },
        )

    def _dag(self) -> Dag:
        places = {name: place for place, name in enumerate(self.variables)}
        return Dag(tuple(tuple(places[p] for p in f.parents) for f in self.families.values()))


def _family(network: Network, child: int) -> Family:
    name, parents = network.names[child], network.parent_names(child)
    if name in network.noisy:
        return NoisyFamily(name, parents, network.noisy[name].on(parents))
    if child in network.regressions:
        table = None if child in network.large else network.tables[child]
        return RegressionFamily(name, parents, network.regressions[child], table)
    return TableFamily(name, parents, network.tables[child])
