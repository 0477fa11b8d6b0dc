"""When a statement starts, and why one may be doing nothing."""

from dataclasses import replace

from bandoler_gui.biases.sources import Sources
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.compile.stages import strength
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Believe, Knowledge, Statement


def starting_now(knowledge: Knowledge, rows: int) -> Knowledge:
    """A belief that fades does so from when it is stated, unless it says from when."""
    return tuple(
        replace(s, since=rows)
        if isinstance(s, Believe) and s.fading and not s.since and s.holds_at(rows)
        else s
        for s in knowledge
    )


def idle_status(statement: Statement, rows: int, unused: Sources) -> Status | None:
    if not statement.enabled:
        return Status.OFF
    if rows < statement.since:
        return Status.WAITING
    if not strength(statement, rows):
        return Status.ENDED
    return Status.UNUSED if unused and brief(statement) in unused else None
