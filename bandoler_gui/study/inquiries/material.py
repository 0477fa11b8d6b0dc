"""A study's rows and numbers, as inquiries need them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, missing_of, row_ids_of
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.support.arrays import Flags, Ints
from bandoler_gui.support.errors import BandolerError, did_you_mean

if TYPE_CHECKING:
    from bandoler_gui.study.study import Study


def number_of(study: "Study", name: str) -> int:
    """The number by which the engine knows a variable of the network."""
    learning = study.bench.learning
    names, ignored = learning.numbered.names, learning.biases.data.ignored
    if name not in names:
        raise BandolerError(f'There is no variable "{name}".{did_you_mean(name, names)}')
    if (number := names.index(name)) in ignored:
        raise BandolerError(f'"{name}" is left out of the network by “{ignored[number][0]}”.')
    return number


def need_rows(study: "Study") -> None:
    if not study.bench.learning.counts.retained:
        raise BandolerError("No rows have been learned yet.")


def has_confidence(study: "Study") -> bool:
    """Until the arcs' confidence has been worked out, a snapshot gives them all 1."""
    return study.bench.dialogue.posterior is not None


def admitted_rows(study: "Study", names: Sequence[str]) -> Iterator[Block]:
    """The learned rows still in memory that the statements let in, with just these columns."""
    numbers = [number_of(study, name) for name in names]
    for block in study.bench.learning.admitted():
        study.pulse()
        yield block.columns(numbers)


def excluded_rows(study: "Study") -> dict[str, Ints]:
    """For each statement that excludes rows, the numbers of those in memory, from 1."""
    learning = study.bench.learning
    found: dict[str, list[Ints]] = {}
    for start, block in learning.row_buffer.kept(learning.schema):
        for rule in learning.biases.data.excluded:
            hit = rule.applies(block.columns(learning.columns), start)
            found.setdefault(rule.sources[0], []).append(row_ids_of(block)[hit] + 1)
    return {text: np.unique(np.concatenate(parts)) for text, parts in found.items()}


def unknown_cells(block: Block, schema: Schema) -> Flags:
    """The gaps that say nothing: all but those that are kept as a state of their own."""
    is_state = np.array([column.gap is not None for column in schema.columns])
    return np.asarray(missing_of(block) & (~is_state[:, None] | family_mask_of(block)))


def part_of(schema: Schema, names: Sequence[str]) -> Schema:
    columns = dict(zip(schema.names, schema.columns, strict=True))
    return Schema(tuple(columns[name] for name in names))
