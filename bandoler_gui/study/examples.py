"""The built-in examples: synthetic rows, from invented worlds."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.options import ColumnOptions, ImportOptions
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.diabetes_clinic import patients
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import write_atomically
from bandoler_gui.support.resources import resource_path

# The cells of each column, by its name.
_Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Example(ABC):
    """A built-in example: an invented world, and some statements about it."""

    title: str
    summary: str
    knowledge_file: str
    settings: Settings = field(default_factory=Settings, kw_only=True)

    def knowledge(self) -> Knowledge:
        return read_knowledge(resource_path("examples", self.knowledge_file))

    def written_to(self, folder: Path) -> tuple[Path, Settings]:
        """Write its rows as a table, and return that with the settings to open it under."""
        columns, importing = self._columns()
        _write(path := folder / f"{self.title}.csv", _as_csv(columns))
        return path, replace(self.settings, importing=importing)

    @abstractmethod
    def _columns(self) -> tuple[_Columns, ImportOptions]:
        """Its cells, and how they are to be read."""


@dataclass(frozen=True)
class SampledExample(Example):
    """An example whose rows are sampled from networks of tables."""

    # The networks that rule its world one after another, each with its number of rows.
    eras: tuple[tuple[str, int], ...]

    def table(self) -> Table:
        random = np.random.default_rng(0)
        networks = [(read_network(resource_path("examples", n)), rows) for n, rows in self.eras]
        codes = np.hstack([sample(network, rows, random) for network, rows in networks])
        return Table.from_codes(networks[0][0].variables, codes, title=self.title)

    def _columns(self) -> tuple[_Columns, ImportOptions]:
        table = self.table()
        variables = table.schema.variables
        pairs = zip(variables, table.block.codes, strict=True)
        cells = {v.name: np.array(v.states)[codes].tolist() for v, codes in pairs}
        orders = {v.name: ColumnOptions(order=v.states) for v in variables}
        return cells, ImportOptions(columns=orders)


@dataclass(frozen=True)
class MeasuredExample(Example):
    """An example with measured numbers. It is read by guesses alone, as a user's table is."""

    generate: Callable[[], _Columns]

    def _columns(self) -> tuple[_Columns, ImportOptions]:
        return self.generate(), ImportOptions()


@dataclass(frozen=True)
class ModelExample:
    """An example of refinement: a model with some faults, and a table of its world."""

    title: str
    summary: str
    model_file: str
    generate: Callable[[], _Columns]

    def written_to(self, folder: Path) -> tuple[Path, Path]:
        """Write its model and its table, and return their paths."""
        source = resource_path("examples", self.model_file)
        _write(model := folder / f"{self.title}{source.suffix}", source.read_bytes())
        _write(table := folder / f"{self.title} rows.csv", _as_csv(self.generate()))
        return model, table


def _as_csv(columns: _Columns) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BandolerError(f"{path.parent} cannot be written: {error.strerror}.") from None
    write_atomically(path, content)


def _clinic_records(rows: int = 700) -> _Columns:
    """The chest clinic's patients as a clerk would list them: ages in years, and no exercise."""
    random = np.random.default_rng(0)
    world = read_network(resource_path("examples", "clinic.bif"))
    codes = dict(zip(world.names, sample(world, rows, random), strict=True))
    bounds, bands = np.array([18, 40, 65, 90]), codes["Age"]
    ages = random.integers(bounds[bands], bounds[bands + 1])
    columns = {"Patient": [f"P{n + 1:03}" for n in range(rows)], "Age (years)": [*map(str, ages)]}
    for variable in world.variables:
        if variable.name not in ("Age", "Exercise"):
            cells = np.array(variable.states)[codes[variable.name]].tolist()
            columns[variable.name.replace("_", " ")] = cells
    return columns


CLINIC = SampledExample(
    "Chest clinic (synthetic)",
    "12 variables. One of the statements is wrong: see how the data point it out.",
    "clinic.knowledge",
    (("clinic.bif", 6000),),
)
DIABETES = MeasuredExample(
    "Diabetes clinic (synthetic)",
    "400 patients, with measured numbers and a few blanks. Click an arc to see its curve.",
    "diabetes.knowledge",
    patients,
)
RIVER = SampledExample(
    "River health (synthetic)",
    "30 variables in four tiers, from land use to fish. Try searching and focusing.",
    "river.knowledge",
    (("river.bif", 12_000),),
)
BOTTLING = SampledExample(
    "Bottling line (synthetic)",
    "10 variables, played in order. Midway the line is rebuilt: see the change being noticed.",
    "bottling.knowledge",
    (("bottling-before.bif", 5000), ("bottling-after.bif", 7000)),
    settings=Settings(in_order=True),
)
EXAMPLES = (CLINIC, DIABETES, RIVER, BOTTLING)
CLINIC_MODEL = ModelExample(
    "Model of a clinic (synthetic)",
    "An example. The model has three faults: see how 700 rows point them out.",
    "clinic-model.bif",
    _clinic_records,
)
