"""The learned network as its users see it: in the table's own order, with names."""

from bandoler_gui.network.dag import Dag
from bandoler_gui.network.equivalence import decided_arcs
from bandoler_gui.network.estimation import Prior, posterior_mean
from bandoler_gui.network.information import parent_information
from bandoler_gui.network.network import Network
from bandoler_gui.study.learning import Learning
from bandoler_gui.study.snapshot import ArcReport


def report(learning: Learning, prior: Prior) -> tuple[Network, tuple[ArcReport, ...]]:
    variables, space, dag = learning.variables, learning.biases.space, learning.dag
    counts = dict(zip(learning.families.children.tolist(), learning.family_counts(), strict=True))
    shown = sorted(counts, key=learning.columns.__getitem__)
    place = {variable: index for index, variable in enumerate(shown)}
    # A direction is given where turning the arc would break a statement.
    decided = decided_arcs(dag, [arc for arc in dag.arcs if not space.allowed[arc]])
    tables, arcs = [], []
    for child in shown:
        parents = sorted(dag.parents[child], key=place.__getitem__)
        table = counts[child].transpose(*map(dag.parents[child].index, parents), len(parents))
        tables.append(posterior_mean(table, prior.per_cell(table.size)))
        arcs += [
            ArcReport(
                variables[parent].name,
                variables[child].name,
                parent_information(table, axis),
                required=(parent, child) in space.required or parent in space.partners[child],
                undecided=(parent, child) not in decided,
            )
            for axis, parent in enumerate(parents)
        ]
    renumbered = Dag.from_arcs(len(shown), [(place[a], place[b]) for a, b in dag.arcs])
    return Network(tuple(variables[v] for v in shown), renumbered, tuple(tables)), tuple(arcs)
