"""A study's record of the past, under its variables' new names: timeline, prompts and evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.dialogue.prompts import Answer, NamedArc, Prompt, StatementCheck
from bandoler_gui.knowledge.following import renamed
from bandoler_gui.knowledge.statements import Knowledge, Statement
from bandoler_gui.study.snapshot import Mark, Moment
from bandoler_gui.study.text_renaming import TextRenaming


def renamed_topic(topic: tuple[str, ...], names: Mapping[str, str]) -> tuple[str, ...]:
    """A prompt's topic under new names, as `Prompt.topic` would make it."""
    kind, *variables = topic
    when = [variables.pop()] if kind == "change" else []
    variables = [names.get(name, name) for name in variables]
    return (kind, *(variables if kind == "disagreement" else sorted(variables)), *when)


class Renaming:
    """The new names of variables, and the statements that have followed them."""

    def __init__(
        self,
        renames: Iterable[tuple[str, str]],
        statements: Mapping[Statement, Statement] | None,
        before: Schema,
    ) -> None:
        """`statements` has what each became, or is None if some were also made or withdrawn."""
        # Each rename swaps two names, so that a deleted variable's past is never taken for
        # another's, and the same renames backwards undo it.
        self._names: dict[str, str] = {}
        for old, new in renames:
            swap, names = {old: new, new: old}, {old: old, new: new} | self._names
            self._names = {first: swap.get(now, now) for first, now in names.items()}
        self._statements, self._text = statements or {}, TextRenaming(self._names, before)
        # Whether the statements say just what they did.
        self.explains_all = statements is not None

    def name(self, name: str) -> str:
        return self._names.get(name, name)

    def statement(self, statement: Statement) -> Statement:
        return self._statements.get(statement) or renamed(statement, self._names)

    def moment(self, moment: Moment) -> Moment:
        return replace(moment, gained=self._arcs(moment.gained), lost=self._arcs(moment.lost))

    def mark(self, mark: Mark) -> Mark:
        """Only the statements that it quotes change, so that a rename still says what it did."""
        name = mark.text.removesuffix(" changes")
        if mark.kind == "prompt" and name != mark.text:
            return replace(mark, text=f"{self.name(name)} changes")
        return replace(mark, text=self._text.in_statements(mark.text))

    def check(self, check: StatementCheck) -> StatementCheck:
        verdicts = tuple(
            replace(each, first=self.name(each.first), second=self.name(each.second))
            for each in check.verdicts
        )
        return replace(check, remark=self._text(check.remark), verdicts=verdicts)

    def prompt(self, prompt: Prompt) -> Prompt:
        seen = prompt.frequencies
        return replace(
            prompt,
            statements=self._knowledge(prompt.statements),
            variables=tuple(map(self.name, prompt.variables)),
            message=self._text.explained(prompt.message),
            details=self._text(prompt.details),
            frequencies=replace(seen, given=self.name(seen.given), outcome=self.name(seen.outcome)),
            answers=tuple(map(self._answer, prompt.answers)),
            premises=self._knowledge(prompt.premises),
        )

    def _answer(self, answer: Answer) -> Answer:
        settles = answer.settles
        return replace(
            answer,
            label=self._text(answer.label),
            explanation=self._text(answer.explanation),
            add=tuple(replace(s, note=self._text(s.note)) for s in self._knowledge(answer.add)),
            remove=self._knowledge(answer.remove),
            settles=settles and replace(settles, topic=renamed_topic(settles.topic, self._names)),
            warning=self._text(answer.warning),
            add_arcs=self._arcs(answer.add_arcs),
            delete_arcs=self._arcs(answer.delete_arcs),
            worths=tuple((self.name(name), rows) for name, rows in answer.worths),
            topic=answer.topic and renamed_topic(answer.topic, self._names),
        )

    def _knowledge(self, knowledge: Knowledge) -> Knowledge:
        return tuple(map(self.statement, knowledge))

    def _arcs(self, arcs: Iterable[NamedArc]) -> tuple[NamedArc, ...]:
        return tuple(sorted((self.name(parent), self.name(child)) for parent, child in arcs))
