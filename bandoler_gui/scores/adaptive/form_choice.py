"""Which forms are worth scoring for a family, judged without looking at the rows."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from bandoler_gui.counts.absent_columns import NEVER_ABSENT
from bandoler_gui.counts.families import Families
from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS, MAX_REQUIRED_SLOPES, MAX_SLOPES
from bandoler_gui.counts.moments import MOST_STATES
from bandoler_gui.counts.store import Counts
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.scores.adaptive.misfit import LONG_SCALE
from bandoler_gui.support.arrays import Flags, Floats, Ints

# Beyond this many rows, a family of plain states is left to its table, which is far quicker.
FEW_ROWS = 3000
# A number's table, which is over its bins, is for an interaction of so many parents at most.
BINNED_PARENTS = 2
# A regression among plain states must beat their table by so many nats. Unlike tables, regressions
# score equivalent networks differently, and a narrow win would turn arcs on no real evidence.
_HANDICAP = 4.0


def has_few_rows(counts: Counts) -> bool:
    """Whether the rows, with those still to come, are few."""
    return max(counts.expected_rows, counts.weight) <= FEW_ROWS


class FormChoice:
    """Says whether a family may be a table, a regression, or either.

    Each array has an entry for each variable, and a last one for the padding of parents.
    """

    def __init__(
        self, counts: Counts, forms: Mapping[int, Form], cell_limits: Callable[[Ints], Floats]
    ) -> None:
        """`forms` are those that statements fix, and `cell_limits` are the scorer's."""
        self._sizes, self._cell_limits, terms = counts.sizes, cell_limits, counts.terms
        self.is_number = np.array([*(own.is_number for own in terms), False])
        self._is_ordered = np.array([*(own.scale is not None for own in terms), False])
        self._linear = np.array([*(own.linear for own in terms), 0])
        # Only tables allow for a column that some rows lack.
        has_no_terms = (self._sizes > MOST_STATES) & ~self.is_number[:-1] | (self._sizes < 2)
        self._has_no_terms = np.append(has_no_terms | (counts.absent != NEVER_ABSENT), False)
        is_long = np.append(self._sizes >= LONG_SCALE, False)
        self._is_graded = self.is_number | self._is_ordered & is_long
        self._invites = self._is_graded | has_few_rows(counts)
        self._stays_table, self._must_regress = np.zeros((2, len(terms)), np.bool_)
        for variable, form in forms.items():
            (self._stays_table if form is Form.TABLE else self._must_regress)[variable] = True
        # Whether a search could propose any regression at all.
        self.has_regressions = bool(self._invites.any() or self._must_regress.any())

    def slopes(self, families: Families) -> Ints:
        """How many coefficients each family's smallest regression has, beside its intercepts."""
        slopes: Ints = self._linear[families.children] * self._linear[families.parents].sum(axis=1)
        return slopes

    def handicaps(self, families: Families) -> Floats:
        """What each family pays in nats for being a regression."""
        is_free = _any_member(self._is_graded, families) | self._must_regress[families.children]
        return np.where(is_free, 0.0, _HANDICAP)

    def of(self, families: Families) -> tuple[Flags, Flags]:
        """Which families may be tables, and which regressions. Each may be at least one."""
        children, arity = families.children, families.arity
        any_member = partial(_any_member, families=families)
        cells = families.cells(self._sizes)
        is_small = cells <= self._cell_limits(arity)
        regression = ~(any_member(self._has_no_terms) | self._stays_table[children]) & (arity > 0)
        regression &= self.slopes(families) <= np.where(is_small, MAX_SLOPES, MAX_REQUIRED_SLOPES)
        # With one parent and no order, a logistic regression is the table.
        differs = (arity > 1) | any_member(self._is_ordered)
        must = self._must_regress[children] | (cells > MAX_REQUIRED_CELLS)
        regression &= must | differs & any_member(self._invites)
        is_small &= ~self.is_number[children] | (arity <= BINNED_PARENTS)
        return ~regression | is_small & ~must, regression


def _any_member(flags: Flags, families: Families) -> Flags:
    return np.asarray(flags[families.children] | flags[families.parents].any(axis=1))
