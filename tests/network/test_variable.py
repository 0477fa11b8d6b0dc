"""The state that a name or a number stands for."""

import numpy as np
import pytest

from bandoler_gui.network.variable import Variable, bin_labels
from bandoler_gui.support.errors import BandolerError

CUTS = (-2.5, 1e-07, 18.0, 3e20)


@pytest.mark.parametrize("number", [-1e300, -3, *CUTS, 0, 17.999, np.float64(52), "52", "−1"])
def test_a_number_is_the_bin_that_holds_it(number):
    expected = sum(cut <= float(str(number).replace("−", "-")) for cut in CUTS)
    assert Variable("x", (*bin_labels(CUTS), "(missing)")).index(number) == expected
    assert Variable("x", tuple("abcde"), CUTS).index(number) == expected


def test_a_name_wins_over_a_number():
    grade = Variable("grade", ("1", "2", "3"), (10.0, 20.0))
    assert (grade.index("3"), grade.measurement("3")) == (2, None)
    assert (grade.index("4"), grade.measurement("4")) == (0, 4.0)


def test_a_state_that_is_a_number_may_be_spelled_otherwise():
    rating = Variable("rating", ("1", "2", "3"))
    assert (rating.index(2), rating.index("2.0"), rating.measurement(2.0)) == (1, 1, None)
    with pytest.raises(BandolerError, match="not bins"):
        rating.index(2.5)


@pytest.mark.parametrize("number", [float("nan"), float("inf"), "-inf", "1,5", None])
def test_only_a_finite_number_has_a_bin(number):
    with pytest.raises(BandolerError, match="finite number"):
        Variable("x", bin_labels(CUTS)).index(number)
