"""Refuses statements that could hold, but in no network that the chosen learner makes."""

from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.compile.stages import in_force, stage_starts
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import HiddenCause, Knowledge, Statement
from bandoler_gui.learners.base.descriptions import values_of
from bandoler_gui.learners.base.learner import LearnerLimitError
from bandoler_gui.learners.base.local_spaces import witness_or_none
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.scores.catalogue import make_scorer
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.minimal_conflict import minimal_conflict
from bandoler_gui.support.phrases import counted


def check_feasible_for_learner(
    knowledge: Knowledge, schema: Schema, settings: Settings, rows: int
) -> None:
    """Refuse statements beyond the learner's limit on parents, now or in any later stage."""
    kind, values = LEARNERS[settings.learner], values_of(settings.learner, settings.parameters)
    if kind.most_parents is None:
        return
    scope, no_rows = Scope(knowledge, schema), Counts([len(v.states) for v in schema.variables])
    scorer = make_scorer(settings.score_in_use, no_rows, 0, lambda: None)

    def is_beyond(statements: Knowledge) -> bool:
        space = kind.confine(compile_space(statements, scope), values)
        return witness_or_none(space, scorer) is None

    def culprits(statements: Knowledge) -> list[Statement]:
        # A hidden cause lifts bans, so dropping it could make a clash that is not there.
        hidden = [s for s in statements if isinstance(s, HiddenCause)]
        others = [s for s in statements if s not in hidden]
        return minimal_conflict(others, lambda some: is_beyond((*some, *hidden)))

    for start in (rows, *(start for start in stage_starts(knowledge) if start > rows)):
        if is_beyond(holding := in_force(knowledge, start)):
            raise LearnerLimitError(
                f"The learner {settings.learner} gives a variable at most "
                f"{counted(kind.most_parents(values), 'parent')}, so "
                f"{f'from row {start:,} ' * (start > rows)}it cannot honour:"
                + "".join(f"\n  {brief(statement)}" for statement in culprits(holding))
                + "\nChoose another learner or parameter, or drop a statement."
            )
