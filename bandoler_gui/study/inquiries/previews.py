"""What a command would change, and the networks that come nearest to the shown one."""

from dataclasses import dataclass

from bandoler_gui.dialogue.prompts import Alternative
from bandoler_gui.study.commands import Command
from bandoler_gui.study.snapshot import Preview
from bandoler_gui.study.study_view import StudyView


@dataclass(frozen=True)
class PreviewOf:
    """The inquiry for what a command would change."""

    command: Command

    def __call__(self, study: StudyView) -> Preview:
        return study.preview(self.command)


@dataclass(frozen=True)
class RunnersUp:
    """The inquiry for the networks that come nearest in score."""

    def __call__(self, study: StudyView) -> tuple[Alternative, ...]:
        return study.runners_up()
