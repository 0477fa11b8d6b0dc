"""Findings that are given as measured numbers, and not as states."""

from collections.abc import Iterator, Mapping

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.support.arrays import Flags, Floats

# By variable, a state's name or a number.
States = Mapping[str, str | float]

# A number is far outside the rows' range if it passes an end by this share of the range.
_FAR = 0.2


def scores_of(network: Factorisation, findings: States) -> dict[int, float]:
    """The normal scores of those findings that are measurements, by variable."""
    scores = {}
    for variable, number in _measurements(network, findings):
        if (terms := network.terms[variable]).is_number and terms.scale is not None:
            scores[variable] = float(terms.scale.of(np.array(number)))
    return scores


def range_notes(network: Factorisation, findings: States) -> Iterator[str]:
    """A note on each measurement that lies far outside the rows that were learned from."""
    for variable, number in _measurements(network, findings):
        if (scale := network.terms[variable].scale) and is_far(scale, np.array(number)):
            yield (
                f"{network.names[variable]} = {number:g} is far outside the rows' range, "
                f"{scale.numbers[0]:g} to {scale.numbers[-1]:g}, so these rows cannot tell what "
                "happens there."
            )


def is_far(scale: NormalScores, numbers: Floats) -> Flags:
    """Which numbers lie far outside the sample that gave the normal scores."""
    low, high = scale.numbers[0], scale.numbers[-1]
    margin = _FAR * high - _FAR * low
    return (numbers < low - margin) | (numbers > high + margin)


def _measurements(network: Factorisation, findings: States) -> Iterator[tuple[int, float]]:
    for name, state in findings.items() if network.terms else ():
        if (number := network.variable(name).measurement(state)) is not None:
            yield network.index(name), number
