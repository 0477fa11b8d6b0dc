"""What each learner is called and what can be set on it. Importing this loads no compiler."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real

from bandoler_gui.errors import BandolerError, did_you_mean
from bandoler_gui.phrases import listed

# A value for each of a learner's parameters, by name.
Values = Mapping[str, float]


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    default: float
    least: float
    most: float
    whole: bool = False

    def check(self, value: object, learner: str) -> None:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        number = float(value) if is_number else float("nan")  # type: ignore[arg-type]
        if not self.least <= number <= self.most or (self.whole and not number.is_integer()):
            raise BandolerError(
                f"{self.name} of the learner {learner} must be a {'whole ' * self.whole}number "
                f"from {self.least:,g} to {self.most:,g}, not {value!r}."
            )


@dataclass(frozen=True)
class Description:
    summary: str
    parameters: tuple[Parameter, ...] = ()
    # What it searches with, in words, if that is not the study's score.
    own_score: str | None = None
    # Parameters whose values may not fall, from each to the next.
    rising: tuple[str, ...] = ()


DESCRIPTIONS: Mapping[str, Description] = {
    "lattice": Description("Searches orders of the variables; the most accurate"),
    "hc": Description("Hill climbing that adds, deletes and reverses arcs"),
}


def values_of(learner: str, given: Values) -> Values:
    """Every parameter's value: the given ones, which are checked, and defaults for the rest."""
    description = DESCRIPTIONS[learner]
    known = {parameter.name: parameter for parameter in description.parameters}
    for name, value in dict(given).items():
        if name not in known:
            others = f"It has {listed(list(known))}." if known else "It has none."
            raise BandolerError(
                f'The learner {learner} has no parameter "{name}". '
                f"{others}{did_you_mean(str(name), known)}"
            )
        known[name].check(value, learner)
    values = {name: float(given.get(name, known[name].default)) for name in known}
    for lower, higher in pairwise(description.rising):
        if values[lower] > values[higher]:
            raise BandolerError(
                f"The learner {learner} needs {' ≤ '.join(description.rising)}, but {lower} is "
                f"{values[lower]:g} and {higher} is {values[higher]:g}."
            )
    return values
