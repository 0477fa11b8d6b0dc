"""A column's probabilities for encoded rows, over the states that can be recorded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, missing_of
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.prediction import predict
from bandoler_gui.network.inference.ridge import Ridge
from bandoler_gui.network.inference.value_model import over_values, terms_of
from bandoler_gui.network.inference.value_prediction import Grid, predict_values
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Flags, Floats, Ints
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted

NO_TRUTH = -1
# The level of a predicted number's interval.
LEVEL = 0.95
_ROWS_AT_ONCE = 10_000
# A row's sampled answer is rough if its cases are worth fewer independent ones than this.
_FEW_CASES = 20


@dataclass(frozen=True, eq=False)
class Forecast:
    """The predicted probabilities of one variable in some rows, beside its recorded states."""

    # Without the state that stands for a missing value.
    target: Variable
    # Indexed [row, state], and all zero for a row that the network rules out.
    probabilities: Floats
    # Each row's recorded state, or NO_TRUTH.
    truth: Ints
    # For each row, how many independent cases its answer is worth. An exact one has infinity.
    effective_sizes: Floats
    # For a number: each row's median and the two ends of its interval, and what was measured.
    values: Floats | None = None
    measured: Floats | None = None


@dataclass(frozen=True)
class Blend:
    """A ridge regression, and its share in a mixture with the network's predictions."""

    ridge: Ridge
    share: float


def blend_note(which: str, share: float) -> str:
    """The note that says how far predictions go beyond the network."""
    return (
        f"The {which} predictions go beyond the network: a ridge regression on the other columns, "
        f"which keeps links too weak for an arc, has a share of {share:.0%} in them."
    )


def sampling_notes(found: Forecast) -> Iterator[str]:
    """The notes on rows whose answers were sampled."""
    worth = found.effective_sizes
    if sampled := int(np.isfinite(worth).sum()):
        yield f"For {counted(sampled, 'row')} with gaps, the chances were sampled."
    if rough := int((worth < _FEW_CASES).sum()):
        yield f"For {rough:,} of those, few sampled cases fit the row, so the chances are rough."


def joined(parts: Sequence[Forecast]) -> Forecast:
    """The forecasts' rows as one forecast."""

    def whole(field: str) -> np.ndarray:
        return np.concatenate([getattr(part, field) for part in parts])

    numbers = () if parts[0].values is None else (whole("values"), whole("measured"))
    return Forecast(
        parts[0].target, whole("probabilities"), whole("truth"), whole("effective_sizes"), *numbers
    )


def forecast(
    network: Network,
    name: str,
    block: Block,
    schema: Schema,
    poll_cancel: Callable[[], None],
    blend: Blend | None = None,
) -> Forecast:
    """Predict a variable in rows that have the network's columns. A new state is unknown."""
    if len(block) > _ROWS_AT_ONCE:
        parts = (block.rows(at, at + _ROWS_AT_ONCE) for at in range(0, len(block), _ROWS_AT_ONCE))
        return joined([forecast(network, name, p, schema, poll_cancel, blend) for p in parts])
    target = network.index(name)
    variable, gap = network.variables[target], schema.columns[target].gap
    real = [state for state in range(len(variable.states)) if state != gap]
    if not real:
        raise BandolerError(f'"{name}" has nothing but gaps, so there is nothing to predict.')
    findings, terms = findings_of(network, block, schema), terms_of(network, target)
    masses, effective_sizes = posterior(network, target, findings, schema, poll_cancel)
    grid, numbers = Grid.of(network, target), np.full(256, NO_TRUTH)
    if blend is not None:
        masses += blend.share * (blend.ridge.masses(findings, grid, masses) - masses)
    chances = grid.by_state(masses, terms.states)[:, real]
    totals = chances.sum(axis=1, keepdims=True)
    numbers[real] = range(len(real))
    has_truth = ~(missing_of(block)[target] | findings.was_set[target])
    values = measured = None
    if terms.is_number and terms.scale is not None:
        shares = (0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2)
        scores = np.column_stack([grid.quantiles(masses, share) for share in shares])
        if terms.is_tied:
            from scipy.special import ndtr

            # A number that many rows share, such as zero, stands for the whole run of its ranks.
            scores = terms.scale.at_ranks(ndtr(scores))
        values = terms.scale.inverse(scores)
        measured = np.where(has_truth, block.measurements.get(target, np.nan), np.nan)
    return Forecast(
        Variable(name, tuple(variable.states[state] for state in real)),
        chances / (totals + (totals == 0)),
        np.where(has_truth, numbers[block.codes[target]], NO_TRUTH),
        effective_sizes,
        values,
        measured,
    )


def findings_of(network: Network, block: Block, schema: Schema) -> Findings:
    """What encoded rows say of the network's variables."""
    # A missing value is evidence only where it is kept as a state of its own.
    is_state = np.array([[column.gap is not None] for column in schema.columns])
    unknown = missing_of(block) & (~is_state | family_mask_of(block))
    unknown |= block.codes >= np.c_[list(network.sizes)]
    terms = [terms_of(network, variable) for variable in range(len(network.variables))]
    return Findings.of_rows(terms, block.codes, block.measurements, unknown, was_set(block))


def was_set(block: Block) -> Flags:
    """Which cells were set by intervention."""
    return family_mask_of(block) & ~missing_of(block)


def posterior(
    network: Network, target: int, rows: Findings, schema: Schema, poll_cancel: Callable[[], None]
) -> tuple[Floats, Floats]:
    """The target's distribution over its grid, but for a gap's state; and each row's worth.

    A row on which no regression bears is answered from the tables, which sum its gaps out exactly.
    """
    model, grid = over_values(network), Grid.of(network, target)
    masses, worth = np.empty((len(rows), len(grid.values))), np.empty(len(rows))
    by_values = np.zeros(len(rows), np.bool_)
    if model.regressions:
        counts = ~rows.bearing_on(network.dag, target).was_set
        by_values |= counts[list(model.regressions)].any(axis=0)
    if len(places := np.flatnonzero(by_values)):
        some = rows.picked(places)
        masses[places], worth[places] = predict_values(model, target, some, poll_cancel)
    if len(places := np.flatnonzero(~by_values)):
        some = rows.picked(places)
        found = predict(network, target, some.codes, some.unknown, some.was_set, poll_cancel)
        masses[places], worth[places] = grid.spread(found.probabilities), found.effective_sizes
    masses[:, grid.states == schema.columns[target].gap] = 0.0
    totals = masses.sum(axis=1, keepdims=True)
    return masses / (totals + (totals == 0)), worth
