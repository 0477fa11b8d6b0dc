"""Edits of a model, against the joint distribution worked out by brute force."""

import pickle
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pyagrum
import pytest

from bandoler_gui.formats.network_files import read_network, write_network
from bandoler_gui.network import edits as e
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.edits import edited
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.inference.prediction import predict
from bandoler_gui.network.inference.variable_elimination import joint_distribution
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.support.errors import BandolerError
from tests.enumeration import whole_joint
from tests.worlds import network_of


def after(network, *edits):
    for edit in edits:
        network = edited(network, pickle.loads(pickle.dumps(edit)))
        assert edit.description
    return network


def world(arcs="AB BC BD", seed=0):
    pairs = [tuple("ABCD".index(name) for name in arc) for arc in arcs.split()]
    return network_of((2, 3, 4, 2), pairs, seed, list("ABCD"))


def random_noisy(network, name, random):
    size, parents = len(network.variable(name).states), network.parent_names(network.index(name))
    sizes = {parent: len(network.variable(parent).states) for parent in parents}
    causes = {parent: lines_of(random.dirichlet(np.ones(size), n)) for parent, n in sizes.items()}
    order = tuple(random.permutation(size).tolist())
    return NoisyMax(tuple(random.dirichlet(np.ones(size))), causes, order)


def enumerated(noisy):
    """The table by definition: every state that each cause might bring about, and their highest."""
    states = range(len(noisy.leak))
    table = np.zeros([*map(len, noisy.causes.values()), len(states)])
    for given in np.ndindex(table.shape[:-1]):
        lines = [noisy.leak, *(own[s] for own, s in zip(noisy.causes.values(), given, strict=True))]
        for brought in product(states, repeat=len(lines)):
            chance = np.prod([line[state] for line, state in zip(lines, brought, strict=True)])
            table[(*given, max(brought, key=noisy.order.index))] += chance
    return table


def test_a_model_is_built_from_nothing_and_taken_apart_again():
    assert Network.empty().query().marginals == {}
    lawn = after(
        Network.empty(),
        e.AddVariable("Wet"),
        e.AddVariable("Rain", ("no", "yes"), (10, 20)),
        e.AddArc("Rain", "Wet"),
        e.SetTable("Rain", [0.8, 0.2]),
        e.SetTable("Wet", [[0.1, 0.9], [1, 0]]),
    )
    assert lawn.query({"Wet": "yes"}).marginals["Rain"]["yes"] == pytest.approx(0.2 / 0.28)
    assert lawn.positions == {"Rain": (10, 20)}
    nothing = after(lawn, e.DeleteVariable("Rain"), e.DeleteVariable("Wet"))
    assert (nothing.names, nothing.positions) == ((), {})


def test_a_new_arc_or_state_changes_no_belief():
    network = world()
    joint = whole_joint(network)
    assert whole_joint(after(network, e.AddArc("D", "C"), e.AddArc("A", "C"))) == pytest.approx(
        joint
    )
    wider = after(network, e.AddState("B", "new"))
    assert whole_joint(wider)[:, :3] == pytest.approx(joint)
    assert wider.tables[2][3] == pytest.approx(joint.sum(axis=(0, 1, 3)))


def test_deleting_keeps_each_child_s_distribution_given_its_other_parents():
    network = world("AB BC DC")
    expected = whole_joint(network).sum(axis=(0, 1))
    assert whole_joint(after(network, e.DeleteVariable("B"))).sum(axis=0) == pytest.approx(expected)
    cut = after(network, e.DeleteArc("B", "C"))
    assert whole_joint(cut).sum(axis=(0, 1)) == pytest.approx(expected)


def test_merged_states_are_weighted_by_their_marginals():
    network = world("AB BC DC")
    first, second, third = network.variable("B").states
    merged = after(network, e.MergeStates("B", (third, first), "both"))
    assert merged.variable("B").states == ("both", second)
    joint = whole_joint(network).sum(axis=0)
    assert whole_joint(merged).sum(axis=0) == pytest.approx(
        np.array([joint[0] + joint[2], joint[1]])
    )


def test_a_deleted_state_leaves_the_others_in_proportion():
    network = after(world(), e.SetTable("B", [[0.1, 0.6, 0.3], [0, 1, 0]]))
    smaller = after(network, e.DeleteState("B", network.variable("B").states[1]))
    assert smaller.tables[1] == pytest.approx(np.array([[0.25, 0.75], [0.5, 0.5]]))
    assert (smaller.tables[2] == network.tables[2][[0, 2]]).all()


@pytest.mark.parametrize("arcs", ["BC", "AB AC BC CD", "AB DB DC AC BC"])
def test_reversing_a_covered_arc_keeps_the_joint(arcs):
    turned = after(network := world(arcs), e.ReverseArc("B", "C"))
    assert set(turned.arcs) == set(network.arcs) ^ {("B", "C"), ("C", "B")}
    assert whole_joint(turned) == pytest.approx(whole_joint(network))


def test_reversing_another_arc_gives_both_ends_their_old_conditionals():
    turned = after(network := world("AB BC DC"), e.ReverseArc("B", "C"))
    assert turned.parent_names(1) == ("A", "C")
    for child, axes in ((1, "acb"), (2, "dc")):
        joint = np.einsum(f"abcd->{axes}", whole_joint(network))
        assert turned.tables[child] == pytest.approx(joint / joint.sum(axis=-1, keepdims=True))


def test_moved_cuts_share_out_the_old_bins():
    network = after(
        Network.empty(),
        e.AddVariable("Age", ("<20", "20 to <60", ">=60")),
        e.AddVariable("Ill"),
        e.AddArc("Age", "Ill"),
        e.SetTable("Age", [0.2, 0.4, 0.4]),
        e.SetTable("Ill", [[0.1, 0.9], [0.4, 0.6], [0.9, 0.1]]),
        e.RenameState("Age", ">=60", "old"),
    )
    moved = after(network, e.MoveCuts("Age", (30, 60)))
    assert moved.variable("Age").states == ("<30", "30 to <60", "old")
    assert moved.tables[0] == pytest.approx([0.3, 0.3, 0.4])
    assert moved.tables[1][:, 0] == pytest.approx([0.2, 0.4, 0.9])
    finer = after(moved, e.MoveCuts("Age", (5, 30, 60, 90)))
    assert finer.query().marginals["Ill"] == pytest.approx(network.query().marginals["Ill"])
    assert after(moved, e.MergeStates("Age", ("old", "30 to <60"), "adult")).variables[0].cuts == (
        30,
    )


def test_annotations_follow_their_variable_and_its_states():
    first, second, _ = world().variable("B").states
    note = Annotation("Blood", "Fasting", "#ff0000", state_labels=("x", "y", "z"))
    network = after(
        world(),
        e.Annotate("B", note),
        e.RenameVariable("B", "E"),
        e.RenameState("E", second, "mid"),
        e.DeleteState("E", first),
        e.AddState("E", "new"),
    )
    assert network.annotations == {"E": replace(note, state_labels=("y", "z", ""))}
    assert (network.label("E"), network.label("A")) == ("Blood", "A")
    assert ("A", "E") in network.arcs


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (e.AddArc("C", "A"), "cycle: C → A → B → C"),
        (e.ReverseArc("A", "D"), "cycle: D → A → B → D"),
        (e.AddArc("A", "A"), "its own parent"),
        (e.AddArc("A", "B"), "already an arc"),
        (e.DeleteArc("B", "A"), "no arc B → A"),
        (e.DeleteVariable("Z"), 'no variable "Z"'),
        (e.AddVariable(" "), "needs a name"),
        (e.AddVariable("a\nb"), "line break"),
        (e.AddVariable("E", ("x", "x")), 'already a state "x"'),
        (e.AddVariable("E", ()), "0 states"),
        (e.RenameVariable("A", "B"), 'already a variable "B"'),
        (e.MergeStates("A", (), "x"), "two or more"),
        (e.MoveCuts("B", (2, 1)), "rising order"),
        (e.MoveCuts("B", (1,)), "not bins"),
        (e.SetTable("A", [0.5, 0.6]), "sum to 1.1"),
        (e.SetTable("A", [np.nan, 1]), "from 0 to 1"),
        (e.SetTable("A", ["half", 0.5]), "must be numbers"),
        (e.SetTable("B", [[1, 0], [1, 0], [1, 0]]), "2 lines of 3, not 3 by 2"),
        (e.SetNoisyMax("D", NoisyMax.noisy_or({"A": (0.5, 0)})), "must be its parents"),
        (e.SetNoisyMax("A", NoisyMax.noisy_or({}, leak=1.5)), "the leak"),
        (e.Annotate("A", Annotation(colour="red")), "#ffcc00"),
    ],
)
def test_a_bad_edit_names_its_cause(edit, message):
    with pytest.raises(BandolerError, match=message):
        edited(world("AB BC BD AD"), edit)


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_max_stays_one_and_follows_its_table(seed):
    network = world("AC BC", seed)
    noisy = random_noisy(network, "C", np.random.default_rng(seed))
    network = after(network, e.SetNoisyMax("C", noisy))
    assert network.tables[2] == pytest.approx(enumerated(noisy))
    plain = after(network, e.SetNoisyMax("C", None))
    states, ranked = (
        network.variable("B").states,
        [network.variables[2].states[s] for s in noisy.order],
    )
    for edit in (
        e.AddArc("D", "C"),
        e.DeleteArc("B", "C"),
        e.DeleteVariable("A"),
        e.RenameVariable("A", "E"),
        e.AddState("B", "new"),
        e.AddState("C", "new"),
        e.DeleteState("B", states[0]),
        e.DeleteState("C", ranked[-1]),
        e.MergeStates("B", states[1:], "new"),
        e.MergeStates("C", ranked[1:3], "new"),
        e.ReverseArc("B", "C"),
    ):
        found = after(network, edit)
        assert found.tables[found.index("C")] == pytest.approx(enumerated(found.noisy["C"]))
        assert whole_joint(found) == pytest.approx(whole_joint(after(plain, edit))), edit


def test_a_noisy_or_keeps_an_off_state_for_each_parent():
    noisy = NoisyMax.noisy_or({"B": (0.8, 0.5, 0)}, leak=0.1)
    network = after(world(), e.SetNoisyMax("D", noisy))
    found = after(network, e.DeleteState("B", network.variable("B").states[2]))
    assert found.noisy["D"].causes["B"][1] == noisy.off
    assert found.tables[3][:, 0] == pytest.approx([1 - 0.9 * 0.2, 1 - 0.9 * 0.5])


def test_a_noisy_or_of_forty_causes_is_answered_exactly():
    strengths = np.linspace(0.01, 0.1, 40)
    network = after(
        Network.empty(), e.AddVariable("Fever"), e.SetNoisyMax("Fever", NoisyMax.noisy_or({}))
    )
    for cause in range(40):
        network = after(network, e.AddVariable(f"c{cause}"), e.AddArc(f"c{cause}", "Fever"))
    causes = {f"c{cause}": (strength, 0) for cause, strength in enumerate(strengths)}
    network = after(network, e.SetNoisyMax("Fever", NoisyMax.noisy_or(causes, 0.05)))
    well, well_given_last = (0.95 * np.prod(1 - strengths / 2) * f for f in (1, 0.9 / 0.95))
    beliefs = network.query({"Fever": "yes"})
    assert beliefs.exact
    assert beliefs.marginals["c39"]["yes"] == pytest.approx((1 - well_given_last) / 2 / (1 - well))
    assert network.query(do={"c39": "yes"}).marginals["Fever"]["no"] == pytest.approx(
        well_given_last
    )
    assert joint_distribution(network, [0], 1000)[1] == pytest.approx(well)
    codes = sample(network, 4000)
    assert codes[0].mean() == pytest.approx(well, abs=0.03)
    found = predict(network, 0, codes[:, :5], np.zeros((41, 5), bool)).probabilities
    assert found[:, 1] == pytest.approx(
        0.95 * np.prod(1 - strengths * (1 - codes[1:, :5].T), axis=1)
    )
    assert network.lines_at(0, codes[1:, :5]) == pytest.approx(found)
    turned = after(network, e.ReverseArc("c39", "Fever"))
    assert turned.tables[40][0, 0] == pytest.approx(beliefs.marginals["c39"]["yes"])
    with pytest.raises(BandolerError, match="noisy-MAX of 40 parents"):
        after(network, e.SetNoisyMax("Fever", None))


def test_pyagrum_agrees_on_a_noisy_or_and_a_reversal():
    network = network_of((2, 2, 2), [(0, 2), (1, 2)], names=list("ABC"))
    noisy = NoisyMax.noisy_or({"A": (0, 0.7), "B": (0, 0.4)}, leak=0.1, present=1)
    model = pyagrum.fastBN("A;B")
    model.addNoisyORNet(pyagrum.LabelizedVariable("C", "C", 2), 0.1)
    model.addWeightedArc("B", "C", 0.4)
    model.addWeightedArc("A", "C", 0.7)
    found = after(network, e.SetNoisyMax("C", noisy)).tables[2]
    for a, b, c in np.ndindex(2, 2, 2):
        assert found[a, b, c] == pytest.approx(model.cpt("C")[{"A": a, "B": b, "C": c}])
    model = (network := world("AB AC BC")).to_pyagrum()
    model.reverseArc("B", "C")
    found = after(network, e.ReverseArc("B", "C")).tables[1]
    for a, c, b in np.ndindex(found.shape):
        assert found[a, c, b] == pytest.approx(model.cpt("B")[{"A": a, "B": b, "C": c}])


def random_edit(network, random):
    def pick(items):
        return items[random.integers(len(items))]

    fresh, name = f"n{random.integers(1000)}", pick(network.names or ["none"])
    states = network.variable(name).states if network.names else ("none",)
    arc = pick(network.arcs or [(name, name)])
    edits = [
        *[e.AddArc(pick(network.names or ["none"]), name)] * 4,
        e.AddVariable(fresh, ("<1", "1 to <2", ">=2")),
        e.AddVariable(fresh),
        e.DeleteVariable(name),
        e.RenameVariable(name, fresh),
        e.AddState(name, fresh),
        e.DeleteState(name, pick(states)),
        e.RenameState(name, pick(states), fresh),
        e.MergeStates(name, (pick(states), pick(states)), fresh),
        e.MoveCuts(name, np.sort(random.normal(1, 2, random.integers(1, 4)))),
        e.DeleteArc(*arc),
        e.ReverseArc(*arc),
        e.Annotate(name, Annotation(fresh, "", "#102030", "Group", states[::-1])),
    ]
    if network.names:
        edits += [e.SetNoisyMax(name, random_noisy(network, name, random))]
    return pick(edits)


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_leaves_a_network_that_can_be_saved(tmp_path, seed):
    network, random, made = world(), np.random.default_rng(seed), 0
    for step in range(150):
        before, edit = network, random_edit(network, random)
        with suppress(BandolerError):
            network, made = edited(network, edit), made + 1
        assert network.dag.is_acyclic()
        assert isinstance(edit, e.DeleteVariable) or len(network.noisy) >= len(before.noisy)
        for (child, parents), table in zip(network.dag.families, network.tables, strict=True):
            assert table.shape == tuple(network.sizes[member] for member in (*parents, child))
            assert table.min() >= 0
            assert np.allclose(table.sum(axis=-1), 1)
        if network.names and step % 10 == 0:
            for path in (tmp_path / f"n.{kind}" for kind in ("json", "xdsl", "net", "dne")):
                write_network(network, path)
                found = read_network(path).query().marginals
                assert found == {n: pytest.approx(m) for n, m in network.query().marginals.items()}
    assert made > 60
