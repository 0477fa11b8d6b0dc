"""How far a file has been read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileProgress:
    """How far a feed has come in one of its files."""

    bytes_read: int
    # The rows from the top that are handed out, skipped or dropped. A table counts all of them.
    rows: int
    # Whether no row was left to come.
    whole: bool
