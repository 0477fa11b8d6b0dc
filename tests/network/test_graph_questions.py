"""Open paths, adjustment sets and differences, against networkx and plain definitions."""

from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from bandoler_gui import BandolerError
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import compelled_arcs
from bandoler_gui.network.adjustment import adjustment_set, confounding_arcs, deciding_arcs
from bandoler_gui.network.graph import Graph
from bandoler_gui.network.separation import separation
from bandoler_gui.network.structural_difference import difference
from tests.enumeration import marginals_of, whole_joint
from tests.worlds import network_of, random_network


def digraph(nodes, arcs):
    graph = nx.DiGraph(list(arcs))
    graph.add_nodes_from(nodes)
    return graph


def is_open(graph, path, given):
    return all(
        given & {b, *nx.descendants(graph, b)}
        if graph.has_edge(a, b) and graph.has_edge(c, b)
        else b not in given
        for a, b, c in zip(path, path[1:], path[2:], strict=False)
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_open_paths_are_those_of_the_definition(seed):
    network = random_network(8, seed, density=0.6)
    first, second, *rest = np.random.default_rng(seed).permutation(network.names).tolist()
    graph, given = digraph(network.names, network.arcs), set(rest[: seed % 4])
    paths = nx.all_simple_paths(graph.to_undirected(), first, second)
    expected = [tuple(path) for path in paths if is_open(graph, path, given)]
    found = separation(network, first, second, given, most_paths=1000)
    assert found.separated == nx.is_d_separator(graph, {first}, {second}, given)
    assert sorted(path.variables for path in found.paths) == sorted(expected)
    assert all(set(path.arcs) <= set(network.arcs) for path in found.paths)
    few = separation(network, first, second, given, most_paths=2)
    assert [len(path.variables) for path in few.paths] == sorted(map(len, expected))[:2]
    assert few.complete == (len(expected) <= 2)


def test_paths_in_words():
    network = network_of([2] * 4, [(0, 2), (1, 2), (2, 3)], names=["Flu", "Cold", "Fever", "Bed"])
    assert "Flu tells nothing about Cold" in separation(network, "Flu", "Cold").sentence
    (path,) = separation(network, "Flu", "Cold", ["Bed"]).paths
    assert path.text == "Flu → Fever ← Cold"
    assert path.reason == "Knowing Bed, which follows the common effect Fever, opens it."
    assert separation(network, "Bed", "Flu").paths[0].reason == "Flu leads to Bed."
    with pytest.raises(BandolerError, match="both asked about and given"):
        separation(network, "Flu", "Cold", ["Flu"])


@pytest.mark.parametrize("seed", range(15))
def test_adjusting_gives_the_effect_and_no_member_is_spare(seed):
    network = random_network(6, seed, density=0.7)
    joint, graph = whole_joint(network), digraph(range(6), network.dag.arcs)
    for exposure, outcome in permutations(range(6), 2):
        if not nx.has_path(graph, exposure, outcome):
            continue
        chosen = adjustment_set(network.dag, exposure, outcome)
        table = np.einsum(joint, range(6), [*chosen, exposure, outcome])
        table = table.reshape(-1, *table.shape[-2:])
        adjusted = table.sum(axis=(1, 2)) @ (table[:, 0] / table[:, 0].sum(axis=1, keepdims=True))
        truth = marginals_of(whole_joint(network, {exposure: 0}), {})[0][outcome]
        np.testing.assert_allclose(adjusted, truth)
        back = digraph(range(6), [arc for arc in graph.edges if arc[0] != exposure])
        assert nx.is_minimal_d_separator(back, exposure, outcome, set(chosen))


def test_hidden_causes():
    front_door = Dag.from_arcs(3, [(0, 1), (1, 2), (0, 2)])
    assert adjustment_set(front_door, 0, 2, [(0, 2)]) is None
    assert confounding_arcs(front_door, 0, 2, [(0, 2)]) == []
    assert adjustment_set(front_door, 1, 2, [(0, 2)]) == (0,)
    assert confounding_arcs(front_door, 1, 2, [(0, 1), (0, 2)]) == [(0, 1), (0, 2)]


def test_an_effect_rests_on_a_direction_just_when_equivalent_networks_disagree(classes):
    for members in classes:
        dag = Dag.from_arcs(4, members[0])
        joint = whole_joint(network_of([2] * 4, members[0], seed=2))
        effects = []
        for arcs in members:
            parents = [a for a, b in arcs if b == 0]
            family = joint.sum(axis=tuple({1, 2, 3} - set(parents)), keepdims=True)
            effects.append((joint / family * family.sum(axis=0, keepdims=True))[0, 0].sum())
        undecided = set(dag.arcs) - compelled_arcs(dag)
        assert bool(deciding_arcs(dag, 0, 1, undecided)) == (np.ptp(effects) > 1e-12)


def test_distances_between_structures_and_between_classes(classes):
    def graph(arcs):
        return Graph(tuple("abcd"), tuple(("abcd"[a], "abcd"[b]) for a, b in arcs))

    def distance(first, second):
        pairs = map(set, combinations(range(4), 2))
        return sum(any(set(arc) == pair for arc in first ^ second) for pair in pairs)

    random = np.random.default_rng(0)
    for one, other in random.integers(len(classes), size=(200, 2)):
        first, second = classes[one][0], classes[other][-1]
        found = difference(graph(first), graph(second))
        assert found.distance == distance(first, second)
        unions = [frozenset().union(*classes[each]) for each in (one, other)]
        assert found.class_distance == distance(*unions)


def test_a_reference_from_another_tool():
    ours = Graph(("Blood pressure", "Age", "ECG", "Id"), (("Age", "Blood pressure"), ("Id", "Age")))
    theirs = Graph(
        ("blood_pressure", "Age", "ECG"), (("Age", "ECG"),), links=(("blood_pressure", "Age"),)
    )
    found = difference(ours, theirs)
    assert (found.shared, found.missing) == ((("Age", "Blood pressure"),), (("Age", "ECG"),))
    assert (found.distance, found.only_here) == (1, ("Id",))
    with pytest.raises(BandolerError, match="shares no variable"):
        difference(ours, Graph(("x",)))
