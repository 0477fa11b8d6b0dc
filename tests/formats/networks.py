"""Synthetic networks that are hard to write, and ways to compare networks."""

from dataclasses import replace

import numpy as np

from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.formats.catalogue import FILE_FORMATS
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable

NETWORK_EXTENSIONS = [known.extensions[0] for known in FILE_FORMATS if not known.structure_only]
GRAPH_EXTENSIONS = [known.extensions[0] for known in FILE_FORMATS if known.structure_only]


def network_with(states, parents, name="network", positions=None):
    variables = tuple(Variable(*item) for item in states.items())
    dag = Dag(parents)
    draw = np.random.default_rng(0)
    sizes = [len(variable.states) for variable in variables]
    tables = []
    for child, found in dag.families:
        weights = draw.random([sizes[place] for place in (*found, child)]) ** 9
        tables.append(weights / weights.sum(axis=-1, keepdims=True))
    return Network(variables, dag, tuple(tables), name, positions or {})


# Parents of unequal sizes and out of order, one of them declared after its child.
PLAIN = network_with(
    {"b": ("p", "q", "r"), "child": ("no", "yes"), "a": tuple("wxyz"), "c": ("lo", "hi")},
    ((), (2, 3, 0), (0,), ()),
    positions={"b": (100, 50), "child": (240, 330), "a": (90, 170), "c": (400, 60)},
)

# The same, under names that look like the syntax of one format or another.
AWKWARD = network_with(
    {
        "Edat (anys)": ("<5", "5 to <7.5", ">=7.5", GAP_STATE),
        "table": ("1", "-2", "1.5"),
        "constant": ("only one",),
        "2nd élève": ("a b", "a_b", 'x";}//=%41\n', "default", "1e5x"),
        "年齢": ("是", "否"),
        "stable1": ("+", "-"),
        "Stable1": ("unused",),
        "lymph node": ("node x", "probability", "type discrete", "a,b", " pad "),
        "states (US) /* {x} 50% */": ("\\", "", "<&>", "data = (1)"),
        "probability": ("potential", "states", "#1", "*"),
        '=HYPERLINK("x"); [a|b:c] \\': ("TRUE", "true"),
        "a very long name that differs only far inside 1 of its many words": ("x" * 40, "x" * 41),
        "a very long name that differs only far inside 2 of its many words": ("NA", "None"),
        "7": ("0", "1"),
    },
    ((), (0,), (1,), (2, 1, 0), (), (3, 0), (), (9, 4), (7,), (), (8, 9), (), (11,), (5,)),
    "my variable probability",
    {"table": (-40.5, 10), "年齢": (200, -300)},
)

# Labels and comments that look like syntax too.
_PROSE = 'lymph node {x} "é≥" <b>&amp; 50% /* \\ // ;\n\tvariable probability states = (1) 年 \x01'
ANNOTATED = replace(
    AWKWARD,
    annotations={
        "Edat (anys)": Annotation(_PROSE, _PROSE * 2, "#ff8800", "Group", ("a,b", "", _PROSE, "")),
        "table": Annotation("A table", 'original_name = "x"; position = (1, 2)'),
        "probability": Annotation(colour="#000000", submodel="Group"),
        "7": Annotation("Seven"),
    },
)


def families(network):
    """Each variable's states, parents and table, whatever the order of the variables."""
    return {
        variable.name: (variable.states, [network.names[p] for p in parents], table.tolist())
        for variable, parents, table in zip(
            network.variables, network.dag.parents, network.tables, strict=True
        )
    }


def assert_table(values, axes, family, expected, tolerance=1e-6):
    """Compares another tool's table with ours, leaving out the padding states."""
    assert sorted(axes) == sorted(family)
    values = np.transpose(values, [list(axes).index(name) for name in family])
    np.testing.assert_allclose(
        values[tuple(map(slice, expected.shape))], expected, atol=tolerance, rtol=0
    )
