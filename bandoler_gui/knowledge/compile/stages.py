"""Which statements hold at which row, and how strongly."""

from collections.abc import Sequence

from bandoler_gui.knowledge.statements import ABOUT_ROWS, Believe, Knowledge, Statement

# Each change costs a search, so a belief fades in steps, and is gone after some half-lives.
_STEPS_A_HALF_LIFE = 4
_HALF_LIVES = 8


def in_force(knowledge: Sequence[Statement], rows: int) -> Knowledge:
    """The statements that hold after `rows` rows. One about rows holds throughout, if enabled."""
    return tuple(
        statement
        for statement in knowledge
        if (statement.enabled if isinstance(statement, ABOUT_ROWS) else strength(statement, rows))
    )


def strength(statement: Statement, rows: int) -> float:
    """The statement's weight: 1 while it holds and otherwise 0, or between as a belief fades."""
    if not statement.holds_at(rows):
        return 0.0
    if not isinstance(statement, Believe) or statement.fading is None:
        return 1.0
    steps = (rows - statement.since) * _STEPS_A_HALF_LIFE // statement.fading
    half_lives = steps / _STEPS_A_HALF_LIFE
    return 0.5**half_lives if half_lives < _HALF_LIVES else 0.0


def is_staged(statement: Statement) -> bool:
    """Whether its strength changes as rows come."""
    fades = isinstance(statement, Believe) and statement.fading is not None
    return fades or statement.since > 0 or statement.until is not None


def stage_starts(knowledge: Sequence[Statement]) -> list[int]:
    """The row counts at which the statements in force change, from 0."""
    edges = {edge for statement in knowledge for edge in (statement.since, statement.until)}
    return sorted({0, *(edge for edge in edges if edge is not None)})
