"""What the rows have changed in a model, and whether it predicts the better for that."""

from dataclasses import dataclass

from bandoler_gui.dialogue.prompts import NamedArc


@dataclass(frozen=True)
class TableChange:
    """The probability of a table that has moved most tellingly."""

    variable: str
    state: str
    # The case that it speaks of, as (variable, state).
    given: tuple[tuple[str, str], ...]
    old: float
    refined: float
    # How far the whole table has moved, in nats a row.
    divergence: float
    sentence: str


@dataclass(frozen=True)
class HeldOut:
    """How the old and the refined model predict rows that the refinement had not seen."""

    rows: int
    # Log-losses, in nats a row. Lower is better.
    old: float
    refined: float
    # The 95% interval of `old - refined`.
    low: float
    high: float
    # The rows that either model calls impossible, which the losses leave out.
    impossible_for_old: int
    impossible_for_refined: int
    sentence: str


@dataclass(frozen=True)
class Refinement:
    """The summary of a refinement."""

    rows: int
    added: tuple[NamedArc, ...]
    removed: tuple[NamedArc, ...]
    # The tables that have moved noticeably, the furthest first.
    tables: tuple[TableChange, ...]
    # None while the rows are too few to hold any out.
    held_out: HeldOut | None
    # What changed and how the two predict, in a few plain sentences.
    message: str
    notes: tuple[str, ...] = ()
