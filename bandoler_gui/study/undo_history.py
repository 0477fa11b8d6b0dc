"""What the expert has said and chosen, with undo and redo."""

from dataclasses import dataclass, replace

from bandoler_gui.dialogue.prompts import Answer, Settled
from bandoler_gui.knowledge.compile.scope import terms_in
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import (
    Exclude,
    Knowledge,
    NoCauses,
    NoEffects,
    OnlyParents,
    Statement,
    meaning,
)
from bandoler_gui.network.estimation import Prior
from bandoler_gui.study.commands import Edit, Entry, Keep, Redo, SetPrior, Settle, Undo, Withdraw
from bandoler_gui.support.errors import BandolerError


@dataclass(frozen=True)
class Revision:
    """The statements, the prior and the answers after one command."""

    knowledge: Knowledge
    prior: Prior
    # The command that led here, in words.
    change: str = ""
    # The prompts that the expert has answered, or put off.
    settled: tuple[Settled, ...] = ()


@dataclass(frozen=True)
class UndoHistory:
    """The undo stack: every revision of the statements, and which one is in force."""

    revisions: tuple[Revision, ...]
    position: int

    @classmethod
    def starting(cls, knowledge: Knowledge, prior: Prior) -> "UndoHistory":
        """A history with nothing to undo."""
        return cls((Revision(_merged((), knowledge), prior),), 0)

    @property
    def revision(self) -> Revision:
        """The revision in force."""
        return self.revisions[self.position]

    @property
    def undo(self) -> str | None:
        """What undo would take back, in words."""
        return self.revision.change if self.position else None

    @property
    def redo(self) -> str | None:
        """What redo would repeat, in words."""
        return next((later.change for later in self.revisions[self.position + 1 :]), None)

    def after(self, command: Entry | Undo | Redo) -> tuple["UndoHistory", str]:
        """The history once the command is carried out, and the command in words."""
        if isinstance(command, Undo):
            if self.undo is None:
                raise BandolerError("There is nothing to undo.")
            return replace(self, position=self.position - 1), f"undo {self.undo}"
        position = self.position + 1
        if isinstance(command, Redo):
            if self.redo is None:
                raise BandolerError("There is nothing to redo.")
            return replace(self, position=position), self.redo
        revision = self._revised(command)
        return UndoHistory((*self.revisions[:position], revision), position), revision.change

    def _revised(self, command: Entry) -> Revision:
        revision = self.revision
        add: Knowledge
        match command:
            case SetPrior(chosen):
                return replace(revision, prior=chosen, change=f"use the {chosen.kind} prior")
            case Withdraw(statements):
                add, remove, change = (), statements, f"withdraw {_summary(statements)}"
            case Keep(statements):
                add = tuple(replace(statement, fact=True) for statement in statements)
                remove, change = statements, f"keep {_summary(statements)}"
            case Settle(answer):
                add, remove, change = answer.add, answer.remove, _answered(answer)
                if settles := answer.settles:
                    others = (each for each in revision.settled if each.topic != settles.topic)
                    revision = replace(revision, settled=(*others, settles))
            case Edit(add, remove):
                change = _summary(add) if add else f"remove {_summary(remove)}"
        revision = replace(revision, knowledge=_edited(revision.knowledge, add, remove))
        if revision != self.revision:
            if isinstance(command, Edit):
                settled = tuple(each for each in revision.settled if not _reopens(command, each))
                revision = replace(revision, settled=settled)
            return replace(revision, change=change)
        if isinstance(command, Settle):
            raise BandolerError("You have given that answer already.")
        raise BandolerError(
            f"You have said that already: {_summary(add)}." if add else "There is no statement."
        )


def _edited(knowledge: Knowledge, add: Knowledge, remove: Knowledge) -> Knowledge:
    for statement in remove:
        if statement not in knowledge:
            raise BandolerError(f"{_summary((statement,))} is not among the statements.")
    if len(add) == len(remove) == 1:
        # An amended statement keeps its place in the list.
        return _merged(tuple(add[0] if s == remove[0] else s for s in knowledge), add)
    restated = {meaning(statement) for statement in add}
    return _merged(tuple(s for s in knowledge if s not in remove or meaning(s) in restated), add)


def _reopens(edit: Edit, settled: Settled) -> bool:
    """Whether an edit may start a new dispute about a pair, which no earlier answer settles."""
    kind, *names = settled.topic
    if kind != "contradiction":
        return False
    takes_rows_back = any(isinstance(statement, Exclude) for statement in edit.remove)
    return takes_rows_back or any(_may_relate(s, names) for s in (*edit.add, *edit.remove))


def _may_relate(statement: Statement, names: list[str]) -> bool:
    terms = terms_in(statement)
    named = [name in terms for name in names]
    is_sweeping = isinstance(statement, NoCauses | NoEffects | OnlyParents)
    if is_sweeping or not all(isinstance(term, str) for term in terms):
        return any(named) or not any(isinstance(term, str) for term in terms)
    return all(named)


def _answered(answer: Answer) -> str:
    if statements := answer.remove or answer.add:
        return f"answer “{answer.label}” ({_summary(statements)})"
    names = answer.settles.topic[1:] if answer.settles else ()
    return f"answer “{answer.label}” ({', '.join(names)})"


def _merged(knowledge: Knowledge, added: Knowledge) -> Knowledge:
    """Each thing said once, with the modifiers and the note that it was last given."""
    merged: dict[object, Statement] = {}
    for statement in (*knowledge, *added):
        first = merged.get(key := meaning(statement), statement)
        note = statement.note or first.note
        merged[key] = replace(first, fact=statement.fact, enabled=statement.enabled, note=note)
    return tuple(merged.values())


def _summary(statements: Knowledge) -> str:
    if len(statements) == 1:
        return f"“{brief(statements[0])}”"
    return f"{len(statements)} statements"
