"""The built-in examples: synthetic rows, sampled from invented networks."""

import csv
import io
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.options import ColumnOptions, ImportOptions
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import write_atomically
from bandoler_gui.support.resources import resource_path


@dataclass(frozen=True)
class Example:
    """A built-in example: an invented world, and some statements about it."""

    title: str
    summary: str
    # The networks that rule its world one after another, each with its number of rows.
    eras: tuple[tuple[str, int], ...]
    knowledge_file: str
    settings: Settings = field(default_factory=Settings)

    def table(self) -> Table:
        random = np.random.default_rng(0)
        networks = [(read_network(resource_path("examples", n)), rows) for n, rows in self.eras]
        codes = np.hstack([sample(network, rows, random) for network, rows in networks])
        return Table.from_codes(networks[0][0].variables, codes, title=self.title)

    def knowledge(self) -> Knowledge:
        return read_knowledge(resource_path("examples", self.knowledge_file))

    def written_to(self, folder: Path) -> tuple[Path, Settings]:
        """Write its rows as a table, and return that with the settings to open it under."""
        table, text, path = self.table(), io.StringIO(), folder / f"{self.title}.csv"
        variables = table.schema.variables
        cells = (
            np.array(v.states)[codes] for v, codes in zip(variables, table.block.codes, strict=True)
        )
        csv.writer(text).writerows(
            [table.schema.names, *zip(*(c.tolist() for c in cells), strict=True)]
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BandolerError(f"{folder} cannot be written: {error.strerror}.") from None
        write_atomically(path, text.getvalue().encode())
        importing = ImportOptions(
            columns={v.name: ColumnOptions(order=v.states) for v in variables}
        )
        return path, replace(self.settings, importing=importing)


CLINIC = Example(
    "Chest clinic (synthetic)",
    "12 variables. One of the statements is wrong: see how the data point it out.",
    (("clinic.bif", 6000),),
    "clinic.knowledge",
)
RIVER = Example(
    "River health (synthetic)",
    "30 variables in four tiers, from land use to fish. Try searching and focusing.",
    (("river.bif", 12_000),),
    "river.knowledge",
)
BOTTLING = Example(
    "Bottling line (synthetic)",
    "10 variables, played in order. Midway the line is rebuilt: see the change being noticed.",
    (("bottling-before.bif", 5000), ("bottling-after.bif", 7000)),
    "bottling.knowledge",
    Settings(in_order=True),
)
EXAMPLES = (CLINIC, RIVER, BOTTLING)
