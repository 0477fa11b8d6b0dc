"""The contract between a source of rows and the study that learns from it."""

from collections.abc import Callable
from typing import Protocol

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.readers.source import FileProgress
from bandoler_gui.support.arrays import Flags


class Feed(Protocol):
    """A source of encoded rows, handed out once each in the order in which they are learned."""

    @property
    def title(self) -> str:
        """What to call the source, such as its file's name."""

    @property
    def schema(self) -> Schema:
        """The columns of the block last taken. It is a new object only when it has changed."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was guessed or changed in reading. They only append."""

    @property
    def choices(self) -> ImportOptions:
        """The import options with every guess so far made explicit, to be saved and reused."""

    @property
    def total_rows(self) -> int | None:
        """How many rows there will have been at the end, if that is known."""

    @property
    def progress(self) -> tuple[FileProgress, ...]:
        """How far each file has been read, in order. Rows from memory have no files."""

    @property
    def exhausted(self) -> bool:
        """Whether `take` has handed out the last row, or has found a live source ended."""

    def take(self, rows: int) -> Block:
        """The next `rows` rows; fewer at the end, or if a live source has no more just now.

        Raises `BandolerError` at a broken row, once the rows before it have been handed out.
        """

    def peek(self, rows: int) -> tuple[Block, Schema]:
        """Up to `rows` of the rows to come, which are still to be taken, and their schema."""

    def bring_forward(self, select: Callable[[Block], Flags]) -> None:
        """Hand out the selected rows before the others, where a source allows it."""

    def close(self) -> None:
        """Release any open file."""
