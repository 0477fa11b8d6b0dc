"""Statement checks on the synthetic worlds of numbers and scales."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from bandoler_gui import Settings, Study
from bandoler_gui.dialogue.contradictions.statement_checker import StatementChecker
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.statements import Forbid, Relation, Require, Statement
from bandoler_gui.scores.catalogue import ADAPTIVE, CHECKING, make_scorer
from benchmarks import judge
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import KINDS, World, world

TRUE = ("True non-link", "True arc")
FALSE = ("Denied link", "Invented link", "Reversed compelled arc")
# Of each kind, for each world.
_STATEMENTS = 10
# Under a released score, statements are checked by BDeu and the G-test.
_CHECKS = {"tables": "qnml", "regressions": ADAPTIVE}


def measure_numeric_claims(
    seeds: Sequence[int], sizes: Sequence[int] = (300, 5000, 50_000)
) -> None:
    title = "Statements contradicted on the five worlds, each checked alone on all the rows"
    print_header(title, "Rows", "Checked by", *TRUE, *FALSE)
    for rows in sizes:
        found: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for kind, seed in product(KINDS, seeds):
            for check, label, is_contradicted in _verdicts(world(kind, rows, seed), seed):
                found[check, label].append(is_contradicted)
        for check in _CHECKS:
            print_row(f"{rows:,}", check, *(share(found[check, each]) for each in (*TRUE, *FALSE)))


def measure_true_experts(seeds: Sequence[int], sizes: Sequence[int] = (30, 300, 5000)) -> None:
    title = "Default runs of the five worlds, with ten true arcs and ten true non-links stated"
    print_header(title, "Rows", "Studies with any prompt")
    for rows in sizes:
        prompted = []
        for kind, seed in product(KINDS, seeds):
            made = world(kind, rows, seed)
            said = [statement for label, statement in statements_about(made, seed) if label in TRUE]
            (study := Study(made.frame, knowledge=said)).run()
            prompted.append(bool(study.raised))
        print_row(f"{rows:,}", share(prompted))


def _verdicts(made: World, seed: int) -> Iterator[tuple[str, str, bool]]:
    """One search for the free network serves all the statements about a world."""
    (study := Study(made.frame, Settings(chunk="all", dialogue=False))).run()
    for check, score in _CHECKS.items():
        context = replace(study._loop.context(), score=score)
        name = ADAPTIVE if context.has_regressions else CHECKING
        checker = StatementChecker(make_scorer(name, context.counts, 2**26, lambda: None))
        for label, statement in statements_about(made, seed):
            judgement = checker.review(replace(context, knowledge=(statement,)))[statement]
            yield check, label, judgement.status is Status.CONTRADICTED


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
