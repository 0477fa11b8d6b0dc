"""Predicts a column for the rows of a new table, which is read as the study's own was."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bandoler_gui.data.encoded.block import Block, join_blocks
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.network.network import Network
from bandoler_gui.study.inquiries.accuracy import Accuracy, accuracy_of
from bandoler_gui.study.inquiries.forecasting import NO_TRUTH, Forecast, forecast
from bandoler_gui.study.inquiries.saving import check_table_name, write_table
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed

if TYPE_CHECKING:
    from bandoler_gui.data.cells.cells import Cells


@dataclass(frozen=True, eq=False)
class Predictions:
    """The predicted probabilities of a column, for the rows of a new table."""

    target: str
    states: tuple[str, ...]
    # Indexed [row, state], in the order of the table. All zero if the network rules the row out.
    probabilities: Floats
    # If the table has the column already, how the predictions compare with it.
    accuracy: Accuracy | None
    sentence: str
    notes: tuple[str, ...]

    def likeliest(self, row: int) -> str | None:
        chances = self.probabilities[row]
        return self.states[chances.argmax()] if chances.any() else None


@dataclass(frozen=True)
class Predict:
    """The inquiry that predicts a column for the rows of new tables."""

    target: str
    tables: tuple[Path, ...]
    # Gets the table's own columns, the likeliest state, and each state's probability.
    output: Path | None = None
    # Overrules the study's options and the guesses.
    importing: ImportOptions = field(default_factory=ImportOptions)

    def __call__(self, study: StudyView) -> Predictions:
        study.model.need_rows()
        return self.without_rows(study.snapshot(), study.pulse)

    def without_rows(
        self, snapshot: Snapshot, pulse: Callable[[], None] = lambda: None
    ) -> Predictions:
        """The predictions of a snapshot's network, which may be a network file's."""
        network = snapshot.network
        network.index(self.target)
        if self.output is not None:
            check_table_name(self.output, self.tables)
        title, raw, block, schema, notes = self._read(snapshot, pulse)
        found = forecast(network, self.target, block, schema, pulse)
        possible = found.probabilities.any(axis=1)
        notes += _new_states(network, block, schema)
        if ruled_out := int((~possible).sum()):
            notes.append(
                f"No prediction for {counted(ruled_out, 'row')} that the network rules out."
            )
        if found.sampled:
            notes.append(f"For {counted(found.sampled, 'row')}, the chances were sampled.")
        accuracy = None
        if (has_truth := possible & (found.truth != NO_TRUTH)).any():
            chances, truth = found.probabilities[has_truth], found.truth[has_truth]
            accuracy = accuracy_of(found.target, chances, truth, f"In {title}")
        if self.output is not None:
            write_table(self.output, dict(_columns(raw, found)))
        sentence = f"Predicted {self.target} for {counted(int(possible.sum()), 'row')} of {title}."
        return Predictions(
            self.target, found.target.states, found.probabilities, accuracy, sentence, (*notes,)
        )

    def _read(
        self, snapshot: Snapshot, poll_cancel: Callable[[], None]
    ) -> "tuple[str, Cells, Block, Schema, list[str]]":
        # Imported late, since the parser takes a while to load.
        from bandoler_gui.data.cells.cells import Cells
        from bandoler_gui.data.columns.cell_options import apply_cell_options
        from bandoler_gui.data.columns.encoder import Encoder
        from bandoler_gui.data.readers.source import Source
        from bandoler_gui.data.readers.source_reader import SourceReader

        options, names = self._options(snapshot.settings.importing), snapshot.network.names
        reader = SourceReader(
            [Source(path) for path in self.tables], options, snapshot.schema.header
        )
        parts = []
        for part in reader.raw_batches():
            poll_cancel()
            parts += [part] if len(part) else []
        raw = Cells.joined(parts)
        cells = apply_cell_options(raw, options)
        if not (set(names) - {self.target}) & cells.columns.keys() and len(names) > 1:
            raise BandolerError(f"{reader.title} has none of the columns {listed(names)}.")
        # No row is dropped for a missing value, and none becomes a new state.
        schema = snapshot.schema.part(names)
        columns = tuple(replace(column, filled=column.gap is None) for column in schema.columns)
        encoder = Encoder(reader.title, options, replace(schema, columns=columns))
        runs = encoder.encode(cells)
        block = join_blocks([run.block for run in runs], encoder.schema)
        notes = [note for run in runs for note in run.notes if " lacks " not in note]
        if lacking := [name for name in names if name not in (*cells.columns, self.target)]:
            notes.append(f"{reader.title} lacks {listed(lacking)}, which count as unknown.")
        return reader.title, raw, block, encoder.schema, notes

    def _options(self, learned: ImportOptions) -> ImportOptions:
        """This inquiry's options, with the study's for what cells mean. The layout is guessed."""
        own = self.importing
        missing = learned.missing if own.missing is None else own.missing
        return replace(own, missing=missing, columns={**learned.columns, **own.columns})


def _new_states(network: Network, block: Block, schema: Schema) -> Iterator[str]:
    for known, read, codes in zip(network.variables, schema.variables, block.codes, strict=True):
        if fresh := [f'"{state}"' for state in read.states[len(known.states) :]]:
            rows = counted(int((codes >= len(known.states)).sum()), "row")
            yield f"The network knows no {known.name} of {listed(fresh, 'or')}: unknown in {rows}."


def _columns(raw: "Cells", found: Forecast) -> Iterator[tuple[str, tuple[list[str], Ints]]]:
    def fresh(name: str) -> str:
        return fresh(f"{name} (new)") if name in raw.columns else name

    for name, column in raw.columns.items():
        yield name, (column.texts.to_pylist(), column.indices.astype(np.int64))
    name, states, possible = found.target.name, found.target.states, found.probabilities.any(axis=1)
    likeliest = np.where(possible, found.probabilities.argmax(axis=1), len(states))
    yield fresh(f"Predicted {name}"), ([*states, ""], likeliest)
    for state, chances in zip(states, found.probabilities.T, strict=True):
        values, places = np.unique(chances, return_inverse=True)
        texts = [*(f"{value:.6g}" for value in values.tolist()), ""]
        yield fresh(f"P({name} = {state})"), (texts, np.where(possible, places, len(values)))
