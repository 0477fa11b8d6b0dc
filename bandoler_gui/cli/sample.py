"""`bandoler sample`: draws a table from a network, a slice at a time."""

import sys
from pathlib import Path

import numpy as np

from bandoler_gui.data.writing import write_rows
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.network.sampling import sample

_SLICE = 50_000
_EXTENSIONS = (".csv", ".tsv", ".tab", ".txt")


def write_sample(network_file: Path, rows: int, seed: int, output: Path) -> None:
    to_standard_output = output == Path("-")
    if not (to_standard_output or output.name.lower().removesuffix(".gz").endswith(_EXTENSIONS)):
        raise BandolerError(f"{output}: the extension names no table format. Use .csv or .tsv.")
    network, random = read_network(network_file), np.random.default_rng(seed)
    blocks = (sample(network, min(_SLICE, rows - done), random) for done in range(0, rows, _SLICE))
    write_rows(sys.stdout.buffer if to_standard_output else output, network.variables, blocks)
