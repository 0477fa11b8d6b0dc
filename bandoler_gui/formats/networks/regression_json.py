"""Normal scores and regressions, as version 2 of BANDOLER's network JSON spells them."""

from dataclasses import dataclass, field

import numpy as np

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.regression.regression import Regression, spans_of
from bandoler_gui.network.regression.terms import Terms

# No coefficient or score comes near this, and sums of smaller ones cannot overflow.
_HUGE = 1e12


@dataclass
class ScaleEntry:
    """A variable's `NormalScores`, and if it is a number, the cuts between its bins."""

    numbers: list[float]
    scores: list[float]
    below: list[float] = field(default_factory=list)
    through: list[float] = field(default_factory=list)
    cuts: list[float] = field(default_factory=list)


@dataclass
class RegressionEntry:
    """A `Regression`, with its arrays flattened."""

    form: str
    # The names of the parents whose curved terms are used.
    curved: list[str]
    coefficients: list[float]
    covariance: list[float]
    spread: float = 0.0
    edges: list[float] = field(default_factory=list)


def scale_entry(terms: Terms) -> ScaleEntry | None:
    """The entry of a number or an ordered scale."""
    if (scale := terms.scale) is None:
        return None
    parts = (scale.numbers, scale.scores, scale.below, scale.through, terms.cuts or ())
    return ScaleEntry(*map(list, parts))


def regression_entry(regression: Regression, parents: list[str]) -> RegressionEntry:
    """The entry of a regression on the parents with these names."""
    return RegressionEntry(
        regression.form.value,
        [name for name, curves in zip(parents, regression.curved, strict=True) if curves],
        regression.coefficients.ravel().tolist(),
        regression.covariance.ravel().tolist(),
        regression.spread,
        regression.edges.tolist() if regression.child.is_number else [],
    )


def checked_terms(name: str, states: int, entry: ScaleEntry | None) -> Terms:
    """The terms of a variable with so many states. A scale that cannot be one is refused."""
    if entry is None:
        return Terms(states)
    knots, shares = len(entry.numbers), [*entry.below, *entry.through]
    faults = {
        "needs two or more numbers, and a score for each": not 2 <= knots == len(entry.scores),
        "must have finite, rising numbers, scores and cuts": not all(
            map(_rises, (entry.numbers, entry.scores, entry.cuts))
        )
        or not _is_modest(entry.scores),
        f"needs {states - 1} cuts for its {states} states": len(entry.cuts) not in (0, states - 1),
        'needs shares from 0 to 1 in "below" and "through", one for each number': bool(shares)
        and not (
            len(entry.below) == len(entry.through) == knots
            and all(0 <= share <= 1 for share in shares)
            and all(0 < share < 1 for share in (*entry.below[1:], *entry.through[:-1]))
        ),
    }
    _refuse(f'the "scale" of "{name}"', faults)
    parts = (entry.numbers, entry.scores, entry.below, entry.through)
    return Terms(states, NormalScores(*map(tuple, parts)), tuple(entry.cuts) or None)


def checked_regression(
    name: str, child: Terms, parents: dict[str, Terms], entry: RegressionEntry
) -> Regression:
    """A variable's regression on these parents. One that does not fit them is refused."""
    others, curved = tuple(parents.values()), tuple(parent in entry.curved for parent in parents)
    size = max((span.stop for span in spans_of(others, curved)), default=1)
    outputs = 1 if child.is_number else child.states
    forms, cells = (Form.LINEAR, Form.CURVED if child.is_number else Form.LOGISTIC), size * outputs
    numbers = [*entry.coefficients, *entry.covariance, entry.spread, *entry.edges]
    faults = {
        "needs a parent": not parents,
        f'must have the form "{forms[0]}" or "{forms[1]}"': entry.form not in forms,
        "curves a variable that is not a parent": not parents.keys() >= set(entry.curved),
        f"needs {cells} coefficients": len(entry.coefficients) != cells,
        f"needs {cells**2} covariances": len(entry.covariance) != cells**2,
        "has a number that is not finite, or is too large": not _is_modest(numbers),
        'needs a "spread" above 0': child.is_number and not entry.spread > 1 / _HUGE,
        'needs "edges" in rising order, one for each cut': bool(entry.edges)
        and (len(entry.edges) != len(child.cuts or ()) or entry.edges != sorted(entry.edges)),
    }
    _refuse(f'the "regression" of "{name}"', faults)
    return Regression(
        Form(entry.form),
        child,
        others,
        curved,
        np.reshape(entry.coefficients, (size, outputs)),
        np.reshape(entry.covariance, (size, outputs) * 2),
        entry.spread,
        np.array(entry.edges) if entry.edges else None,
    )


def _refuse(subject: str, faults: dict[str, bool]) -> None:
    for fault, is_there in faults.items():
        if is_there:
            raise FormatError(0, f"{subject} {fault}.")


def _rises(numbers: list[float]) -> bool:
    return bool(np.isfinite(numbers).all()) and numbers == sorted(set(numbers))


def _is_modest(numbers: list[float]) -> bool:
    return all(abs(number) < _HUGE for number in numbers)
