"""Joins blocks end to end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.support.arrays import Flags, Floats


def joined_blocks(blocks: Sequence[Block], schema: Schema) -> Block:
    """One block under `schema`. Columns that came after a block are uncounted gaps in it."""
    blocks = [_widened(block, schema) for block in blocks]
    if not blocks:
        return Block(np.empty((len(schema.columns), 0), np.uint8))
    if len(blocks) == 1:
        return blocks[0]
    row_ids = [block.row_ids for block in blocks if block.row_ids is not None]
    return Block(
        np.hstack([block.codes for block in blocks]),
        _joined_masks([block.missing for block in blocks], blocks),
        _joined_masks([block.family_mask for block in blocks], blocks),
        measurements={
            variable: np.hstack([_measured(variable, block) for block in blocks])
            for variable in blocks[-1].measurements
        },
        row_ids=np.hstack(row_ids) if len(row_ids) == len(blocks) else None,
    )


def _measured(variable: int, block: Block) -> Floats:
    numbers = block.measurements.get(variable)
    return np.full(len(block), np.nan) if numbers is None else numbers


def _widened(block: Block, schema: Schema) -> Block:
    late = schema.columns[len(block.codes) :]
    if not late:
        return block
    codes = np.array([[column.gap] for column in late], np.uint8).repeat(len(block), axis=1)
    everywhere = np.ones(codes.shape, np.bool_)
    return replace(
        block,
        codes=np.vstack([block.codes, codes]),
        missing=np.vstack([_spelled_out(block.missing, block), everywhere]),
        family_mask=np.vstack([_spelled_out(block.family_mask, block), everywhere]),
    )


def _joined_masks(masks: Sequence[Flags | None], blocks: Sequence[Block]) -> Flags | None:
    if all(mask is None for mask in masks):
        return None
    return np.hstack([_spelled_out(mask, block) for mask, block in zip(masks, blocks, strict=True)])


def _spelled_out(mask: Flags | None, block: Block) -> Flags:
    return np.zeros(block.codes.shape, np.bool_) if mask is None else mask
