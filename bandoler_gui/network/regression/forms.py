"""The forms that a family can take."""

from dataclasses import dataclass
from enum import StrEnum


class Form(StrEnum):
    """How a variable depends on its parents."""

    # A probability for each state and each combination of the parents' states.
    TABLE = "table"
    # A number's normal score is linear in its parents' terms, with normal noise. For an ordered
    # scale, the log odds of each state against the one before are (adjacent-category logit).
    LINEAR = "linear"
    # As `LINEAR` for a number, with the curved terms of some parents.
    CURVED = "curved"
    # Multinomial logistic regression.
    LOGISTIC = "logistic"


@dataclass(frozen=True)
class FamilyForm:
    """A family's form, and the parents whose curved terms it uses."""

    form: Form = Form.TABLE
    curved: tuple[int, ...] = ()
