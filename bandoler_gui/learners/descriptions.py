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
                f"from {self.least:,.10g} to {self.most:,.10g}, not {value!r}."
            )


@dataclass(frozen=True)
class Description:
    summary: str
    parameters: tuple[Parameter, ...] = ()
    # What it searches with, in words, if that is not the study's score.
    own_score: str | None = None
    # Parameters whose values may not fall, from each to the next.
    rising: tuple[str, ...] = ()
    # Whether it never goes back to rows that it has read.
    reads_once: bool = False


_MOST = 1_000_000
_FAINTEST = 1e-300
_EXPANSIONS = Parameter(
    "expansions",
    "Networks tried for each number of arcs; more is slower and better",
    100,
    1,
    _MOST,
    True,
)


def _toco_and_rss(n_toco: int) -> tuple[Parameter, ...]:
    return (
        Parameter(
            "nTOCO",
            "Places that a step may shift before the network is revised",
            n_toco,
            0,
            _MOST,
            True,
        ),
        Parameter(
            "nRSS", "Changes tried for each variable while the network stands", 2, 1, _MOST, True
        ),
        Parameter(
            "k", "Further changes tried for each variable in a revision", 100, 0, _MOST, True
        ),
    )


DESCRIPTIONS: Mapping[str, Description] = {
    "lattice": Description("Searches orders of the variables; the most accurate"),
    "hc": Description("Hill climbing that adds, deletes and reverses arcs"),
    "chow-liu": Description("The tree of greatest mutual information", (), "mutual information"),
    "kutato": Description(
        "Least entropy under an order",
        (
            Parameter("alpha", "Stop once the entropy is down to so many nats a row", 0, 0, _MOST),
            Parameter(
                "significance", "The level of the test that each arc must pass", 0.001, _FAINTEST, 1
            ),
        ),
        "entropy",
    ),
    "k2": Description(
        "Cooper and Herskovits's greedy parents under an order",
        (Parameter("u", "The most parents that a variable may have", 8, 0, 16, True),),
        "k2",
    ),
    "lam-bacchus": Description(
        "Best-first search for the shortest description",
        (
            _EXPANSIONS,
            Parameter("connected", "1 prefers connected networks; 0 takes any", 1, 0, 1, True),
        ),
        "mdl",
    ),
    "refine": Description(
        "Refines a network with new rows, which may lack some variables",
        (
            _EXPANSIONS,
            Parameter(
                "substitutions",
                "Steps in the search for the parts to replace",
                1000,
                1,
                _MOST,
                True,
            ),
        ),
        "mdl",
    ),
    "buntine": Description(
        "Lattices of parent sets under an order; gives alternatives",
        (
            Parameter(
                "E", "Parent sets within this factor of the best are alive", 0.01, _FAINTEST, 1
            ),
            Parameter("F", "Those within this factor are extended", 0.001, _FAINTEST, 1),
            Parameter("G", "Those below this factor are dead for good", 1e-9, _FAINTEST, 1),
            Parameter(
                "hysteresis",
                "A set leaves a list only at this factor below E or F",
                0.1,
                _FAINTEST,
                1,
            ),
            Parameter(
                "growth", "A full update when the rows have grown by this factor", 1.1, 1, _MOST
            ),
            Parameter(
                "expansions",
                "The most sets of a variable extended in one update",
                30,
                1,
                _MOST,
                True,
            ),
        ),
        "k2",
        rising=("G", "F", "E"),
    ),
    "fg-naive": Description("Hill climbing from scratch at each chunk"),
    "fg-map": Description(
        "Keeps one network in place of the past rows",
        (
            Parameter(
                "max_rows", "The most rows that the network stands for", 100_000, 1, 100_000, True
            ),
        ),
        reads_once=True,
    ),
    "fg-frontier": Description(
        "Keeps only the counts that its neighbours need",
        (
            Parameter("k", "Rows between two decisions", 400, 1, _MOST, True),
            Parameter("beam", "How many networks are kept", 1, 1, 100, True),
        ),
        "mdl averaged over each family's rows",
        reads_once=True,
    ),
    "b": Description("Hill climbing that only adds arcs, from scratch at each chunk"),
    "incremental-b": Description("b, revised only when its steps change order", _toco_and_rss(2)),
    "incremental-fg": Description(
        "fg-naive, revised only when its steps change order", _toco_and_rss(3)
    ),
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
