"""The learned rows that the network finds least likely, each with the cell most to blame."""

from dataclasses import dataclass

import numpy as np

from bandoler_gui.data.encoded.block import (
    Block,
    family_mask_of,
    join_blocks,
    missing_of,
    row_ids_of,
)
from bandoler_gui.network.inference.prediction import predict
from bandoler_gui.network.network import Network
from bandoler_gui.study.inquiries.rows import Row, rows_of
from bandoler_gui.study.inquiries.words import percent
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Surprise:
    """An outlying row, with the cell that is most to blame."""

    # Its cells go by `Surprises.columns`.
    row: Row
    # Minus the log of the row's probability. Cells missing or set by intervention add nothing.
    nats: float
    # The cell that is least likely given the rest of the row, and its likeliest state.
    variable: str
    state: str
    probability: float
    expected: str
    sentence: str


@dataclass(frozen=True)
class Surprises:
    """The most outlying rows, least likely first."""

    columns: tuple[str, ...]
    rows: tuple[Surprise, ...]
    # The mean of `nats` over all the learned rows.
    usual_nats: float


@dataclass(frozen=True)
class SurprisingRows:
    """The inquiry for the learned rows that the network finds least likely."""

    count: int = 20

    def __call__(self, study: StudyView) -> Surprises:
        network, schema = study.snapshot().network, study.schema
        best, total, rows = [], 0.0, 0
        for block in study.model.admitted(network.names):
            nats = _nats(network, block)
            total, rows = total + float(nats.sum()), rows + len(block)
            best.append(block.picked(self._rarest(nats, block)))
        block = join_blocks(best, schema.part(network.names))
        block = block.picked(self._rarest(_nats(network, block), block))
        if not len(block):
            return Surprises(schema.names, (), total / max(rows, 1))
        table = study.table()
        whole = table.block.picked(np.searchsorted(row_ids_of(table.block), row_ids_of(block)))
        found = _blamed(study, network, block, rows_of(study, whole, table.schema))
        return Surprises(table.schema.names, found, total / rows)

    def _rarest(self, nats: Floats, block: Block) -> Ints:
        return np.lexsort((row_ids_of(block), -nats))[: max(self.count, 0)]


def _nats(network: Network, block: Block) -> Floats:
    nats, is_observed = np.zeros(len(block)), ~(missing_of(block) | family_mask_of(block))
    for (child, parents), table in zip(network.dag.families, network.tables, strict=True):
        cells = tuple(block.codes[v] for v in (*parents, child))
        nats -= is_observed[child] * np.log(table)[cells]
    return nats


def _blamed(
    study: StudyView, network: Network, block: Block, rows: tuple[Row, ...]
) -> tuple[Surprise, ...]:
    codes, was_set = block.codes, family_mask_of(block)
    # An imputed value counts as known, as it does in learning.
    unknown = np.zeros_like(was_set)
    given_rest = [
        predict(network, variable, codes, unknown, was_set, study.pulse).probabilities
        for variable in range(len(codes))
    ]
    every = np.arange(len(block))
    # Against the likeliest state, or a variable with many states would always take the blame.
    odds = np.array(
        [p[every, own] / p.max(axis=1) for p, own in zip(given_rest, codes, strict=True)]
    )
    odds[missing_of(block) | was_set] = np.inf
    found = []
    for at, (row, nats) in enumerate(zip(rows, _nats(network, block).tolist(), strict=True)):
        culprit = int(odds[:, at].argmin())
        name, states = network.names[culprit], network.variables[culprit].states
        chances, own = given_rest[culprit][at], codes[culprit, at]
        state, chance, expected = states[own], float(chances[own]), states[chances.argmax()]
        sentence = (
            f"{name} is {state}, which has a chance of {percent(chance)} given the rest of the "
            f"row; {expected} has {percent(chances.max())}."
        )
        if not odds[culprit, at] < 1:
            sentence = "The row is rare as a whole, but no single cell is out of place."
        found.append(Surprise(row, nats, name, state, chance, expected, sentence))
    return tuple(found)
