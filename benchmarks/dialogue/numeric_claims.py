"""Statement checks on the synthetic worlds of numbers and scales."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.statements import Forbid, Relation, Require, Statement
from bandoler_gui.study.commands import Undo
from benchmarks import judge
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import KINDS, World, world

TRUE = ("True non-link", "True arc")
FALSE = ("Denied link", "Invented link", "Reversed compelled arc")
# Of each kind, for each world.
_STATEMENTS = 4


def measure_numeric_claims(
    seeds: Sequence[int], sizes: Sequence[int] = (300, 5000, 50_000), kinds: Sequence[str] = KINDS
) -> None:
    print_header("Statements contradicted, each made alone", "Rows", "World", *TRUE, *FALSE)
    for rows in sizes:
        total: dict[str, list[bool]] = defaultdict(list)
        for kind in kinds:
            found: dict[str, list[bool]] = defaultdict(list)
            for seed in seeds:
                for label, is_contradicted in _verdicts(world(kind, rows, seed), seed):
                    found[label].append(is_contradicted)
                    total[label].append(is_contradicted)
            print_row(f"{rows:,}", kind, *(share(found[label]) for label in (*TRUE, *FALSE)))
        print_row(f"{rows:,}", "all", *(share(total[label]) for label in (*TRUE, *FALSE)))


def _verdicts(made: World, seed: int) -> list[tuple[str, bool]]:
    """Each statement is made after the last row, and then withdrawn."""
    study, verdicts = Study(made.frame, Settings(chunk="all")), []
    study.run()
    for label, statement in statements_about(made, seed):
        study.state([statement])
        verdicts.append((label, study.snapshot().statements[0].status is Status.CONTRADICTED))
        study.apply_without_search(Undo())
    return verdicts


def statements_about(made: World, seed: int) -> list[tuple[str, Statement]]:
    """Some statements of each kind. The unlinked pairs have a neighbour in common."""
    random, heads = np.random.default_rng(seed), judge.equivalence_class(list(made.arcs))
    near = [
        (a, b)
        for a, b in combinations(made.columns, 2)
        if frozenset((a, b)) not in heads
        and any(frozenset((a, c)) in heads and frozenset((b, c)) in heads for c in made.columns)
    ]
    choices: tuple[list[Statement], ...] = (
        [Forbid(*pair, Relation.LINK) for pair in near],
        [Require(*arc) for arc in made.arcs],
        [Forbid(*arc, Relation.LINK) for arc in made.arcs],
        [Require(*pair, Relation.LINK) for pair in near],
        [Require(*arc[::-1]) for arc in made.arcs if heads[frozenset(arc)]],
    )
    return [
        (label, some[index])
        for label, some in zip((*TRUE, *FALSE), choices, strict=True)
        for index in random.permutation(len(some))[:_STATEMENTS]
    ]
