"""When a statement starts, and why one may be doing nothing."""

from dataclasses import replace

from bandoler_gui.biases.sources import Sources
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.compile.stages import strength
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Believe, Knowledge, Statement
from bandoler_gui.study.commands import Command, Edit


def starting_now(knowledge: Knowledge, rows: int) -> Knowledge:
    """The statements as made after so many rows: a belief fades from then, unless it says when."""
    return tuple(
        replace(s, since=rows)
        if isinstance(s, Believe) and s.fading and not s.since and s.holds_at(rows)
        else s
        for s in knowledge
    )


def stated_at(command: Command, rows: int) -> Command:
    """The command as given after so many rows, from which its new beliefs fade."""
    if isinstance(command, Edit) and not command.remove:
        return Edit(starting_now(command.add, rows))
    return command


def idle_status(statement: Statement, rows: int, unused: Sources) -> Status | None:
    """The status of a statement that is doing nothing, or None if it is in force."""
    if not statement.enabled:
        return Status.OFF
    if rows < statement.since:
        return Status.WAITING
    if not strength(statement, rows):
        return Status.ENDED
    return Status.UNUSED if unused and brief(statement) in unused else None
