"""Rewrites each large noisy-MAX as a chain of small tables, so that inference can stay exact.

Each link is the highest state that the leak and the parents so far bring about (Heckerman, 1993).
"""

from dataclasses import replace

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.lazy_tables import tables_from
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.network.regression.terms import Terms


def chained(network: Factorisation) -> Factorisation:
    """The same distribution, with the links of any chains as further variables at the end."""
    if not (noisy := sorted(network.large.difference(network.regressions))):
        return network
    variables, parents = list(network.variables), list(network.dag.parents)
    entries = [network.entry(variable) for variable in range(len(variables))]
    for child in noisy:
        own = network.noisy[network.names[child]]
        passed_on = lines_of(np.eye(len(own.leak)))
        family: tuple[int, ...] = ()
        table = np.array(own.leak)
        for parent in network.dag.parents[child]:
            # No user's name holds a line break.
            name = f"{network.names[child]}\n{len(variables)}"
            variables.append(replace(variables[child], name=name))
            parents.append(family)
            entries.append(table)
            causes = {"so far": passed_on, "parent": own.causes[network.names[parent]]}
            family, table = (
                (len(variables) - 1, parent),
                NoisyMax(own.off, causes, own.order).table(),
            )
        parents[child], entries[child] = family, table
    links = tuple(Terms(len(link.states)) for link in variables[len(network.variables) :])
    return replace(
        network,
        variables=tuple(variables),
        dag=Dag(tuple(parents)),
        tables=tables_from([variable.name for variable in variables], entries),
        terms=network.terms and network.terms + links,
        noisy={},
    )
