"""Encoded rows as named arrays, and back with every check that the kernels rely on."""

import numpy as np

from bandoler_gui.data.block import Block
from bandoler_gui.data.schema import Schema
from bandoler_gui.formats.archive import Arrays


def block_to_arrays(block: Block, folder: str) -> Arrays:
    parts = {
        "codes": block.codes,
        "gaps": block.gaps,
        "uncounted": block.uncounted,
        "places": block.places,
        **{f"measurements/{column}": numbers for column, numbers in block.measurements.items()},
    }
    present = {f"{folder}/{name}": array for name, array in parts.items() if array is not None}
    # The list of parts keeps one whose name was damaged from passing for one that was not there.
    return {**present, f"{folder}/parts": np.array(list(present))}


def block_from_arrays(arrays: Arrays, folder: str, schema: Schema) -> Block:
    """Raises `KeyError` or `ValueError` if they are not rows of this schema."""
    parts = {
        str(name).removeprefix(f"{folder}/"): arrays[name] for name in arrays[f"{folder}/parts"]
    }
    codes, sizes = parts["codes"], np.array([len(v.states) for v in schema.variables])
    shape = (len(sizes), codes.shape[-1])
    expected = {
        "codes": (np.uint8, shape),
        "gaps": (np.bool_, shape),
        "uncounted": (np.bool_, shape),
    }
    for name, array in parts.items():
        kind, wanted = expected.get(name, (np.int64 if name == "places" else np.float64, shape[1:]))
        if array.dtype != kind or array.shape != wanted:
            raise ValueError(f"{folder}/{name} has the wrong type or shape")
    if (codes.max(axis=1, initial=0) >= sizes).any():
        raise ValueError("a row has a state that its column lacks")
    measured = {
        int(name.removeprefix("measurements/")): numbers
        for name, numbers in parts.items()
        if name.startswith("measurements/")
    }
    return Block(
        codes, parts.get("gaps"), parts.get("uncounted"), 1.0, measured, parts.get("places")
    )
