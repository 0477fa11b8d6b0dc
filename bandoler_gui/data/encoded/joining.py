"""Joins blocks end to end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, missing_of
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.support.arrays import Floats


def join_blocks(blocks: Sequence[Block], schema: Schema) -> Block:
    """The blocks' rows as one block. A column that came later is missing and masked before."""
    blocks = [_with_late_columns(block, schema) for block in blocks]
    if not blocks:
        return Block(np.empty((len(schema.columns), 0), np.uint8))
    if len(blocks) == 1:
        return blocks[0]
    has_missing = any(block.missing is not None for block in blocks)
    has_family_mask = any(block.family_mask is not None for block in blocks)
    row_ids = [block.row_ids for block in blocks if block.row_ids is not None]
    return Block(
        np.hstack([block.codes for block in blocks]),
        np.hstack([*map(missing_of, blocks)]) if has_missing else None,
        np.hstack([*map(family_mask_of, blocks)]) if has_family_mask else None,
        measurements={
            variable: np.hstack([_measurements_of(variable, block) for block in blocks])
            for variable in blocks[-1].measurements
        },
        row_ids=np.hstack(row_ids) if len(row_ids) == len(blocks) else None,
    )


def _measurements_of(variable: int, block: Block) -> Floats:
    numbers = block.measurements.get(variable)
    return np.full(len(block), np.nan) if numbers is None else numbers


def _with_late_columns(block: Block, schema: Schema) -> Block:
    late = schema.columns[len(block.codes) :]
    if not late:
        return block
    codes = np.array([[column.gap] for column in late], np.uint8).repeat(len(block), axis=1)
    everywhere = np.ones(codes.shape, np.bool_)
    return replace(
        block,
        codes=np.vstack([block.codes, codes]),
        missing=np.vstack([missing_of(block), everywhere]),
        family_mask=np.vstack([family_mask_of(block), everywhere]),
    )
