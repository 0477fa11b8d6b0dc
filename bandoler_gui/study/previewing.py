"""What a command would change, found by trying it on a twin of the study."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bandoler_gui.dialogue.verdict import Alternative, NamedArc
from bandoler_gui.study.commands import Command

if TYPE_CHECKING:
    from bandoler_gui.study.study import Study


@dataclass(frozen=True)
class Preview:
    would_add: tuple[NamedArc, ...]
    would_remove: tuple[NamedArc, ...]
    # How many more of the rows so far would be left out.
    rows_set_aside: int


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
