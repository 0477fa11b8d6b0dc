"""Refuses statements that could hold, but in no network that the learner and its score make."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bandoler_gui.biases.feasible_network import UndecidedError, find_witness
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge.checks.consistency import ClashError
from bandoler_gui.knowledge.checks.family_sizes import oversized_tables
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.compile.stages import in_force, stage_starts
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import HiddenCause, Knowledge
from bandoler_gui.learners.base.descriptions import DESCRIPTIONS, values_of
from bandoler_gui.learners.base.learner import LearnerLimitError
from bandoler_gui.learners.base.local_spaces import witness_or_none
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.scores.catalogue import ADAPTIVE, make_scorer
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.minimal_conflict import minimal_conflict
from bandoler_gui.support.phrases import counted, listed


class TableLimitError(ClashError, LearnerLimitError):
    """Statements that need too large a table. It is a clash wherever every family is a table."""


def check_feasible_for_learner(
    knowledge: Knowledge, schema: Schema, settings: Settings, rows: int
) -> None:
    """Refuse statements beyond the learner's parents or tables, now or in any later stage."""
    scope = Scope(knowledge, schema)
    for start in (rows, *(start for start in stage_starts(knowledge) if start > rows)):
        holding, when = in_force(knowledge, start), f"from row {start:,} " * (start > rows)
        _check_parents(holding, scope, settings, when)
        _check_tables(holding, scope, settings, when)


def _check_parents(knowledge: Knowledge, scope: Scope, settings: Settings, when: str) -> None:
    kind, values = LEARNERS[settings.learner], values_of(settings.learner, settings.parameters)
    if kind.most_parents is None:
        return
    no_rows = Counts([len(variable.states) for variable in scope.schema.variables])
    scorer = make_scorer(settings.score_in_use, no_rows, 0, lambda: None)

    def is_beyond(statements: Knowledge) -> bool:
        space = kind.confine(compile_space(statements, scope), values)
        return witness_or_none(space, scorer) is None

    if is_beyond(knowledge):
        # No higher limit on parents would help a table that is too large.
        _check_tables(knowledge, scope, settings, when)
        raise LearnerLimitError(
            f"The learner {settings.learner} gives a variable at most "
            f"{counted(kind.most_parents(values), 'parent')}, so {when}it cannot honour:"
            f"{_lines(_culprits(knowledge, is_beyond))}"
            "\nChoose another learner or parameter, or drop a statement."
        )


def _check_tables(knowledge: Knowledge, scope: Scope, settings: Settings, when: str) -> None:
    too_large = partial(_oversized_table, scope=scope)
    if settings.score_in_use == ADAPTIVE or not too_large(knowledge):
        return
    culprits = _culprits(knowledge, lambda some: too_large(some) is not None)
    limited, ways = f"score {settings.score}", []
    if DESCRIPTIONS[settings.learner].needs_tables:
        others = [name for name, each in DESCRIPTIONS.items() if not each.needs_tables]
        limited, ways = f"learner {settings.learner}", [f"the learner {listed(others, 'or')}"]
    if settings.score != ADAPTIVE:
        ways.append(f"the score {ADAPTIVE}")
    raise TableLimitError(
        culprits,
        f"{when}{too_large(culprits)} (the {limited} keeps every family as a table, "
        f"but {' with '.join(ways)} can fit a regression)",
    )


def _oversized_table(knowledge: Knowledge, scope: Scope) -> str | None:
    with suppress(UndecidedError):
        if (witness := find_witness(compile_space(knowledge, scope))) is not None:
            return next((words for _, words in oversized_tables(witness, scope.schema)), None)
    return None


def _culprits(knowledge: Knowledge, is_beyond: Callable[[Knowledge], bool]) -> Knowledge:
    """The fewest statements that are beyond the limit."""
    # A hidden cause lifts bans, so dropping one early could make a clash that is not there.
    hidden = [s for s in knowledge if isinstance(s, HiddenCause)]
    others = [s for s in knowledge if s not in hidden]
    others = minimal_conflict(others, lambda some: is_beyond((*some, *hidden)))
    return (*others, *minimal_conflict(hidden, lambda some: is_beyond((*others, *some))))


def _lines(statements: Knowledge) -> str:
    return "".join(f"\n  {brief(statement)}" for statement in statements)
