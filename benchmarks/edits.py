"""How soon a statement takes effect."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median
from time import perf_counter

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.statements import Extent, Relation
from bandoler_gui.study.commands import Edit, Undo
from benchmarks import cases
from benchmarks.printing import print_header, print_row

_TRIALS = 5


def measure_edits(names: Sequence[str], seed: int) -> None:
    title = f"Milliseconds from a statement to the new snapshot, median · slowest of {_TRIALS}"
    print_header(title, "Statement", *names)
    columns = [_edit_times(name, seed) for name in names]
    for kind in columns[0]:
        print_row(kind, *(f"{median(c[kind]):.0f} · {max(c[kind]):.0f}" for c in columns))


def _edit_times(name: str, seed: int) -> dict[str, list[float]]:
    """Each statement is about random variables, and so most go against the data."""
    case, random = cases.sampled(name, cases.ROWS, seed), np.random.default_rng(seed)
    study = Study(case.table, Settings(dialogue=False))
    study.run()
    times: dict[str, list[float]] = {}
    for _ in range(_TRIALS):
        a, b, c, d = random.permutation(case.table.schema.names)[:4].tolist()
        parent, child = case.true_arcs[random.integers(len(case.true_arcs))]
        state = study.schema.variables[study.schema.names.index(a)].states[0]
        for kind, statement in {
            "`require ->`": said.Require(a, b),
            "`require ->`, reversing an arc": said.Require(child, parent),
            "`forbid --`": said.Forbid(parent, child, Relation.LINK),
            "`require ~>`": said.Require(a, b, Relation.PATH),
            "`forbid ~>`": said.Forbid(parent, child, Relation.PATH),
            "`order`": said.Order(((a, b), (c, d), (said.Wildcard(),))),
            "`structure exactly`": said.Structure(
                Extent.EXACTLY, tuple(combinations((a, b, c), 2))
            ),
            "`believe`": said.Believe(0.9, a, b),
            "`expect`": said.Expect(a, ((state, 0.5),), 50),
            "`ignore`": said.Ignore(a),
            "`exclude`": said.Exclude(ranges=((1, 1000),)),
            "`limit`": said.LimitParents(2),
            "`penalty`": said.Tune(said.Dial.PENALTY, 2),
        }.items():
            started = perf_counter()
            study.apply(Edit(add=(statement,)))
            study.snapshot()
            times.setdefault(kind, []).append(1000 * (perf_counter() - started))
            study.apply(Undo())
    return times
