"""How good some predicted probabilities were: accuracy, discrimination and calibration."""

from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.network.variable import Variable
from bandoler_gui.study.inquiries.forecasts.forecasting import LEVEL, Forecast
from bandoler_gui.study.inquiries.words import amount, percent
from bandoler_gui.support.arrays import Flags, Floats, Ints
from bandoler_gui.support.intervals import share_interval
from bandoler_gui.support.phrases import counted

_BINS = 10
# A state that the network rules out costs this probability's log-loss, rather than infinity.
_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class CalibrationBin:
    """The rows whose probability fell in one tenth of the scale."""

    predicted: float
    observed: float
    rows: int
    # The 95% Wilson interval of `observed`.
    low: float
    high: float


@dataclass(frozen=True)
class ValueAccuracy:
    """How near some predicted numbers came, in their own units, and how their intervals held."""

    # The mean absolute error, and that of always guessing the median.
    error: float
    baseline_error: float
    # The intervals' level, the share of them that held the measured number, and their mean width.
    level: float
    coverage: float
    width: float
    sentence: str


@dataclass(frozen=True)
class Accuracy:
    """The accuracy, discrimination and calibration of some predictions."""

    target: str
    states: tuple[str, ...]
    rows: int
    # The share of rows whose likeliest state was the true one, with its 95% Wilson interval.
    accuracy: float
    low: float
    high: float
    # The accuracy of always guessing the commonest state.
    baseline: float
    # Nats a row.
    log_loss: float
    # The squared error, summed over the states.
    brier: float
    # The area under the ROC curve, for two states that both occur.
    auc: float | None
    # Indexed [true state][predicted state].
    confusion: tuple[tuple[int, ...], ...]
    # The state whose probability the bins are of; with more than two, None for the likeliest.
    calibrated_state: str | None
    calibration: tuple[CalibrationBin, ...]
    # The mean gap between `predicted` and `observed`, by rows.
    calibration_error: float
    sentence: str
    calibration_sentence: str
    notes: tuple[str, ...] = ()
    # For a target that is a number. All the rest is then of its bins.
    values: ValueAccuracy | None = None


def accuracy_of_forecast(found: Forecast, tested: Flags, setting: str) -> Accuracy:
    """How good a forecast was in the `tested` rows. `setting` opens the sentence."""
    chances, truth = found.probabilities[tested], found.truth[tested]
    if found.values is None or found.measured is None or np.isnan(found.measured[tested]).all():
        return accuracy_of(found.target, chances, truth, setting)
    tested = tested & ~np.isnan(found.measured)
    measured, (median, low, high) = found.measured[tested], found.values[tested].T
    guess = float(np.median(measured))
    error, baseline = (float(np.abs(measured - each).mean()) for each in (median, guess))
    coverage = float(((low <= measured) & (measured <= high)).mean())
    sentence = (
        f"{setting}, {found.target.name} was predicted with a mean error of {amount(error)} in "
        f"{counted(len(measured), 'row')}. Always guessing {amount(guess)} gets "
        f"{amount(baseline)}. The {percent(LEVEL)} intervals held {percent(coverage)} of the "
        "measured values."
    )
    values = ValueAccuracy(error, baseline, LEVEL, coverage, float((high - low).mean()), sentence)
    return replace(accuracy_of(found.target, chances, truth, setting), values=values)


def accuracy_of(target: Variable, probabilities: Floats, truth: Ints, setting: str) -> Accuracy:
    """How good `probabilities[row, state]` were. `setting` opens the sentence."""
    rows, size = probabilities.shape
    guesses, happened = probabilities.argmax(axis=1), np.eye(size)[truth]
    confusion = np.bincount(truth * size + guesses, minlength=size**2).reshape(size, size)
    right, commonest = int(confusion.trace()), int(confusion.sum(axis=1).argmax())
    low, high = share_interval(right / rows, rows)
    baseline = float((truth == commonest).mean())
    watched = np.ones(rows, np.int64) if size == 2 else guesses
    predicted, occurred = probabilities[np.arange(rows), watched], truth == watched
    bins = _bins(predicted, occurred)
    error = sum(abs(each.predicted - each.observed) * each.rows for each in bins) / rows
    given = np.maximum(probabilities[np.arange(rows), truth], _LEAST_PROBABILITY)
    return Accuracy(
        target.name,
        target.states,
        rows,
        right / rows,
        low,
        high,
        baseline,
        float(-np.log(given).mean()),
        float(((probabilities - happened) ** 2).sum(axis=1).mean()),
        _auc(predicted[occurred], predicted[~occurred]) if size == 2 else None,
        tuple(map(tuple, confusion.tolist())),
        target.states[1] if size == 2 else None,
        bins,
        error,
        f"{setting}, {target.name} was predicted rightly in {percent(right / rows)} of "
        f"{counted(rows, 'row')} (95% interval {percent(low)} to {percent(high)}). Always guessing "
        f"{target.states[commonest]} gets {percent(baseline)}.",
        f"On average, the predicted chances are {100 * error:.1f} percentage points from how often "
        "the thing happened.",
    )


def _bins(predicted: Floats, occurred: np.ndarray) -> tuple[CalibrationBin, ...]:
    places, bins = np.minimum((predicted * _BINS).astype(np.int64), _BINS - 1), []
    for inside in (places == place for place in np.unique(places)):
        rows, events = int(inside.sum()), int(occurred[inside].sum())
        mean = float(predicted[inside].mean())
        bins.append(CalibrationBin(mean, events / rows, rows, *share_interval(events / rows, rows)))
    return tuple(bins)


# `scipy.stats` has these two, but importing it would add most of a second to `bandoler predict`.
def _auc(positive: Floats, negative: Floats) -> float | None:
    if not (len(positive) and len(negative)):
        return None
    # Rounded, so that equal chances that were reached by different sums still tie.
    positive, negative = positive.round(12), np.sort(negative.round(12))
    beaten = np.searchsorted(negative, positive) + np.searchsorted(negative, positive, "right")
    return float(beaten.mean() / 2 / len(negative))
