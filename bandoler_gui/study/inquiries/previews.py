"""What a command would change, and the networks that come nearest to the shown one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bandoler_gui.dialogue.prompts import Alternative
from bandoler_gui.study.commands import Command
from bandoler_gui.study.snapshot import Preview

if TYPE_CHECKING:
    from bandoler_gui.study.study import Study


@dataclass(frozen=True)
class PreviewOf:
    """An inquiry for `Ask`."""

    command: Command

    def __call__(self, study: "Study") -> Preview:
        return study.preview(self.command)


@dataclass(frozen=True)
class RunnersUp:
    """An inquiry for `Ask`."""

    def __call__(self, study: "Study") -> tuple[Alternative, ...]:
        return study.runners_up()
