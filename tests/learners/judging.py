"""Scores arcs without the engine."""

from functools import cache

from tests.oracles import plain_score


def judge(name, table, sizes):
    """Scores a set of numbered arcs by the plain formula."""
    family = cache(lambda *family: plain_score(name, table.block.codes, sizes, *family))
    return lambda arcs: sum(
        family(child, tuple(sorted(a for a, b in arcs if b == child)))
        for child in range(len(sizes))
    )
