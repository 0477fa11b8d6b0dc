"""The online loop as a value, from which it can be resumed."""

from dataclasses import dataclass

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.dialogue.dialogue import DialogueState
from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.study.online.statistics import SavedStatistics
from bandoler_gui.study.online.structure import SavedStructure
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark, Moment
from bandoler_gui.study.undo_history import UndoHistory


@dataclass(frozen=True, eq=False)
class SavedLoop:
    """All of the online loop that a user can see, as a project saves it."""

    settings: Settings
    undo_history: UndoHistory
    statistics: SavedStatistics
    structure: SavedStructure
    # The rows in the "not yet" buffer.
    waiting: Block
    # None if a version 1 file has lost it, so that the statements must be checked afresh.
    dialogue: DialogueState | None
    history: tuple[Moment, ...]
    marks: tuple[Mark, ...]
    chunks: int
    round: int
    finished: bool
    disagreements: tuple[Prompt, ...] = ()
